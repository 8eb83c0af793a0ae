#include "parts/stages.h"

struct q {
    int *a;
    int h, t;
};

void run(struct q *q) {
#pragma spar stream
    /* { dg-message "'q->t' is read here" .+1 } */
    while (q->h < q->t) {
        int r = process(q->a[q->h++]);
        /* { dg-error "'q->t' is written by the sink" .+1 } */
        if (r) q->a[q->t++] = r;
    }
}
