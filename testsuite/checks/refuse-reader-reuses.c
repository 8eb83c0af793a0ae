#include "parts/stages.h"

struct r {
    FILE *f;
    char *l;
    size_t c;
    long no;
};

static char *next_item(struct r *r) {
    if (getline(&r->l, &r->c, r->f) < 0) return 0;
    r->no++;
    return r->l;
}

void run(struct r *r) {
    char *s;
#pragma spar stream
    /* { dg-error "'s' is refilled by the source" .+1 } */
    while ((s = next_item(r))) printf("%d", measure(s));
}
