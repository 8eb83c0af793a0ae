/* { dg-options "-O2 -fspar-backend=gpu" } */
void gather(int n, const int *index, const float *table, float *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) out[i] = table[index[i]]; /* { dg-error "elements of .table..*extent" } */
}

void rows(int n, float **row) {
#pragma spar gpu
    for (int i = 0; i < n; i++) row[i][0] = 0; /* { dg-error "pointers in .row..*extent" } */
}

void stale_bound(int n, const int *index, const float table[n], float *out) {
    n--;
#pragma spar gpu
    for (int i = 0; i < n; i++) out[i] = table[index[i]]; /* { dg-error "elements of .table." } */
}

void until_zero(int n, const char *text, int *length) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        for (length[i] = 0; text[i + length[i]];) length[i]++; /* { dg-error "elements of .text." } */
}

struct list {
    int length, *items;
};

void members(int n, const struct list *lists, int *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) out[i] = lists[i].items[0]; /* { dg-error "each .items. in .lists..*spar_len" } */
}

void swaps_rows(int n, int **row) {
#pragma spar gpu extent(row[n][4])
    for (int i = 0; i < n; i++) row[i][0]++, row[i] = 0; /* { dg-error "cannot change the pointers in .row." } */
}

void uneven_array(int n, int *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        int own[i + 1]; /* { dg-error "same length in every iteration" } */
        own[out[i] % (i + 1)] = 1;
        out[i] = own[0];
    }
}
