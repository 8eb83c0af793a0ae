#!/bin/sh
# A marked loop may call a function with variants on the pool; a kernel cannot, and says so.
. "$SRCDIR/testsuite/lib/script.sh"
cat >loop.c <<'END'
static int pick(void) { return 1; }
__attribute__((spar_variant(pick, "cpu_count>=1"))) static int other(void) { return 0; }
int main(void) {
    int values[100];
#pragma spar gpu
    for (int i = 0; i < 100; i++) values[i] = pick();
    return values[99];
}
END
for level in -O0 -O2; do
    $CC $level -fchecking -Wall -Werror -fplugin=spar.so loop.c -o loop
    ./loop
    expect_failure 'a function that has variants' "$CC" $level -fchecking -fplugin=spar.so -fspar-backend=gpu loop.c
done
