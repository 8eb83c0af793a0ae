#!/bin/sh
# The other ranks see, and so free, what a library gets from any of libc's allocators, or from one linked after -lspar.
# requires: mpi unsanitized
. "$SRCDIR/testsuite/mpi/parts/common.sh"

cat >library.c <<'END'
#include <malloc.h>
#include <stdlib.h>
void *allocate(int way, size_t size) {
    void *block;
    switch (way % 6) {
    case 0: return aligned_alloc(64, size);
    case 1: return memalign(64, size);
    case 2: return valloc(size);
    case 3: return pvalloc(size);
    case 4: return reallocarray(NULL, size, 1);
    default: return posix_memalign(&block, 64, size) == 0 ? block : NULL;
    }
}
long allocated_mb(void) { return (mallinfo().uordblks + mallinfo().hblkhd) >> 20; }
END
cat >allocator.c <<'END'
#include <stddef.h>
void *__libc_malloc(size_t size);
void *malloc(size_t size) { return __libc_malloc(size); }
END
$CC -shared -fPIC -Wno-deprecated-declarations library.c -o liblibrary.so
$CC -shared -fPIC -fno-builtin allocator.c -o liballocator.so

build after "$tests/parts/library-blocks.c" ./liblibrary.so -lspar -Wl,--no-as-needed ./liballocator.so
expect_output 16110 on_ranks 2 ./after
build before "$tests/parts/library-blocks.c" ./liblibrary.so -Wl,--no-as-needed ./liballocator.so
dies "malloc comes before SPar's.*-lspar" 2 ./before
