/* Multiplies two square matrices, in the plain way or in tiles. */
#include "product.h"
#include "numeric.h"

int main(int argc, char **argv) {
    int counts[] = {512, 1}, in_tiles = argc > 1 && strcmp(argv[argc - 1], "--tiles") == 0;
    read_counts(argc - in_tiles, argv,
                "[SIDE [REPEATS]] [--tiles]\nMultiplies two matrices of SIDE by SIDE floats, REPEATS times.", 2, counts,
                (int[]){1 << 15, INT_MAX});
    int n = counts[0];
    size_t cells = (size_t)n * n;
    float *a = allocate(cells, sizeof *a), *b = allocate(cells, sizeof *b), *c = allocate(cells, sizeof *c);
    /* With such short numbers every sum is exact, whether or not the processor fuses a product into it. */
    for (size_t i = 0; i < cells; i++) a[i] = noise(i) % 16 / 8.0f, b[i] = noise(i + cells) / 16 - 8;
    for (int repeat = 0; repeat < counts[1]; repeat++)
        (in_tiles ? multiply_in_tiles : multiply)(n, (const void *)a, (const void *)b, (void *)c);
    print_digest(c, cells * sizeof *c);
    free(a), free(b), free(c);
}
