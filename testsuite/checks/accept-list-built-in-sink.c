/* { dg-do compile } */
#include "parts/stages.h"

struct n {
    struct n *next;
    int v;
};

STAGE static struct n *stage(int i) {
    struct n *p = malloc(sizeof *p);
    p->v = i;
    p->next = 0;
    return p;
}

struct n *run(void) {
    struct n *h = 0, **t = &h;
#pragma spar stream
    for (int i = 0; i < 9; i++) {
        struct n *p = stage(i);
        *t = p;
        t = &p->next;
    }
    return h;
}
