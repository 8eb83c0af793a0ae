#!/bin/sh
# Floating-point reductions have the same bits for any number of workers and ranks, and errno comes home.
# requires: mpi
. "$SRCDIR/testsuite/lib/script.sh"

cat >sums.c <<'END'
#include <errno.h>
#include <math.h>
#include <stdio.h>
struct mean {
    double value, count;
};
static void merge(struct mean *into, struct mean *from) {
    into->count += from->count;
    if (from->count) into->value += (from->value - into->value) * from->count / into->count;
}
static float wide[100000];
int main(void) {
    for (int rows = 2; rows < 3000; rows *= 11) {
        float sum = 1;
        struct mean mean = {0, 0};
        int last = -1;
#pragma spar gpu distribute collapse(2) reduce(+: sum) reduce(merge: mean)
        for (int y = 0; y < rows; y++)
            for (int x = 1; x < 700; x++) {
                sum += 1.0f / (x + y);
                merge(&mean, &(struct mean){1.0 / (x + y), 1});
                if (x == y) last = x;
            }
        printf("%a %a %d\n", sum, mean.value, last);
    }
    int last = -1;
    errno = 0;
#pragma spar gpu distribute reduce(+: wide)
    for (int i = 0; i < 50000; i++) {
        wide[i % 3] += i == 40000 ? isnan(sqrt(-i)) : 1.0f / (i + 1);
        if (i % 7000 == 0) last = i;
    }
    printf("%a %d %s\n", wide[2], last, errno == EDOM ? "EDOM" : "no error");
}
END
"$CC" -O2 -fplugin=spar.so sums.c -o threads -lm
"$CC" -O2 -fplugin=spar.so -fspar-backend=mpi sums.c -o ranks -lm
expected=$(SPAR_WORKERS=1 ./threads)
case $expected in *" 49000 EDOM") ;; *) fail "one worker gave: $expected" ;; esac
for workers in 2 3 7; do expect_output "$expected" env SPAR_WORKERS=$workers ./threads; done
for ranks in 2 3; do expect_output "$expected" on_ranks $ranks ./ranks; done
