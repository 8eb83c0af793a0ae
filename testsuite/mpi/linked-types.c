/* Types with many links compile in reasonable time, and changes below the depth that the checks tell apart come back. */
/* { dg-spar-compare mpi threads } */
#include "../checks/parts/family.h"
#include "parts/common.h"

SPAR_STAGE static void mark(struct a *tree) {
    observe_remote();
    mark_a(tree, 0);
}

SPAR_STAGE static void mark_one(struct a *tree) {
    observe_remote();
    tree->b->c->d->e->g->value += 7;
}

static struct a *grow_chain(unsigned seed) {
    struct a *tree = grow_a(1, seed);
    tree->b = grow_b(1, seed);
    tree->b->c = grow_c(1, seed);
    tree->b->c->d = grow_d(1, seed);
    tree->b->c->d->e = grow_e(1, seed);
    tree->b->c->d->e->g = grow_g(1, seed);
    return tree;
}

int main(void) {
#pragma spar stream
    for (unsigned i = 0; i < 40; i++) {
        struct a *tree = grow_a(7, i);
        mark(tree);
        printf("%u\n", fell_a(tree));
    }
#pragma spar stream
    for (unsigned i = 0; i < 40; i++) {
        struct a *chain = grow_chain(i);
        mark_one(chain);
        printf("%u\n", fell_a(chain));
    }
}
