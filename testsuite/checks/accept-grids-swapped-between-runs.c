/* { dg-do compile } */
#include "parts/stages.h"

STAGE void row(const double *, double *, int);

void run(int n) {
    double *a = calloc(n * n, 8), *b = calloc(n * n, 8);
    for (int it = 0; it < 9; it++) {
#pragma spar stream
        for (int i = 1; i < n; i++) row(a, b + i * n, i);
        double *t = a;
        a = b;
        b = t;
    }
}
