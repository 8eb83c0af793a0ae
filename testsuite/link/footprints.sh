#!/bin/sh
# What a function in another file touches is compared for each run, claimed, and put back after a jump.
. "$SRCDIR/testsuite/lib/script.sh"

cat >main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include "rows.h"
static int cells[16 * ROWS];
static void show(void) {
    unsigned digest = 0;
    for (int i = 0; i < 16 * ROWS; i++) digest = digest * 31 + cells[i];
    printf("%u\n", digest);
}
__attribute__((noipa)) static void loops(int *a, int *b, int width) {
#pragma spar gpu
    for (int i = 0; i < ROWS; i++) add_earlier(i, a, b, 1);
    show();
#pragma spar gpu
    for (int i = 0; i < ROWS; i++) fill_two(i, a, b);
    show();
#pragma spar gpu
    for (int i = 0; i < ROWS; i++) scale_row(i, a + 4 * i, width);
    show();
#pragma spar gpu
    for (int i = 0; i < ROWS; i++) scale_row_of_table(i);
    show();
}
__attribute__((spar_stage)) static void scale_in_parallel(int *row, int width) {
#pragma spar gpu
    for (int x = 0; x < width; x++) row[x] = row[x] * 5 + x;
}
__attribute__((noipa)) static void streams(int *a, int *b, int width, char *names) {
#pragma spar stream
    for (int i = 0; i < ROWS; i++) add_earlier(1, a + i, b + i, 1);
    show();
#pragma spar stream
    for (int i = 0; i < ROWS; i++) scale_row(i, a + 4 * i, width);
    show();
#pragma spar stream
    for (int i = 0; i < ROWS; i++) scale_row(i, table[i], width);
    show();
#pragma spar stream
    for (int i = 0; i < ROWS; i++) scale_in_parallel(a + 4 * i, width);
    show();
#pragma spar stream
    for (int i = 0; i < ROWS; i++)
        if (mark(i, a + 3 * i) == 1) break;
    show();
#pragma spar stream
    for (int i = 0; i < ROWS; i++)
        if (name(i, names + 8 * i) == 1) break;
    for (int i = 0; i < ROWS; i++) printf("%d%s ", marks[i], names + 8 * i);
    printf("%d\n", sum_of_sums());
}
int main(int argc, char **argv) {
    int clashes = argc > 1 && *argv[1], *a = cells + 8, *b = clashes ? a - 2 : a + 8 * ROWS;
    for (int i = 0; i < ROWS; i++) table[i] = a + 4 * (clashes ? i / 2 : ROWS - i);
    loops(a, b, clashes ? 6 : 4);
    char *names = calloc(ROWS, 8);
    streams(a, b, clashes ? 6 : 4, names);
    free(names);
}
END
parts=$SRCDIR/testsuite/link/parts
$CC -w -I"$parts" main.c "$parts/rows.c" -o plain
./plain >apart
./plain clash >clashing

check() {
    SPAR_WORKERS=4 ./program 2>errors | diff - apart
    diff /dev/null errors
    SPAR_WORKERS=4 ./program clash 2>errors | diff - clashing
    test "$(grep -c 'the loop runs in order, because one iteration .* at .*rows.c' errors)" = 4
}

for flags in -O0 '-O2 -flto'; do
    # shellcheck disable=SC2086
    $CC -fplugin=spar.so $flags -I"$parts" main.c "$parts/rows.c" -o program
    check
done
$CC -fplugin=spar.so -O2 -fPIC -shared "$parts/rows.c" -o librows.so
$CC -fplugin=spar.so -O2 -I"$parts" main.c -L. -lrows -Wl,-rpath,"$PWD" -o program
check
