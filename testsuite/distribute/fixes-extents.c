/* Each extent that an error offers compiles, and gives the sequential output.  */
/* { dg-options "-fspar-backend=mpi" } */
#include <stdio.h>

enum { N = 64, table_count = 8, weights_count = 8, rows_count = N, rows_columns = 8 };

struct model {
    int *weights;
};

static void look_up(const int *index, const int *table, const struct model *model, int **rows, int *out) {
#pragma spar gpu distribute
    for (int i = 0; i < N; i++) {
        /* { dg-error "elements of 'table'" .+1 } { dg-spar-fixes {extent(table[COUNT])} } */
        out[i] = table[index[i]];
        /* { dg-error "elements of 'model->weights'" .+1 } { dg-spar-fixes {extent(model->weights[COUNT])} } */
        out[i] += model->weights[index[i]];
        /* { dg-error "pointers in 'rows'" .+1 } { dg-spar-fixes {extent(rows[COUNT][COLUMNS])} } */
        out[i] += rows[i][index[i]];
    }
}

int main(void) {
    int index[N], table[8] = {3, 1, 4, 1, 5, 9, 2, 6}, *rows[N], out[N];
    for (int i = 0; i < N; i++) {
        index[i] = i * 5 % 8;
        rows[i] = table;
    }
    look_up(index, table, &(struct model){table}, rows, out);
    for (int i = 0; i < N; i++) printf("%d\n", out[i]);
}
