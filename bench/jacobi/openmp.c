/* The OpenMP twin of examples/jacobi. */
#include "../openmp.h"
#include "jacobi/jacobi.h"

static void step(int n, const float *from, float *to) {
    ON_DEVICE()
#ifdef OFFLOAD
    PARALLEL_FOR(simd collapse(2))
#else
    PARALLEL_FOR()
#endif
    for (int y = 1; y < n - 1; y++) {
        HOST_SIMD
        for (int x = 1; x < n - 1; x++)
            to[y * n + x] =
                0.25f * (from[(y - 1) * n + x] + from[(y + 1) * n + x] + from[y * n + x - 1] + from[y * n + x + 1]);
    }
}

void relax(int n, float grid[n][n], float spare[n][n], int pairs) {
    float *first = grid[0], *second = spare[0];
    KEEP_ON_DEVICE(map(tofrom : first [0:n * n]) map(to : second [0:n * n]))
    for (int pair = 0; pair < pairs; pair++) {
        step(n, first, second);
        step(n, second, first);
    }
}
