/* { dg-do compile } */
#include "parts/stages.h"

struct c {
    int level;
    FILE *o;
};

STAGE int stage(const struct c *, int);

void run(struct c *c) {
#pragma spar stream
    for (int i = 0; i < 9; i++) fprintf(c->o, "%d", stage(c, i));
}
