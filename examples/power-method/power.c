#include "power.h"

#include "numeric.h"

/* Under MPI each rank makes and keeps its own rows of the matrix, and only the vector travels. */
double iterate(int n, double x[n], int steps) {
    double(*matrix)[n] = allocate(n, sizeof *matrix), *y = allocate(n, sizeof *y), largest = 0;
#pragma spar gpu distribute
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++) matrix[row][column] = entry(row, column);
    for (int step = 0; step < steps; step++) {
        largest = 0;
#pragma spar gpu distribute reduce(max: largest)
        for (int row = 0; row < n; row++) {
            double sum = 0;
            for (int column = 0; column < n; column++) sum += matrix[row][column] * x[column];
            y[row] = sum;
            if (sum > largest) largest = sum;
        }
#pragma spar gpu distribute
        for (int row = 0; row < n; row++) x[row] = y[row] / largest;
    }
    free(matrix), free(y);
    return largest;
}
