/* Spreads values over a graph, by multiplying a vector with a sparse matrix again and again. */
#include "sparse.h"
#include "numeric.h"

enum { LONGEST_ROW = 16 };

/* Each row is the mean of a few elements, most of them near its own. */
static struct sparse_matrix make_matrix(int rows) {
    size_t room = (size_t)rows * LONGEST_ROW;
    struct sparse_matrix matrix = {rows, 0, allocate(rows + 1, sizeof(int)), allocate(room, sizeof(int)),
                                   allocate(room, sizeof(float))};
    for (int row = 0; row < rows; row++) {
        int length = 1 + noise(row) % LONGEST_ROW;
        for (int k = 0; k < length; k++, matrix.entries++) {
            matrix.column[matrix.entries] = (row + k * k * (1 + noise(matrix.entries) % 8)) % rows;
            matrix.value[matrix.entries] = 1.0f / length;
        }
        matrix.start[row + 1] = matrix.entries;
    }
    return matrix;
}

int main(int argc, char **argv) {
    int counts[] = {1 << 18, 20};
    read_counts(argc, argv, "[ROWS [PAIRS]]\nTakes PAIRS pairs of products of a sparse matrix and a vector.", 2, counts,
                (int[]){1 << 26, INT_MAX});
    struct sparse_matrix matrix = make_matrix(counts[0]);
    float *x = allocate(matrix.rows, sizeof *x), *spare = allocate(matrix.rows, sizeof *spare);
    for (int row = 0; row < matrix.rows; row++) x[row] = 1 + noise(row);
    spread(&matrix, x, spare, counts[1]);
    printf("%d entries\n", matrix.entries);
    print_digest(x, matrix.rows * sizeof *x);
    free(matrix.start), free(matrix.column), free(matrix.value), free(x), free(spare);
}
