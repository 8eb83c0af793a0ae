#!/bin/sh
# The device starts before the first loop, and the program can do meanwhile all that it could before.
# requires: opencl unsanitized
. "$SRCDIR/testsuite/lib/script.sh"

"$CC" -O2 -fplugin=spar.so -fspar-backend=gpu "$SRCDIR/testsuite/opencl/parts/early.c" -o early
SPAR_DEVICE=cpu ./early watch 0 || fail "the driver was not loaded ahead of the first loop"
for delay in 0 6 10 20 40 80; do
    for action in return exit fork signal; do
        SPAR_DEVICE=cpu ./early $action $delay || fail "$action after $delay ms ended with status $?"
    done
    SPAR_DEVICE=abacus ./early return $delay || fail "a missing device was an error with no loop run"
done
for delay in 0 500; do
    SPAR_DEVICE=auto POCL_TRACING=text POCL_TRACING_OPT=trace$delay ./early setenv $delay
    grep -q ndrange_kernel trace$delay || fail "SPAR_DEVICE, set after $delay ms, was ignored"
done
