#ifndef SPARSE_H
#define SPARSE_H

#include <spar.h>

/* Row r has the entries from start[r] up to start[r + 1]. */
struct sparse_matrix {
    int rows, entries;
    int *start SPAR_LEN("rows + 1");
    int *column SPAR_LEN("entries");
    float *value SPAR_LEN("entries");
};

/* Multiplies x by the matrix twice so many times.  Each vector has an element for each row. */
void spread(const struct sparse_matrix *matrix, float *x, float *spare, int pairs);

#endif
