/* { dg-do compile } */
#include "parts/stages.h"

struct b {
    char *in;
    size_t n;
    int r;
};

STAGE static void stage(struct b *b) { b->r = b->in[0]; }

void run(void) {
    struct b *b;
#pragma spar stream
    for (;;) {
        b = malloc(sizeof *b);
        b->in = malloc(9);
        b->n = fread(b->in, 1, 9, stdin);
        if (!b->n) break;
        stage(b);
        printf("%d", b->r);
        free(b->in);
        free(b);
    }
}
