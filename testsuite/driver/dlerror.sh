#!/bin/sh
# The interposers neither crash after a failed dlopen, nor lose its message.
# requires: unsanitized
. "$SRCDIR/testsuite/lib/script.sh"
parts=$SRCDIR/testsuite/driver/parts

# The same before any of SPar's constructors has run: libraries are initialised from the last to the first.
cat >early.c <<'END'
#include <dlfcn.h>
#include <stdlib.h>
__attribute__((constructor)) static void try_loading(void) {
    if (dlopen("./absent.so", RTLD_NOW) || !dlerror() || dlerror()) abort();
}
END
$CC -shared -fPIC early.c -ldl -Wl,-z,initfirst -o libearly.so

$CC -fplugin=spar.so -fspar-backend=mpi,gpu -DLOOP -Dwork=loop -c "$parts/work.c" -o loop.o
for backend in threads mpi; do
    $CC -fplugin=spar.so -fspar-backend=$backend -DSTREAM "$parts/dlerror.c" "$parts/work.c" -ldl -o $backend
done
$CC -fplugin=spar.so -DSTREAM "$parts/dlerror.c" "$parts/work.c" loop.o -Wl,--no-as-needed ./libearly.so -ldl -o all
for program in threads mpi all; do
    for way in x e; do
        expect_failure "^$program: ./absent.so: cannot open shared object file" env SPAR_DEVICE=host ./$program $way
    done
done
