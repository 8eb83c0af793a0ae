#include <math.h>

#include "lanes.h"

void multiply_structs(const struct matrix *left, const struct matrix *right, struct matrix *result) {
    MARK for (size_t i = 0; i < left->rows; i++) for (size_t j = 0; j < right->columns; j++) {
        result->cells[i * result->columns + j] = 0;
        for (size_t k = 0; k < left->columns; k++)
            result->cells[i * result->columns + j] +=
                left->cells[i * left->columns + k] * right->cells[k * right->columns + j];
    }
}

void multiply_rows(int n, double **left, double **right, double **result) {
    MARK for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {
        double total = 0;
        for (int k = 0; k < n; k++) total += left[i][k] * right[k][j];
        result[i][j] = total;
    }
}

void shortest_pairs(unsigned n, const float *edges, float *paths) {
    MARK for (unsigned from = 0; from < n; from++) for (unsigned to = 0; to < n; to++) {
        float best = INFINITY;
        for (unsigned by = 0; by < n; by++) {
            float length = edges[from * n + by] + edges[by * n + to];
            if (length < best) best = length;
        }
        paths[from * n + to] = best;
    }
}

static float distance(int dimensions, const float *first, const float *second) {
    float square = 0;
    for (int axis = 0; axis < dimensions; axis++) square += (first[axis] - second[axis]) * (first[axis] - second[axis]);
    return sqrtf(square);
}

void distances(int n, int dimensions, const float *points, float *table) {
    MARK for (int i = 0; i < n; i++) for (int j = i + 1; j < n; j++) table[i * n + j] =
        distance(dimensions, points + i * dimensions, points + j * dimensions);
}

void layer(int batch, int inputs, int outputs, const float *in, const float *weights, float *out) {
    MARK for (int sample = 0; sample < batch; sample++) {
        const float *x = in + sample * inputs;
        float *y = out + sample * outputs;
        for (int unit = 0; unit < outputs; unit++) {
            float level = -weights[unit];
            for (int i = 0; i < inputs; i++) level += weights[unit * inputs + i] * x[i];
            y[unit] = level > 0 ? level : 0;
        }
    }
}

void solve_tridiagonal(int systems, int n, const double *diagonal, const double *known, double *scratch, double *x) {
    MARK for (int system = 0; system < systems; system++) {
        const double *d = diagonal + system * n, *b = known + system * n;
        double *c = scratch + system * n, *y = x + system * n;
        c[0] = 1 / (d[0] + 3);
        y[0] = b[0] * c[0];
        for (int i = 1; i < n; i++) {
            c[i] = 1 / (d[i] + 3 - c[i - 1]);
            y[i] = (b[i] - y[i - 1]) * c[i];
        }
        for (int i = n - 2; i >= 0; i--) y[i] -= c[i] * y[i + 1];
    }
}

void column_peaks(int rows, int columns, const float *table, float *peaks) {
    MARK for (int column = 0; column < columns; column++) {
        float peak = table[column];
        for (int row = 1; row < rows; row++) peak = fmaxf(peak, table[row * columns + column]);
        peaks[column] = peak;
    }
}
