#include "parts/stages.h"

struct b {
    char *in;
    int r;
};

STAGE static void stage(struct b *b) { b->r = b->in[0]; }

void run(void) {
    char buf[9];
/* { dg-message "add 'private.buf.'" .+1 } */
#pragma spar stream
    /* { dg-message "'buf' is written here" .+1 } */
    while (fgets(buf, 9, stdin)) {
        struct b *b = malloc(sizeof *b);
        b->in = buf;
        /* { dg-error "'buf' is refilled by the source" .+1 } */
        stage(b);
        printf("%d", b->r);
        free(b);
    }
}
