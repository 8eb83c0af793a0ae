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

static void clear(int n, float *row) {
#pragma spar gpu /* { dg-error "another marked loop calls is not supported yet" } */
    for (int j = 0; j < n; j++) row[j] = 0;
}

void through_a_call(int n, float *all) {
#pragma spar gpu
    for (int i = 0; i < n; i++) clear(n, all + i * n);
}
