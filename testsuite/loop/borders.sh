#!/bin/sh
# Each usual way of treating a stencil's border leaves an interior that is vectorised.
. "$SRCDIR/testsuite/lib/script.sh"

for idiom in CLAMP WRAP REMAINDER SKIP FRAME; do
    $CC -O2 -D$idiom "$SRCDIR/testsuite/loop/parts/borders.c" -o plain -w
    $CC -O2 -D$idiom "$SRCDIR/testsuite/loop/parts/borders.c" -o marked -Wall -Werror -fplugin=spar.so -fchecking \
        -fopt-info-optimized=$idiom.notes
    [ "$(./marked)" = "$(./plain)" ] || fail "$idiom differs"
    [ "$(grep -c 'split at its borders' $idiom.notes)" -ge 2 ] || fail "$idiom: a loop was not split"
    [ "$(grep 'loop vectorized' $idiom.notes | cut -d: -f2 | sort -u | wc -l)" -ge 2 ] ||
        fail "$idiom: a loop was not vectorised"
done

$CC -O2 -DCLAMP -c "$SRCDIR/testsuite/loop/parts/borders.c" -fplugin=spar.so -fno-split-loops -fopt-info-optimized=notes
! grep -q 'split at its borders' notes || fail "-fno-split-loops was ignored"
