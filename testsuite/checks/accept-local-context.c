/* { dg-do compile } */
#include "parts/stages.h"

struct c {
    FILE *in, *out;
    long nin, nout;
    int level;
};

STAGE static int stage(const struct c *c, int x) { return x * c->level; }

void run(void) {
    struct c c = {stdin, stdout, 0, 0, 2};
    int x;
#pragma spar stream
    while (fscanf(c.in, "%d", &x) == 1) {
        c.nin++;
        int y = stage(&c, x);
        c.nout++;
        fprintf(c.out, "%ld %d\n", c.nin, y);
    }
    printf("%ld", c.nin);
}
