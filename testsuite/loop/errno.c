/* After a marked loop, errno is what the last iteration to set it left there.  */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/roots.c" } */
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };

void take_roots(int n, double *x);

static const char *texts[N];
static long values[N];
static double reals[N];

static void convert(int i) { values[i] = strtol(texts[i], NULL, i == 2900 ? 99 : 10); }

int main(void) {
    for (int i = 0; i < N; i++) texts[i] = i == 1700 ? "99999999999999999999999" : "12";
    for (int n = 1000; n <= N; n += 1000) {
        errno = EINTR;
#pragma spar gpu
        for (int i = 0; i < n; i++) convert(i);
        printf("%d\n", errno);
    }

    /* The later iterations clear it again.  */
    long overflows = 0;
    errno = 0;
#pragma spar gpu reduce(+ : overflows)
    for (int i = 0; i < 1701 + 64; i++) {
        errno = 0;
        values[i] = strtol(texts[i], NULL, 10);
        overflows += errno == ERANGE;
    }
    printf("%d %ld\n", errno, overflows);

    /* An iteration may ask before it assigns.  */
    errno = 0;
#pragma spar gpu reduce(+ : overflows)
    for (int i = 0; i < N; i++) {
        values[i] = strtol(texts[i], NULL, 10);
        if (errno) overflows++, errno = 0;
    }
    printf("%d %ld\n", errno, overflows);

    for (int negative = 0; negative < 2; negative++) {
        for (int i = 0; i < N; i++) reals[i] = negative && i == 2500 ? -1 : i;
        errno = 0;
#pragma spar gpu
        for (int i = 0; i < N; i++) values[i] = isnan(sqrt(reals[i]));
        printf("%d\n", errno);
        errno = 0;
        take_roots(N, reals);
        printf("%d\n", errno);
    }
}
