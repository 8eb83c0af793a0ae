#ifndef POWER_H
#define POWER_H

/* The matrix is symmetric and positive, so its largest eigenvalue is single. */
static inline double entry(int row, int column) {
    int distance = row > column ? row - column : column - row;
    return 1.0 / (1 + distance) + (row + column) % 3 * 1e-4;
}

/* Builds the matrix of side n, and multiplies x by it so many times, scaling the largest element to 1.  Returns the last
   scale, which tends to the eigenvalue. */
double iterate(int n, double x[n], int steps);

#endif
