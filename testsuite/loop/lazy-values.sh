#!/bin/sh
# A static that the first use sets does not hold a marked loop back, unless iterations would set it differently.
set -eu
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

cat >app.c <<'END'
#include <stdio.h>
int width = 8;
static double out[4000];

static double place(int x) {
    static double scale;
    if (scale == 0) scale = VALUE;
    return x * scale;
}

int main(void) {
#pragma spar gpu
    for (int i = 0; i < 4000; i++) out[i] = place(i);
    printf("%g %g\n", out[1], out[3999]);
}
END
$CC -O2 -fplugin=spar.so -DVALUE='2.0 / width' app.c -o same
[ "$(./same 2>&1)" = '0.25 999.75' ] || fail "one value for all: $(./same 2>&1)"
[ "$(SPAR_CHECK=1 ./same 2>&1)" = '0.25 999.75' ] || fail "SPAR_CHECK has found a clash"
if $CC -O2 -fplugin=spar.so -DVALUE='x + 2' app.c -o own 2>errors; then
    [ "$(./own 2>said)" = '2 7998' ] || fail "a value for each: $(./own 2>&1)"
    grep -q 'in order' said || fail "the loop did not run in order"
else
    grep -q "error: .*scale" errors || fail "$(cat errors)"
fi
