/* Usage: modes MODE.  Runs a loop on integers and one on floats in that mode, and the second again in the default one.  */
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>
#include <string.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

enum { N = 64 };

static int squares[N];
static float in[N], out[N];

__attribute__((noipa)) static void scale(int is_shown) {
#pragma spar gpu
    for (int i = 0; i < N; i++) out[i] = in[i] * (i % 2 ? 1e-20f : 1e20f);
    unsigned bits[N];
    memcpy(bits, out, sizeof bits);
    for (int i = 0; is_shown && i < N; i++) printf("%x\n", bits[i]);
}

int main(int argc, char **argv) {
    const char *mode = argv[argc - 1];
    for (int i = 0; i < N; i++) in[i] = i % 4 ? i * 1e-20f : i * 1e-42f;
    if (!strcmp(mode, "upward")) fesetround(FE_UPWARD);
#ifdef __x86_64__
    if (!strcmp(mode, "sse-upward")) _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
    if (!strcmp(mode, "flush")) _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    if (!strcmp(mode, "zero-inputs")) _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
    if (!strcmp(mode, "trap")) feenableexcept(FE_DIVBYZERO);
#endif
#pragma spar gpu
    for (int i = 0; i < N; i++) squares[i] = i * i;
    printf("%d\n", squares[9]);
    int is_shown = strcmp(mode, "quiet");
    scale(is_shown);
    fesetenv(FE_DFL_ENV);
    scale(is_shown);
}
