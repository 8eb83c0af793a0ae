#!/bin/sh
# Streams and marked loops work from static and shared libraries, whether or not the program knows of SPar.
. "$SRCDIR/testsuite/driver/parts/project.sh"

$CC -fplugin=spar.so -O2 -fPIC -c tally.c
ar rcs libstatic.a tally.o
$CXX -fplugin=spar.so support/main.o support/result.o libstatic.a -o static
check_program ./static
check_parallel static

$CC -fplugin=spar.so -shared -Wl,-z,defs tally.o -o libtally.so
check_parallel libtally.so
expect_output 'sum_of_cubes tally' sh -c "nm -D --defined-only libtally.so | awk '\$3 !~ /^_/ { print \$3 }' | xargs"
link_shared() { $CXX -Wl,--as-needed support/main.o support/result.o -L. -ltally -Wl,-rpath,"$PWD" "$@"; }
# A linker with a sysroot, such as conda's, does not follow a library's own path to libspar.
link_shared -Wl,-rpath-link,"$SPAR_PREFIX/lib" -o unaware
check_program ./unaware

# The stage's exit comes from a library that was built without SPar.
printf '#include <stdlib.h>\nvoid give_up(int status) { exit(status); }\n' >foreign.c
$CC -fPIC -shared foreign.c -o libforeign.so
$CC -fplugin=spar.so -Dexit=give_up -fPIC -shared tally.c -L. -lforeign -Wl,-rpath,"$PWD" -o libtally.so
link_shared -fplugin=spar.so -Wl,-rpath-link,. -o aware
check_program ./aware

# A program's own function may have the name of one that libspar stands in front of.
echo 'int error(void) { return 0; }' >error.c
echo 'int error(void); int main(void) { return error(); }' >caller.c
$CC -fplugin=spar.so caller.c error.c -o own-error
./own-error
