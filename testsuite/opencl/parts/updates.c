/* Runs a loop that reads what it overwrites, twice: a rerun on changed data would show.  */
#include <stdio.h>

enum { N = 1000 };

int main(void) {
    static unsigned a[N], b[2 * N];
    unsigned long sum = 0;
    for (int i = 0; i < N; i++) a[i] = i;
    for (int round = 0; round < 2; round++) {
#pragma spar gpu
        for (int i = 0; i < N; i++) {
            a[i] += 1;
            b[2 * i] += a[i];
        }
    }
    for (int i = 0; i < N; i++) sum += a[i] + b[2 * i];
    printf("%lu\n", sum);
}
