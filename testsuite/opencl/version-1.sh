#!/bin/sh
# An object with descriptors of version 1 still runs, on the device too.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

"$CC" -c "$SRCDIR/testsuite/opencl/parts/version-1.c"
"$CC" -fplugin=spar.so version-1.o -o old
expect_output 3000 env SPAR_DEVICE=host ./old
expect_output 3000 env SPAR_DEVICE=cpu SPAR_CHECK=1 ./old
expect_output 3000 env SPAR_DEVICE=cpu POCL_TRACING=text POCL_TRACING_OPT=trace ./old
[ "$(grep -c 'ndrange_kernel | complete' trace)" = 3 ] || fail "its kernel did not run three times"
