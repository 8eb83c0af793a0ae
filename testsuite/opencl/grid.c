/* Grids that fill no whole work-group, and one too tall for a single launch.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 4 } */
#include <stdio.h>
#include <stdlib.h>

static void fill(int depth, int height, int width) {
    unsigned(*box)[height][width] = calloc(depth, sizeof *box), hash = 0;
#pragma spar gpu collapse(3)
    for (int z = 0; z < depth; z++)
        for (int y = height - 1; y >= 0; y--)
            for (int x = 0; x < width; x += 2) box[z][y][x] += z * 1000003u + y * 1009u + x + 1;
    for (int z = 0; z < depth; z++)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++) hash = hash * 31 + box[z][y][x];
    printf("%u\n", hash);
    free(box);
}

int main(void) {
    fill(1, 1, 1);
    fill(3, 67, 259);
    fill(2, 300001, 3);
}
