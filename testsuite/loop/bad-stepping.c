/* A step that differs from one iteration to the next carries a value.  */
void under_condition(int n, const int *in, int *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        if (in[i]) *out++ = i; /* { dg-error "'out' carries a value" } */
}

void triangular(int n, int *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) *out++ = j; /* { dg-error "'out' carries a value" } */
}

void with_break(int n, const int *in, int *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++)
        for (int j = 0; j < 8; j++) {
            if (in[i] < j) break;
            *out++ = j; /* { dg-error "'out' carries a value" } */
        }
}

void with_changing_bound(int n, int *width, int *out) {
#pragma spar gpu
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < *width; j++) *out++ = j; /* { dg-error "'out' carries a value" } */
        width[i] = 0;
    }
}
