#!/bin/sh
# A library that is built without the plugin may do all that its prototypes allow.  Each item still sees its own data.
. "$SRCDIR/testsuite/lib/script.sh"

parts=$SRCDIR/testsuite/library/parts
"$CC" -O2 -c "$parts/store.c"
"$CC" -w "$parts/borrowers.c" store.o -o plain
for level in -O0 -O2; do
    "$CC" -fplugin=spar.so -fchecking $level "$parts/borrowers.c" store.o -o parallel
    expect_output "$(./plain)" env SPAR_WORKERS=4 ./parallel
done
