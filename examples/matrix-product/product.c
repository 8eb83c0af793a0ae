#include "product.h"

void multiply(int n, const float a[n][n], const float b[n][n], float c[n][n]) {
#pragma spar gpu collapse(2)
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++) {
            float sum = 0;
            for (int k = 0; k < n; k++) sum += a[y][k] * b[k][x];
            c[y][x] = sum;
        }
}

/* On a device, each tile of c is a work-group, and the tiles of a and b are its local memory. */
void multiply_in_tiles(int n, const float a[n][n], const float b[n][n], float c[n][n]) {
#pragma spar gpu collapse(2)
    for (int top = 0; top < n; top += TILE)
        for (int left = 0; left < n; left += TILE) {
            float a_tile[TILE][TILE], b_tile[TILE][TILE], sum[TILE][TILE] = {{0}};
            for (int first = 0; first < n; first += TILE) {
#pragma spar gpu collapse(2)
                for (int y = 0; y < TILE; y++)
                    for (int x = 0; x < TILE; x++) {
                        a_tile[y][x] = top + y < n && first + x < n ? a[top + y][first + x] : 0;
                        b_tile[y][x] = first + y < n && left + x < n ? b[first + y][left + x] : 0;
                    }
#pragma spar gpu collapse(2)
                for (int y = 0; y < TILE; y++)
                    for (int x = 0; x < TILE; x++)
                        for (int k = 0; k < TILE; k++) sum[y][x] += a_tile[y][k] * b_tile[k][x];
            }
#pragma spar gpu collapse(2)
            for (int y = 0; y < TILE; y++)
                for (int x = 0; x < TILE; x++)
                    if (top + y < n && left + x < n) c[top + y][left + x] = sum[y][x];
        }
}
