/* Loops as people write them, each with one mark on its outermost independent loop.  The same source is built with SPar's
   marks, with OpenMP's, and with none. */
#ifndef LANES_H
#define LANES_H

#include <stddef.h>
#include <stdint.h>

#define PRAGMA(text) _Pragma(#text)
#if defined _SPAR
#define MARK PRAGMA(spar gpu)
#define MARK_SUMMING(total) PRAGMA(spar gpu reduce(+ : total))
#elif defined _OPENMP
#define MARK PRAGMA(omp parallel for schedule(runtime))
#define MARK_SUMMING(total) PRAGMA(omp parallel for schedule(runtime) reduction(+ : total))
#else
#define MARK
#define MARK_SUMMING(total)
#endif

struct body {
    float x, y, z;
};

/* classics.c, which classics.ispc stands in for */
void mandelbrot(int side, int limit, int *turns);
void gravity(int count, const struct body *bodies, struct body *forces);
void nearest(int count, int means, int dimensions, const float *points, const float *centres, int *labels);
void convolve(int side, int reach, const float *picture, const float *weights, float *result);

/* matrices.c */
struct matrix {
    size_t rows, columns;
    double *cells;
};

void multiply_structs(const struct matrix *left, const struct matrix *right, struct matrix *result);
void multiply_rows(int n, double **left, double **right, double **result);
void shortest_pairs(unsigned n, const float *edges, float *paths);
void distances(int n, int dimensions, const float *points, float *table);
void layer(int batch, int inputs, int outputs, const float *in, const float *weights, float *out);
void solve_tridiagonal(int systems, int n, const double *diagonal, const double *known, double *scratch, double *x);
void column_peaks(int rows, int columns, const float *table, float *peaks);

/* pictures.c */
void sharpen(int width, int height, const uint8_t *in, uint8_t *out);
void to_grey(int pixels, const uint8_t *rgb, uint8_t *grey);
void match_blocks(int width, int height, const uint8_t *left, const uint8_t *right, int *shifts);
void life(int side, const uint8_t *now, uint8_t *next);
void trace_spheres(int side, int count, const struct body *centres, float *depths);

/* numbers.c */
void collatz(int count, int *steps);
void cipher(int blocks, uint32_t *words);
void cube_roots(int count, const double *values, double *roots);
void polynomial(int count, int degree, const double *factors, const double *at, double *values);
void search(int count, int length, const int *sorted, const int *keys, int *places);
long count_hits(int count, int throws);
void oscillate(int count, int steps, const float *starts, float *ends);
void filter(int count, int taps, const double *signal, const double *weights, double *filtered);

#endif
