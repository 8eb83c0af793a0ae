#!/bin/sh
# Preprocessing may be a step of its own: _SPAR and the annotations survive it.
. "$SRCDIR/testsuite/lib/script.sh"

cat >app.c <<'END'
#include <spar.h>
#include <stdio.h>
#define LEVELS 2
int main(void) {
    int grid[4][4];
#pragma spar gpu collapse(LEVELS)
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++) grid[y][x] = y * x;
    SPAR_GPU
    for (int y = 0; y < 4; y++) grid[y][y] += _SPAR;
    printf("%d\n", grid[3][3]);
}
END

check_build() {
    $CC -fplugin=spar.so -fspar-report -Wall -Werror "$@" -o app 2>report || fail "$*: $(cat report)"
    [ "$(grep -c 'note: marked loop of' report)" = 2 ] || fail "$*: a mark was lost"
    expect_output 10 ./app
}

$CC -fplugin=spar.so -E app.c -o plain.i
check_build plain.i
check_build -g3 plain.i
check_build -save-temps app.c
check_build -save-temps -g3 app.c
check_build -no-integrated-cpp app.c
check_build -D_SPAR app.c
check_build -g3 app.c
readelf --debug-dump=macro app | grep -q ': _SPAR 1' || fail "a debugger would not see _SPAR"

printf 'int main(void) { return _SPAR - 1; }\n' >macro.c
$CC -fplugin=spar.so -E -fdirectives-only macro.c -o directives.i
$CC -fplugin=spar.so -fdirectives-only directives.i -o macro
./macro
$CXX -fplugin=spar.so -save-temps -x c++ macro.c -o macro
./macro
