/* Each clause that is taken keeps its meaning in OpenMP, which is not always that of the loop without its pragma. */
/* { dg-spar-compare threads gpu } */
/* { dg-options "-fopenmp -foffload=disable -fspar-openmp" } */
/* { dg-spar-kernels 9 } */
#include <omp.h>
#include <stdio.h>

enum { N = 120 };
static double grid[N][N], sums[N];
static int counter;

static void halve(double value, double *result) { *result = value / 2; }

int main(void) {
    int i = -1, j = -2, shift = 3, last = 0, odd = 0, bins[4] = {1, 1, 1, 1};
    double half = -3, row[N];
#pragma omp parallel for collapse(2) firstprivate(shift) schedule(dynamic, 4)
    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++) grid[i][j] = (i * j + shift) % 11;
#pragma omp parallel for private(j, half, row) lastprivate(last)
    for (i = 0; i < N; i++) {
        for (j = 0; j < N; j++) row[j] = grid[j][i];
        halve(row[i] + row[N - 1 - i], &half);
        sums[i] = half;
        last = i * 2;
    }
    printf("%d %d %g %d\n", i, j, half, last);
#pragma omp parallel firstprivate(shift) reduction(+ : odd)
    {
        shift += 10;
#pragma omp for nowait
        for (i = N - 1; i >= 0; i -= 2) odd += ((int)sums[i] + shift) % 2;
#pragma omp barrier
#pragma omp single
        last = 7;
#pragma omp for reduction(+ : bins[:4]) reduction(max : last)
        for (int k = 0; k < N; k++) {
            bins[k % 4] += k;
            last = k > last ? k : last;
        }
    }
#pragma omp parallel
    {
#pragma omp for lastprivate(j)
        for (j = 0; j < 10; j++) sums[j] += 1;
#pragma omp for
        for (j = 0; j < 20; j++) sums[j] += 1;
    }
    printf("%d\n", j);
    printf("%d %d %d %d\n", shift, odd, last, bins[3]);
#pragma omp parallel for simd if (odd > 1000) num_threads(3)
    for (i = 0; i < N; i++) sums[i] += 1;
#pragma omp parallel for
    for (i = 0; i < N; i++) {
        double total = 0;
#pragma omp simd reduction(+ : total)
        for (int k = 0; k < N; k++) total += grid[i][k];
        if (total > 600) {
#pragma omp atomic
            counter++;
        }
    }
#pragma omp target teams distribute parallel for map(tofrom : sums, odd) reduction(+ : odd)
    for (int k = 0; k < N; k++) odd += (int)(sums[k] *= 2);
#pragma omp target data map(tofrom : sums)
    for (int step = 0; step < 2; step++) {
#pragma omp target teams distribute
        for (int k = 0; k < N; k++) sums[k] += step;
    }
    printf("%d %d %g %d\n", counter, odd, sums[7], omp_get_max_threads() > 0);
}
