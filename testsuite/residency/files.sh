#!/bin/sh
# Data stays on the device across calls into other files and libraries, calls through pointers, memset and memcpy.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"
. "$SRCDIR/testsuite/residency/parts/expect-traffic.sh"

cp "$SRCDIR"/testsuite/residency/parts/files/* .
spar() { "$CC" -fplugin=spar.so -fspar-backend=gpu -fchecking "$@"; }
"$CC" -w main.c kernels.c helpers.c -o plain
for level in -O0 '-O2 -fPIC' '-O2 -flto'; do
    # shellcheck disable=SC2086 # a list of flags
    spar $level main.c kernels.c helpers.c -o parallel
    for kind in files pointers helpers samples; do
        expect_traffic $kind 2 1
    done
    expect_traffic table 11 1
    expect_traffic memset 3 2
done
expect_traffic loop-elsewhere 1 1

level=-shared
spar -O2 -fPIC -shared kernels.c helpers.c -o libfield.so
spar -O2 main.c ./libfield.so -o parallel
expect_traffic files 2 1
expect_traffic helpers 2 1
SPAR_DEVICE=cpu SPAR_STATS=1 ./parallel table 2>statistics >/dev/null
grep -q '^spar:   main.c:11 sent 11' statistics || fail "$(cat statistics)"
grep -q '^spar:   main.c:43 dropped the copy of 10' statistics || fail "$(cat statistics)"

# The function that takes the library's place runs, and finds its data.
echo '#include "field.h"
void scale(struct field *field) { field->cells[3] = -field->cells[N - 1]; }' >own.c
"$CC" -w -fPIC -shared kernels.c helpers.c -o libplain.so
"$CC" -w main.c own.c ./libplain.so -o plain
"$CC" -c own.c
spar -O2 main.c own.o ./libfield.so -o parallel
expect_output "$(./plain files)" env SPAR_DEVICE=cpu ./parallel files
