/* { dg-do compile } */
#include "parts/stages.h"

struct rd;
struct wr;
struct img;
struct img *next(struct rd *);
STAGE void filt(struct img *);
void put(struct wr *, struct img *);

void run(struct rd *r, struct wr *w) {
    struct img *m;
#pragma spar stream
    while ((m = next(r))) {
        filt(m);
        put(w, m);
    }
}
