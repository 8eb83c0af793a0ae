/* Inner loops, switch, goto, and variables that swap on a back edge.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 1 } */
#include <stdio.h>

enum { N = 200 };

static int collatz(unsigned n) {
    int steps = 0;
again:
    if (n <= 1) return steps;
    n = n & 1 ? 3 * n + 1 : n / 2;
    steps++;
    goto again;
}

static int classify(int n) {
    int score = 1;
    switch (n % 23 - 3) {
    case -3: return 100;
    case 0:
    case 7: score += 5; /* fall through */
    case 9: score *= 3; break;
    case 11 ... 15: score = -n; break;
    default: score = 0;
    }
    return score;
}

int main(void) {
    int out[N];
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        int a = i, b = 1, c = 2, k = 0;
        do {
            int first = a;
            a = b, b = c, c = first;
            if (k == 17) break;
            if (k % 3 == 0) continue;
            c += k;
        } while (++k < i % 29);
        out[i] = ((a * 31 + b) * 31 + c) * 31 + collatz(i) * 7 + classify(i);
    }
    for (int i = 0; i < N; i++) printf("%d\n", out[i]);
}
