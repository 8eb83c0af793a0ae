#!/bin/sh
# Random sequences of distributed loops and host accesses print what the plain build does.
# By hand: distribute.sh FIRST-SEED COUNT, in an empty folder, with env.sh sourced and SRCDIR set.
# requires: mpi opencl python3
. "$SRCDIR/testsuite/lib/script.sh"
: "${CC:=gcc}"

for seed in $(seq "${1:-1}" $((${1:-1} + ${2:-8} - 1))); do
    backend=mpi
    [ $((seed % 8)) != 0 ] || backend=mpi,gpu
    python3 "$SRCDIR/testsuite/random/distribute.py" "$seed" >"seed-$seed.c"
    $CC -w "seed-$seed.c" -o plain
    $CC -O$((seed % 3)) -fplugin=spar.so -fspar-backend=$backend -fchecking "seed-$seed.c" -o parallel
    ./plain >expected
    SPAR_DEVICE=cpu on_ranks $((2 + seed % 3)) ./parallel >actual 2>&1 || fail "seed $seed: $(cat actual)"
    cmp -s expected actual || fail "seed $seed differs"
    rm "seed-$seed.c"
done
