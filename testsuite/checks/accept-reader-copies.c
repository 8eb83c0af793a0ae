/* { dg-do compile } */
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
    return strdup(r->l);
}

void run(struct r *r) {
    char *s;
#pragma spar stream
    while ((s = next_item(r))) {
        capitalise(s);
        printf("%ld %s", r->no, s);
        free(s);
    }
}
