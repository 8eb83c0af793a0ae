/* Floating point is bit for bit the host's: no contraction, exact division and square root, subnormals, NaN.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 1 } */
/* { dg-options "-ffp-contract=off" } */
/* { dg-final { scan-cl "FP_CONTRACT OFF" } } */
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 400, RESULTS = 14 };

int main(void) {
    static float in[N], odd[4] = {NAN, INFINITY, -0.0f, FLT_MIN / 8};
    static double out[N][RESULTS];
    for (int i = 0; i < N; i++) in[i] = 1 + (i + 1) * 0x1p-12f + i % 7 * 13.37f;
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        float x = in[i], y = odd[i % 4];
        double *r = out[i], whole;
        int exponent;
        r[0] = x * x - (1 + 0x1p-11f);
        r[1] = sqrtf(x) / (x + 3);
        r[2] = sqrt(x / 3.0) * x - 0.1;
        r[3] = x * (FLT_MIN / 1024);
        r[4] = (y < x) + 2 * !(y >= x) + 4 * isunordered(x, y) + 8 * islessgreater(x, y) + 16 * isless(x, y);
        r[5] = !!isnan(y) + 2 * !!isinf(y) + 4 * !!signbit(y) + 8 * !!isfinite(y) + 16 * !!isnormal(y);
        r[6] = floorf(-x) + ceil(x) + roundf(x) + trunc(-x) + rintf(x) + lround(x);
        r[7] = fmodf(x, 0.7f) + fmin(x, y) + fmaxf(x, 20) + copysign(x, y) + fabsf(-x);
        r[8] = (int)-x + (uint8_t)x + (short)(x * 100) + (uint32_t)(x * 4e7f) + (int64_t)(x * -1e15);
        r[9] = (float)(UINT64_MAX / (i + 1)) + (float)(i * 123456789L);
        r[10] = frexpf(x, &exponent) + modf(x, &whole);
        r[11] = ldexp(whole, exponent) + fmaf(x, x, -1);
        r[12] = x > 40 ? -INFINITY : DBL_MAX;
        r[13] = fabs(sin(x) * sin(x) + cosf(x) * cosf(x) - exp(log(x)) / pow(x, 1.0)) < 1e-5;
    }
    for (int i = 0; i < N; i++)
        for (int k = 0; k < RESULTS; k++) printf("%d %d %a\n", i, k, out[i][k]);
}
