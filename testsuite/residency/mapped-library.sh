#!/bin/sh
# Mappings are found in a library that comes through dlopen too, whose mmap is not interposed.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

cat >load.c <<'END'
#include <dlfcn.h>
int main(void) {
    int (*run)(void) = (int (*)(void))dlsym(dlopen("./mappings.so", RTLD_NOW), "run");
    run();
}
END
source=$SRCDIR/testsuite/residency/mappings.c
"$CC" -w "$source" -o plain
"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu -fPIC -shared -Dmain=run "$source" -o mappings.so
"$CC" load.c -o load -ldl
expect_output "$(./plain)" env SPAR_DEVICE=cpu ./load
