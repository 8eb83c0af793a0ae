/* { dg-do compile } */
#include "parts/stages.h"

struct c {
    FILE *in, *out;
    long nin, nout;
    int level;
};

STAGE static int stage(const struct c *c, int x) { return x * c->level; }

static int read_item(struct c *c, int *x) {
    c->nin++;
    return fscanf(c->in, "%d", x) == 1;
}

static void write_item(struct c *c, int x) {
    c->nout++;
    fprintf(c->out, "%d\n", x);
}

void run(struct c *c) {
    int x;
#pragma spar stream
    while (read_item(c, &x)) {
        write_item(c, stage(c, x));
    }
}
