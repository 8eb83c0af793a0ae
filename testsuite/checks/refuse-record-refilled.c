#include "parts/stages.h"

struct r {
    int a, b;
};

STAGE int stage(const struct r *);

void run(void) {
    struct r r;
/* { dg-message "add 'private.r.'" .+1 } */
#pragma spar stream
    /* { dg-error "'r' is refilled by the source" .+2 } */
    /* { dg-message "'r' is written here" .+1 } */
    while (fread(&r, sizeof r, 1, stdin)) printf("%d", stage(&r));
}
