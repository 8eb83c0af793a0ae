/* A stage gets the loop optimisations of -O3, even in a file without a stream; other functions stay as they were. */
/* { dg-require unsanitized } */
/* { dg-options "-O2 -std=c11 -fdump-tree-vect-optimized" } */
__attribute__((spar_stage)) void hot(int n, const int *x, int *y) {
    for (int i = 0; i < n; i++) y[i] += x[i];
}

void cold(int n, const int *x, int *y) {
    for (int i = 0; i < n; i++) y[i] -= x[i];
}

/* { dg-final { scan-tree-dump {Function hot[^;]*loop vectorized} "vect" } } */
/* { dg-final { scan-tree-dump-not {Function cold[^;]*loop vectorized} "vect" } } */
