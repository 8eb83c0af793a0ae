/* { dg-do compile } */
#include "parts/stages.h"

struct im {
    int w, h;
    unsigned char *px;
};

static void set(struct im *m, int x, int y, int v) { m->px[y * m->w + x] = v; }

STAGE static void stage(const struct im *s, struct im *d, int y) {
    for (int x = 0; x < s->w; x++) set(d, x, y, s->px[(y - 1) * s->w + x]);
}

void run(const struct im *s, struct im *d) {
#pragma spar stream
    for (int y = 1; y < s->h; y++) stage(s, d, y);
}
