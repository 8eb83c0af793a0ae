/* Each fix for a marked loop compiles, and gives the sequential output.  */
#include <math.h>
#include <stdio.h>

enum { N = 500 };

int main(void) {
    int v[N], out[N];
    for (int i = 0; i < N; i++) v[i] = i * 37 % 101;
    long sum = 1, bits = 0;
    int all = 1, low = 999, twice;
    _Bool any = 0;
    float high = 0, top = 0;
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        sum = sum + v[i] - i;             /* { dg-error "carries" } { dg-spar-fixes {reduce(+: sum)} } */
        bits |= v[i];                     /* { dg-error "carries" } { dg-spar-fixes {reduce(|: bits)} } */
        all = all && v[i] < 100;          /* { dg-error "carries" } { dg-spar-fixes {reduce(&&: all)} } */
        any = any || v[i] == 7;           /* { dg-error "carries" } { dg-spar-fixes {reduce(||: any)} } */
        high = v[i] > high ? v[i] : high; /* { dg-error "carries" } { dg-spar-fixes {reduce(max: high)} } */
        top = fmaxf(top, v[i] * 0.5f);    /* { dg-error "carries" } { dg-spar-fixes {reduce(max: top)} } */
        if (v[i] < low) low = v[i];       /* { dg-error "carries" } { dg-spar-fixes {reduce(min: low)} } */
        if (v[i] % 2) twice = 2 * v[i];   /* { dg-error "carries" } { dg-spar-fixes private(twice) } */
        out[i] = v[i] % 2 ? twice : 0;
    }
    printf("%ld %ld %d %d %g %g %d %d\n", sum, bits, all, any, high, top, low, out[N - 1]);
}
