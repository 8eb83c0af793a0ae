#ifndef JACOBI_H
#define JACOBI_H

/* Takes twice so many steps.  Both grids start the same, and the result is in the first. */
void relax(int n, float grid[n][n], float spare[n][n], int pairs);

#endif
