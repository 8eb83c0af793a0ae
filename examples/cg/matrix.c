#include "matrix.h"

#include "numeric.h"

enum { STENCIL = 27 };

struct matrix allocate_matrix(int rows, int entries) {
    return (struct matrix){rows, entries, allocate(rows + (size_t)1, sizeof(int)),
                           allocate(entries + (size_t)1, sizeof(int)), allocate(entries + (size_t)1, sizeof(double))};
}

void free_matrix(struct matrix *matrix) { free(matrix->start), free(matrix->column), free(matrix->value); }

struct matrix generate_matrix(int side) {
    int per_axis = 3 * side - 2, next = 0;
    struct matrix matrix = allocate_matrix(side * side * side, per_axis * per_axis * per_axis);
    for (int row = 0; row < matrix.rows; row++) {
        for (int near = 0; near < STENCIL; near++) {
            int x = row % side + near % 3 - 1, y = row / side % side + near / 3 % 3 - 1,
                z = row / side / side + near / 9 - 1;
            if (x < 0 || x == side || y < 0 || y == side || z < 0 || z == side) continue;
            matrix.column[next] = (z * side + y) * side + x;
            matrix.value[next++] = near == STENCIL / 2 ? STENCIL - 1 : -1;
        }
        matrix.start[row + 1] = next;
    }
    return matrix;
}
