/* { dg-do compile } */
#include "parts/stages.h"

struct j {
    char *name;
    int r;
};

STAGE static void stage(struct j *j) { j->r = strlen(j->name); }

void run(struct j *js, int n) {
    int t = 0;
#pragma spar stream
    for (int i = 0; i < n; i++) {
        js[i].r = 0;
        stage(&js[i]);
        t += js[i].r;
    }
    printf("%d", t);
}
