/* Collapsed nests of two to four levels, with empty levels and indices that outlive them.  */
/* { dg-spar-compare gpu threads serial } */
#include <stdio.h>

static int cube[7][11][13][2];

static void show(int a, int b, int c) {
    unsigned hash = 0;
    for (unsigned i = 0; i < sizeof cube; i++) hash = hash * 33 + ((unsigned char *)cube)[i];
    printf("%d %d %d %u\n", a, b, c, hash);
}

static void nest(int planes, int rows, int columns) {
    int z = -1, y = -2, x = -3;
#pragma spar gpu collapse(3)
    for (z = 0; z < planes; z++)
        for (y = rows - 1; y >= 0; y--) {
            for (x = 1; x < columns * planes / planes; x += 2) {
                if (x == y) continue;
                cube[z][y][x][0] += z * 100 + y * 10 + x;
            }
        }
    show(z, y, x);
}

__attribute__((spar_stage("gpu, collapse(2)"))) static void stage(int rows, int columns, int grid[rows][columns]) {
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) grid[y][x] ^= y - x;
}

int main(void) {
    nest(7, 11, 13), nest(0, 11, 13), nest(3, 0, 13), nest(3, 5, 0), nest(1, 1, 2), nest(7, 1, 13);
    stage(77, 26, (void *)cube);
#pragma spar gpu collapse(4)
    for (int z = 0; z < 7; z++)
        for (long y = 0; y < 11; y++)
            for (unsigned x = 0; x < 13; x++)
                for (int k = 0; k < 2; k++) cube[z][y][x][k] += k + 1;
    show(0, 0, 0);
}
