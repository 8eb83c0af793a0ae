/* { dg-options "-O2 -fspar-backend=mpi" } */
void gather(int n, const int *index, const float *table, float *out) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[i] = table[index[i]]; /* { dg-error "elements of .table..*extent" } */
}

void rows(int n, float **row) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) row[i][0] = 0; /* { dg-error "pointers in .row..*extent" } */
}

void stale_bound(int n, const int *index, const float table[n], float *out) {
    n--;
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[i] = table[index[i]]; /* { dg-error "elements of .table." } */
}

void until_zero(int n, const char *text, int *length) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++)
        for (length[i] = 0; text[i + length[i]];) length[i]++; /* { dg-error "elements of .text." } */
}

struct list {
    int length, *items;
};

void members(int n, const struct list *lists, int *out) {
#pragma spar gpu distribute
    for (int i = 0; i < n; i++) out[i] = lists[i].items[0]; /* { dg-error "each .items. in .lists..*spar_len" } */
}
