/* { dg-do compile } */
#include "parts/stages.h"

struct r {
    int a, b;
};

STAGE int stage(struct r);

void run(void) {
    struct r r;
#pragma spar stream
    while (fread(&r, sizeof r, 1, stdin)) printf("%d %d", r.a, stage(r));
}
