/* Each rank holds a band of rows.  One collective a step shares the product, and each rank then scales all of it. */
#include "../spmd.h"
#include "numeric.h"
#include "power-method/power.h"

double iterate(int n, double x[n], int steps) {
    start_ranks();
    int starts[ranks], sizes[ranks];
    for (int owner = 0; owner < ranks; owner++) {
        starts[owner] = start_of_share(n, owner);
        sizes[owner] = start_of_share(n, owner + 1) - starts[owner];
    }
    int first = start_of_share(n, rank), rows = start_of_share(n, rank + 1) - first;
    double(*matrix)[n] = allocate(rows + 1, sizeof *matrix), *y = allocate(n, sizeof *y), largest = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < n; column++) matrix[row][column] = entry(first + row, column);
    for (int step = 0; step < steps; step++) {
        for (int row = 0; row < rows; row++) {
            double sum = 0;
            for (int column = 0; column < n; column++) sum += matrix[row][column] * x[column];
            y[first + row] = sum;
        }
        MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, y, sizes, starts, MPI_DOUBLE, MPI_COMM_WORLD);
        largest = 0;
        for (int row = 0; row < n; row++) largest = y[row] > largest ? y[row] : largest;
        for (int row = 0; row < n; row++) x[row] = y[row] / largest;
    }
    free(matrix), free(y);
    end_ranks();
    return largest;
}
