/* Where no clause would keep the result, none is offered.  */
void carried(int n, const int *v, int *out) {
    int count = 0, hash = 0, best = 0, at = 0, last = 0;
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        if (v[i]) out[count++] = i; /* { dg-error "'count' carries" } { dg-spar-fixes } */
        hash = hash * 31 + v[i];    /* { dg-error "'hash' carries" } { dg-spar-fixes } */
        if (v[i] > best) {
            best = v[i]; /* { dg-error "'best' carries" } { dg-spar-fixes } */
            at = i;
        }
        if (v[i]) last = i; /* { dg-error "'last' carries" } { dg-spar-fixes } */
        out[i] = last;
    }
    out[0] = hash + at;
}

void wild_pointer(int n, int *work) {
#pragma spar gpu private(work) /* { dg-error "copies that 'private' makes of 'work' lack its value" } */
    for (int i = 0; i < n; i++) work[0] = i;
}
