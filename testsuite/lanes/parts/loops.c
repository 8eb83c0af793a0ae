/* One loop for each thing that a schedule does.  It prints a digest of each result.  */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 203 };

struct pixel {
    uint8_t red, green, blue;
};

static void print(const char *name, const void *start, size_t bytes) {
    uint64_t digest = 0;
    for (size_t i = 0; i < bytes; i++) digest = digest * 1099511628211 + ((const uint8_t *)start)[i];
    printf("%s %016llx\n", name, (unsigned long long)digest);
}

__attribute__((noipa)) static void multiply(int n, const double *a, const double *b, double *c) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) c[i * n + j] *= 0.3;
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
}

__attribute__((noipa)) static void escape(int n, int *steps) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        float x = 0, y = 0, real = 2.5f * i / n - 2;
        int step = 0;
        for (; step < 200; step++) {
            if (x * x + y * y > 4) break;
            float next = x * x - y * y + real;
            y = 2 * x * y + 0.3f;
            x = next;
        }
        steps[i] = step;
    }
}

__attribute__((noipa)) static void add_rows(int n, const double *a, double *sums) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++) sum += sqrt(a[i * n + j]) / (j + 1);
        sums[i] = sum;
    }
}

__attribute__((noipa)) static void shade(int n, const struct pixel *pixels, float *shades) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        shades[i] = sqrtf(pixels[i].red + 1.f) / (pixels[i].green + 1.f) / (pixels[i].blue + 2.f);
}

__attribute__((noipa)) static void watch(int n, volatile int *seen) {
#pragma spar gpu
    for (int i = 0; i < n; i++) seen[i] = i;
}

int main(void) {
    static double a[N * N], b[N * N], c[N * N];
    static int steps[N * N];
    static struct pixel pixels[N * N];
    static float shades[N * N];
    for (int i = 0; i < N * N; i++) {
        a[i] = i % 17 / 7.;
        b[i] = c[i] = i % 13 / 3.;
        pixels[i] = (struct pixel){i, i / 3, i * 7};
    }
    multiply(N, a, b, c);
    print("product", c, sizeof c);
    escape(N * N, steps);
    print("steps", steps, sizeof steps);
    add_rows(N, a, b);
    print("sums", b, sizeof b);
    shade(N * N, pixels, shades);
    print("shades", shades, sizeof shades);
    watch(N, steps);
    print("seen", steps, sizeof steps);
}
