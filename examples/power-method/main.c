/* Finds the largest eigenvalue of a dense matrix, by the power method. */
#include "numeric.h"
#include "power.h"

int main(int argc, char **argv) {
    int counts[] = {2000, 50};
    read_counts(argc, argv, "[SIDE [STEPS]]\nMultiplies a vector STEPS times by a matrix of that SIDE.", 2, counts,
                (int[]){1 << 20, INT_MAX});
    int n = counts[0];
    double *x = allocate(n, sizeof *x);
    for (int i = 0; i < n; i++) x[i] = 1;
    printf("eigenvalue %.12g\n", iterate(n, x, counts[1]));
    print_digest(x, n * sizeof *x);
    free(x);
}
