/* spar_len counts the rows behind a pointer to variable-length arrays. */
/* { dg-spar-compare threads mpi } */
#include <spar.h>
#include <stdio.h>

SPAR_STAGE static long before(int rows, int width, const int (*band)[width] SPAR_LEN("rows"));

SPAR_STAGE static void after(int width, int (*band)[width] SPAR_LEN("rows"), int rows,
                             const int (*first)[width] SPAR_LEN("1")) {
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x++) band[y][x] += y + (*first)[x];
}

static long before(int rows, int width, const int (*band)[width]) {
    long sum = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x++) sum += band[y][x] * (x + 1);
    return sum;
}

static void run(int width, int (*image)[width], const int (*weights)[width]) {
#pragma spar stream
    for (int top = 0; top < 32; top += 4) after(width, image + top, 4, weights);
#pragma spar stream
    for (int top = 0; top < 32; top += 4) printf("%ld\n", before(4, width, image + top));
}

int main(int argc, char **argv) {
    static int image[32][5] = {[3] = {1, 2}, [31] = {[4] = 7}};
    static const int weights[1][5] = {{1, 2, 3, 4, 5}};
    run(argc + 4, image, weights);
}
