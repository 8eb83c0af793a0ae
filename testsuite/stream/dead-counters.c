/* A variable that is declared before the loop gets its last value only if something may read that. */
/* { dg-spar-compare threads } */
#include <stdio.h>

static int twice(int rounds) {
    int i = -1, k = -1, last = -1, width = 1, total = 0;
    for (int round = 0; round < rounds; round++) {
        total += last;
#pragma spar stream
        for (int n = 1; n < 50; n++) {
            int sum = 0;
            for (i = 0; i < n; i++) sum += i * i;
            for (k = 0; k * k < sum; k++) last = k + round;
            for (width = 1; sum >> 4 * width;) width++;
            printf("%*d\n", width, sum);
        }
#pragma spar stream window(width)
        for (int n = 0; n < 9; n++) {
            for (i = 1; i < n * n;) i *= 3;
            printf("%d\n", i);
        }
    }
    if (rounds > 2) k = 0;
    return total + k;
}

int main(void) { printf("%d\n", twice(2) * 1000 + twice(3)); }
