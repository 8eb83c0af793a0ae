#include "parts/stages.h"

#include "parts/family.h"

static struct a *tree;

STAGE static int stage(int i) {
    /* { dg-error "'tree' .*is changed by the stage 'stage'" .+1 } */
    return tree->b->c->d->e->g->value += i;
}

void run(void) {
    tree = grow_a(9, 1);
#pragma spar stream
    for (int i = 0; i < 99; i++) printf("%d", stage(i));
    printf("%u", fell_a(tree));
}
