/* What only the pool can run, bodies that never end or do nothing, and twins that the optimiser would like to merge.  */
/* { dg-spar-compare threads serial } */
#include <assert.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf start;

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static void idle(int none) {
#pragma spar gpu
    for (int i = 0; i < none; i++) abort();
#pragma spar gpu
    for (int i = 0; i < none + 3; i++) {}
#pragma spar gpu
    for (int i = 0; i < none + 3; i++) {}
    if (0) {
#pragma spar gpu
        for (int i = 0; i < none; i++) {}
    }
}

int main(void) {
    int out[50] = {0};
    volatile int three = 3;
    long double two = 2;
    if (setjmp(start)) return 1;
#pragma spar gpu
    for (int i = 0; i < 50; i++) {
        static const int table[] = {1, 2};
        int own[i % 3 + 1], j = 0;
        own[0] = fibonacci(i % 10);
        assert(own[0] >= 0);
        if (i & 1) goto middle;
    top:
        j++;
    middle:
        if ((j += 2) < i) goto top;
        switch (i % 3) {
        case 0: continue;
        case 1: break;
        default: j++;
        }
        out[i] = own[0] + three + two + j + table[i & 1] + (int[]){1, i}[1] + "hello"[i % 5];
    }
    for (int i = 0; i < 50; i++) printf("%d\n", out[i]);
    idle(0);
}
