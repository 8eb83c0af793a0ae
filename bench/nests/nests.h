#ifndef NESTS_H
#define NESTS_H

/* Each does its work so many times.  */

/* The side is a multiple of 128.  */
void product(int n, const float *a, const float *b, float *c, int times);

/* Two steps each time, from `a` to `b` and back.  */
void stencil(int n, float *a, float *b, int times);

void sparse(int rows, const int *start, const int *column, const double *value, const double *x, double *y, int times);

#endif
