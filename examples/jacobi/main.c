/* Lets heat spread over a plate whose edges keep their temperatures, by Jacobi's method. */
#include "jacobi.h"
#include "numeric.h"

int main(int argc, char **argv) {
    int counts[] = {1024, 100};
    read_counts(argc, argv, "[SIDE [PAIRS]]\nTakes PAIRS pairs of steps on a grid of SIDE by SIDE floats.", 2, counts,
                (int[]){1 << 15, INT_MAX});
    int n = counts[0];
    float(*grid)[n] = allocate(n, sizeof *grid), (*spare)[n] = allocate(n, sizeof *spare);
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) grid[y][x] = spare[y][x] = y == 0 ? 300 : 1 + noise((size_t)y * n + x) / 16.0f;
    relax(n, grid, spare, counts[1]);
    printf("centre %.9g\n", grid[n / 2][n / 2]);
    print_digest(grid, n * sizeof *grid);
    free(grid), free(spare);
}
