#include "parts/stages.h"

struct n {
    struct n *next;
    int v, r;
};

void run(struct n *h) {
#pragma spar stream
    /* { dg-message "'h' is read here" .+1 } */
    while (h) {
        int r = process(h->v);
        /* { dg-error "'h' is written by the sink" .+1 } */
        h = r ? h->next : 0;
    }
}
