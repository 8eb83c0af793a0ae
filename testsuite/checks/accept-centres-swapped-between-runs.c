/* { dg-do compile } */
#include "parts/stages.h"

STAGE int near(int, const double *);

void run(int n, int k) {
    double *c = calloc(k, 8), *s = calloc(k, 8);
    for (int it = 0; it < 9; it++) {
#pragma spar stream
        for (int i = 0; i < n; i++) {
            s[near(i, c)]++;
        }
        double *t = c;
        c = s;
        s = t;
    }
}
