/* Shares the functions of classics.ispc among OpenMP's threads. */
#include "lanes.h"

void mandelbrot_part(int first, int end, int side, int limit, int *turns);
void gravity_part(int first, int end, int count, const struct body *bodies, struct body *forces);
void nearest_part(int first, int end, int means, int dimensions, const float *points, const float *centres,
                  int *labels);
void convolve_part(int first, int end, int side, int reach, const float *picture, const float *weights, float *result);

enum { STRETCH = 64 };

static int end_of(int first, int count) { return first + STRETCH < count ? first + STRETCH : count; }

void mandelbrot(int side, int limit, int *turns) {
    MARK for (int row = 0; row < side; row++) mandelbrot_part(row, row + 1, side, limit, turns);
}

void gravity(int count, const struct body *bodies, struct body *forces) {
    MARK for (int first = 0; first < count; first += STRETCH)
        gravity_part(first, end_of(first, count), count, bodies, forces);
}

void nearest(int count, int means, int dimensions, const float *points, const float *centres, int *labels) {
    MARK for (int first = 0; first < count; first += STRETCH)
        nearest_part(first, end_of(first, count), means, dimensions, points, centres, labels);
}

void convolve(int side, int reach, const float *picture, const float *weights, float *result) {
    MARK for (int row = 0; row < side - reach + 1; row++)
        convolve_part(row, row + 1, side, reach, picture, weights, result);
}
