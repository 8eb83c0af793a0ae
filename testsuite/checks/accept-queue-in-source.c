/* { dg-do compile } */
#include "parts/stages.h"

struct q {
    int *a;
    int h, t;
};

static int pop(struct q *q) { return q->a[q->h++]; }

void run(struct q *q) {
#pragma spar stream
    while (q->h < q->t) printf("%d", process(pop(q)));
}
