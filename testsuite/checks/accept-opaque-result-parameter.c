/* { dg-do compile } */
#include "parts/stages.h"

struct rd;
struct img;
int next(struct rd *, struct img **);
STAGE void filt(struct img *);
void put(struct img *);

void run(struct rd *r) {
    struct img *m;
#pragma spar stream
    while (next(r, &m)) {
        filt(m);
        put(m);
    }
}
