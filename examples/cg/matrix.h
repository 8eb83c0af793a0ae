/* Square sparse matrices.  Every function here ends the program with a message when it fails. */
#ifndef MATRIX_H
#define MATRIX_H

#include <spar.h>

#include "text.h"

/* Row r has the entries from start[r] up to start[r + 1]. */
struct matrix {
    int rows, entries;
    int *start SPAR_LEN("rows + 1");
    int *column SPAR_LEN("entries");
    double *value SPAR_LEN("entries");
};

enum { LONGEST_SIDE = 400 };

struct matrix allocate_matrix(int rows, int entries);
void free_matrix(struct matrix *matrix);

/* Diffusion in a cube of cells, each of which touches the 26 around it. */
struct matrix generate_matrix(int side);

/* Matrix Market's coordinate format, real or integer, and general or symmetric. */
struct matrix parse_matrix(const struct text *text);

#endif
