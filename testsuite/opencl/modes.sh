#!/bin/sh
# A kernel runs only where it computes as its caller would: by rounding, subnormals, traps and flags.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"
parts=$SRCDIR/testsuite/opencl/parts

# runs MODE LOOPS: the output is the plain build's, and so many loops ran on the device.
runs() {
    rm -f trace && touch trace
    expect_output "$(./plain "$1")" env SPAR_DEVICE=cpu POCL_TRACING=text POCL_TRACING_OPT=trace ./parallel "$1"
    count=$(grep -c 'ndrange_kernel | complete' trace || :)
    [ "$count" = "$2" ] || fail "$count kernels ran under '$1', not $2"
}

"$CC" -O2 -w -frounding-math "$parts/modes.c" -o plain -lm
"$CC" -O2 -frounding-math -fplugin=spar.so -fspar-backend=gpu -c "$parts/modes.c"
"$CC" -fplugin=spar.so modes.o -o parallel -lm
runs default 3
runs upward 2
if [ "$(uname -m)" = x86_64 ]; then
    for mode in sse-upward flush zero-inputs trap; do runs $mode 2; done
fi

# The flags are read in a file that has no annotation.
cat >flags.c <<'END'
#include <fenv.h>
#include <stdio.h>
__attribute__((destructor)) static void show(void) { printf("%d\n", fetestexcept(FE_UNDERFLOW) != 0); }
END
"$CC" -O2 -w -frounding-math "$parts/modes.c" flags.c -o plain -lm
"$CC" -O2 -fplugin=spar.so -fvisibility=hidden modes.o flags.c -o parallel -lm
runs default 1 2>said
grep -q 'reads the floating-point flags' said || fail "no reason was given"

# -ffast-math flushes subnormals from the start, and promises nothing of them.
"$CC" -O2 -w -ffast-math "$parts/modes.c" -o plain -lm
"$CC" -O2 -ffast-math -fplugin=spar.so -fspar-backend=gpu "$parts/modes.c" -o parallel -lm
runs quiet 3
