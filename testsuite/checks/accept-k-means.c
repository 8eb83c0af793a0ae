/* { dg-do compile } */
#include "parts/stages.h"

struct p {
    double x, y;
};

STAGE static int near(const struct p *p, const struct p *c, int k) {
    int b = 0;
    for (int j = 0; j < k; j++)
        if (hypot(p->x - c[j].x, p->y - c[j].y) < 1) b = j;
    return b;
}

void run(struct p *ps, int n, int k) {
    struct p *c = calloc(k, 16), *s = calloc(k, 16);
    for (int it = 0; it < 9; it++) {
        memset(s, 0, k * 16);
#pragma spar stream
        for (int i = 0; i < n; i++) {
            int b = near(&ps[i], c, k);
            s[b].x += ps[i].x;
            s[b].y += ps[i].y;
        }
        for (int j = 0; j < k; j++) c[j] = s[j];
    }
}
