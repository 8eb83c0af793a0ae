/* { dg-do compile } */
#include "parts/stages.h"

struct n {
    struct n *next;
    int v, r;
};

STAGE static void stage(struct n *p) { p->r = p->v * 2; }

void run(struct n *h) {
#pragma spar stream
    for (struct n *p = h; p; p = p->next) {
        stage(p);
        printf("%d", p->r);
    }
}
