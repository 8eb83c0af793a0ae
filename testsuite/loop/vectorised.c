/* { dg-require unsanitized } */
/* { dg-options "-O2 -fdump-tree-vect-optimized" } */
__attribute__((spar_stage("gpu"))) void saxpy(long n, float a, const float *x, float *y) {
    for (long i = 0; i < n; i++) y[i] += a * x[i];
}

__attribute__((spar_stage("gpu"))) void add(unsigned n, const int *x, int *y) {
    for (unsigned i = 0; i < n; i++) y[i] += x[i];
}

static int clamp(int v) { return v > 255 ? 255 : v; }

__attribute__((spar_stage("gpu, collapse(2)"))) void brighten(int w, int h, unsigned char image[h][w]) {
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++) image[y][x] = clamp(image[y][x] + 9);
}

__attribute__((spar_stage("gpu"))) void roots(long n, float *y) {
    for (long i = 0; i < n; i++) y[i] = __builtin_sqrtf(y[i]);
}

/* { dg-final { scan-tree-dump {roots\.loop[^;]*loop vectorized} "vect" } } */
/* { dg-final { scan-tree-dump {saxpy\.loop[^;]*loop vectorized} "vect" } } */
/* { dg-final { scan-tree-dump {add\.loop[^;]*loop vectorized} "vect" } } */
/* { dg-final { scan-tree-dump {brighten\.loop[^;]*loop vectorized} "vect" } } */
