#!/bin/sh
# spar.h's macros are the annotations with the plugin, and nothing without it, in every dialect.
. "$SRCDIR/testsuite/lib/script.sh"

cat >loops.c <<'END'
#include <spar.h>
#include <spar.h>
#include <stdio.h>
#define LEVELS 2
static int grid[4][4];
SPAR_STAGE static int twice(int x) { return 2 * x; }
SPAR_STAGE_WITH("gpu, collapse(2)") static void fill(void) {
    int y, x;
    for (y = 0; y < 4; y++)
        for (x = 0; x < 4; x++) grid[y][x] = y * x;
}
int main(void) {
    int y, x;
    fill();
    SPAR_GPU
    for (y = 0; y < 4; y++) grid[y][y] = twice(grid[y][y]);
    SPAR_GPU_WITH(collapse(LEVELS))
    for (y = 0; y < 4; y++)
        for (x = 0; x < 4; x++) grid[y][x]++;
    printf("%d\n", grid[3][3]);
    return 0;
}
END
cat >others.c <<'END'
#include <spar.h>
struct SPAR_CODEC("pack, unpack") row { int n; char *cells SPAR_LEN("n"); };
int narrow(int);
SPAR_VARIANT(narrow, "cpu_simd>=avx2") int wide(int);
SPAR_STAGE_WITH("serial") void step(int);
void run(int a, int b) {
    SPAR_STREAM
    while (a--) step(a);
    SPAR_STREAM_WITH(window(4) private(a, b))
    while (b--) step(b);
}
END
printf '#include <spar.h>\nint main() {}\n' >empty.cc
strict='-pedantic -Wall -Wextra -Wundef -Werror'

# shellcheck disable=SC2086
for standard in c89 c99 c11 c2x gnu17; do
    $CC -fplugin=spar.so -fspar-report -std=$standard $strict loops.c -o marked 2>report || fail "$(cat report)"
    expect_output '2 1 2' sh -c "sed -n 's/.*marked loop of \(.\).*/\1/p' report | xargs"
    expect_output 19 ./marked
    $CC -I"$SPAR_PREFIX/include" -std=$standard $strict loops.c -o plain
    expect_output 19 ./plain
    $CC -I"$SPAR_PREFIX/include" -std=$standard $strict -fsyntax-only others.c
done

# shellcheck disable=SC2086
for standard in c++98 c++20; do
    $CXX -I"$SPAR_PREFIX/include" -std=$standard $strict -fsyntax-only -x c++ loops.c others.c
    $CXX -fplugin=spar.so -std=$standard $strict -fsyntax-only empty.cc
done
$CXX -fplugin=spar.so -c -x c++ loops.c -o as-cxx.o

$CC -fplugin=spar.so -E others.c >others.i
grep -qx '#pragma spar stream *' others.i || fail "SPAR_STREAM is not the pragma"
grep -qxF '#pragma spar stream window(4) private(a, b)' others.i || fail "SPAR_STREAM_WITH lost its clauses"
grep -qF '__spar_codec__("pack, unpack")' others.i || fail "SPAR_CODEC is not the attribute"
grep -qF '__spar_variant__(narrow, "cpu_simd>=avx2")' others.i || fail "SPAR_VARIANT is not the attribute"
