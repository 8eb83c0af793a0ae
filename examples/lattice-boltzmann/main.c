/* Drives a fluid past a cylinder, in a channel whose ends meet, by the lattice Boltzmann method (D2Q9). */
#include "flow.h"
#include "numeric.h"

int main(int argc, char **argv) {
    int counts[] = {400, 100, 200};
    read_counts(argc, argv,
                "[WIDTH [HEIGHT [PAIRS]]]\nTakes PAIRS pairs of steps in a channel of WIDTH by HEIGHT cells.", 3,
                counts, (int[]){1 << 14, 1 << 13, INT_MAX});
    int width = counts[0], height = counts[1];
    unsigned char(*is_solid)[width] = allocate(height, sizeof *is_solid);
    float(*cells)[height][width] = allocate(DIRECTIONS, sizeof *cells),
    (*spare)[height][width] = allocate(DIRECTIONS, sizeof *spare);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int across = x - width / 4, up = y - height / 2 - 1, radius = height / 8;
            is_solid[y][x] = y == 0 || y == height - 1 || across * across + up * up < radius * radius;
            for (int d = 0; d < DIRECTIONS; d++) cells[d][y][x] = weight[d];
        }
    flow(width, height, is_solid, cells, spare, counts[2]);
    double flux = 0;
    for (int y = 0; y < height; y++)
        for (int d = 0; d < DIRECTIONS; d++) flux += step_x[d] * cells[d][y][width - 1];
    printf("flux %.9g\n", flux);
    print_digest(cells, DIRECTIONS * sizeof *cells);
    free(is_solid), free(cells), free(spare);
}
