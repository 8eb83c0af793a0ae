/* { dg-do compile } */
#include "parts/stages.h"

struct b {
    char *d;
    size_t n;
};

static int next_item(struct b *b) {
    b->d = malloc(9);
    b->n = fread(b->d, 1, 9, stdin);
    return b->n;
}

STAGE static struct b stage(struct b i) {
    struct b o = {malloc(9), 1};
    *o.d = *i.d;
    free(i.d);
    return o;
}

void run(void) {
    struct b b;
#pragma spar stream
    while (next_item(&b)) {
        struct b o = stage(b);
        fwrite(o.d, 1, o.n, stdout);
        free(o.d);
    }
}
