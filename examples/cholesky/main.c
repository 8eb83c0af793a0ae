/* Factors a symmetric positive definite matrix. */
#include "cholesky.h"
#include "numeric.h"

int main(int argc, char **argv) {
    int n = 512;
    read_counts(argc, argv, "[SIDE]\nFinds the Cholesky factor of a matrix of SIDE by SIDE doubles.", 1, &n,
                (int[]){1 << 15});
    double(*a)[n] = allocate(n, sizeof *a), (*u)[n] = allocate(n, sizeof *u);
    for (int y = 0; y < n; y++)
        for (int x = y; x < n; x++) a[y][x] = noise((size_t)y * n + x) / 255.0 + (x == y ? n : 0);
    factor(n, a, u);
    printf("last pivot %.17g\n", u[n - 1][n - 1]);
    print_digest(u, n * sizeof *u);
    free(a), free(u);
}
