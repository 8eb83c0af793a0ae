/* { dg-options "-O2 -fspar-backend=gpu" } */
struct link {
    int value;
    struct link *next;
};

void lists(int n, struct link **heads, int *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        for (struct link *at = heads[i]; at; at = at->next) out[i] += at->value; /* { dg-error "extent" } */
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
