/* A helper that another file may call: its kernel has the functions that this file passes, and the pool runs the rest.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 2 2 } */
/* { dg-output "spar: .*other-targets.c:13: the loop runs on the host, because it calls through a pointer" } */
#include <stdio.h>

enum { N = 100 };

static int twice(int x) { return 2 * x; }
static int next(int x) { return x + 1; }

void map(int *x, int (*f)(int)) {
#pragma spar gpu
    for (int i = 0; i < N; i++) x[i] = f(x[i] + i);
}

int (*chosen)(int) = next;

int main(void) {
    static int x[N];
    map(x, twice), map(x, chosen), map(x, twice);
    printf("%d %d\n", x[1], x[N - 1]);
}
