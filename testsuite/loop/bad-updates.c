/* A floating-point update whose place cannot be worked out ahead of the loop needs a clause.  */
int bucket_of(int i);

static double weights[100];

void refused(int n, const double *x) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        int bucket = bucket_of(i); /* { dg-message "they depend on this" } */
        weights[bucket] += x[i];   /* { dg-error "may update one part of .weights." } */
        /* { dg-spar-fixes {reduce(+: weights)} } */
    }
}

void accepted(int n, long *counts) {
#pragma spar gpu
    for (int i = 0; i < n; i++) counts[bucket_of(i)]++;
}
