#ifndef PRODUCT_H
#define PRODUCT_H

enum { TILE = 16 };

void multiply(int n, const float a[n][n], const float b[n][n], float c[n][n]);

/* The same sums in the same order. */
void multiply_in_tiles(int n, const float a[n][n], const float b[n][n], float c[n][n]);

#endif
