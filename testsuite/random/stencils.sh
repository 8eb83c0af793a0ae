#!/bin/sh
# Random loops with tests for borders give the plain build's results when their interior runs without those tests.
# By hand: stencils.sh FIRST-SEED COUNT, in an empty folder, with env.sh sourced and SRCDIR set.
# requires: python3
. "$SRCDIR/testsuite/lib/script.sh"
: "${CC:=gcc}"

split=0
for seed in $(seq "${1:-1}" $((${1:-1} + ${2:-4} - 1))); do
    python3 "$SRCDIR/testsuite/random/stencils.py" "$seed" >"seed-$seed.c"
    set -- -w -I"$SRCDIR/testsuite/random/parts" "seed-$seed.c"
    $CC -fsanitize=signed-integer-overflow "$@" -o plain
    ./plain >expected 2>overflows
    # Where a sum overflows, only -fwrapv gives the program a meaning.
    [ ! -s overflows ] || { set -- -fwrapv "$@" && $CC "$@" -o plain && ./plain >expected; }
    $CC -O$((2 + seed % 2)) -g -fplugin=spar.so -fchecking -fopt-info-loop-optimized=notes "$@" -o parallel
    ./parallel >actual
    cmp -s expected actual || fail "seed $seed differs: $(diff expected actual | head -n 4)"
    split=$((split + $(grep -c 'split at its borders' notes || :)))
    rm "seed-$seed.c" notes
done
[ $split -gt 0 ] || fail "no loop was split"
echo "$split loops were split"
