/* { dg-do compile } */
#include "parts/stages.h"

struct s {
    double *cur, *nxt;
    int n;
};

STAGE void row(const double *, double *, int);

void run(struct s *s) {
    for (int t = 0; t < 9; t++) {
#pragma spar stream
        for (int i = 0; i < s->n; i++) row(s->cur, s->nxt + i * s->n, i);
        double *k = s->cur;
        s->cur = s->nxt;
        s->nxt = k;
    }
}
