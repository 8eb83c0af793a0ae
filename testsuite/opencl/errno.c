/* A loop whose errno the program tests runs on the host.  The reason for a failed call is no such test.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 1 1 } */
/* { dg-output "errno.c:22: the loop runs on the host, because log may set errno" } */
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { N = 100 };

static double x[N], y[N];

int main(void) {
#pragma spar gpu
    for (int i = 0; i < N; i++) x[i] = sqrt(i) - 2;
    if (!fopen("no/such/file", "r")) printf("%d\n", errno);

    errno = 0;
    /* Only the first few are out of range: log(0) last of all. */
    printf("%g\n", x[4]);

#pragma spar gpu
    for (int i = 0; i < N; i++) y[i] = log(x[i]);
    printf("%d %g\n", errno, y[9]);
}
