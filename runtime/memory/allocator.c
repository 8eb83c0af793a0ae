#include "memory/allocator.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>

#include "core/interposers.h"

/* The C library's smallest block, with its header, takes more.  */
enum { LARGEST_PADDING = 23 };

static bool knows_block_sizes, is_libc;

static const void *library_of(const void *address) {
    Dl_info found;
    return dladdr(address, &found) ? found.dli_fbase : NULL;
}

/* A program's own allocator need not define malloc_usable_size, and then the C library's would misread its blocks.  */
static void examine(void) {
    const void *first_free = dlsym(RTLD_DEFAULT, "free");
    const void *frees = library_of(first_free == interposers.own_free ? interposers.next_free : first_free);
    knows_block_sizes = frees && frees == library_of(dlsym(RTLD_DEFAULT, "malloc_usable_size"));
    is_libc = knows_block_sizes && frees == library_of(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"));
}

static void examine_once(void) {
    static pthread_once_t examined = PTHREAD_ONCE_INIT;
    pthread_once(&examined, examine);
}

size_t bytes_between_blocks(void) {
    examine_once();
    return is_libc ? LARGEST_PADDING : 0;
}

/* With the C library's header, which may become part of a new block.  */
bool find_block(uintptr_t block, struct byte_range *found) {
    examine_once();
    if (knows_block_sizes)
        *found = (struct byte_range){block - (is_libc ? sizeof(size_t) : 0), block + malloc_usable_size((void *)block)};
    return knows_block_sizes;
}
