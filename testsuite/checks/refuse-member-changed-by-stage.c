#include "parts/stages.h"

struct c {
    long done;
    int level;
};

STAGE static int stage(struct c *c, int i) {
    /* { dg-error "'c->done' is changed by the stage 'stage'" .+2 } */
    /* { dg-message "'c->done' is read here" .+1 } */
    c->done++;
    return i * c->level;
}

void run(struct c *c) {
#pragma spar stream
    for (int i = 0; i < 9; i++) printf("%d", stage(c, i));
}
