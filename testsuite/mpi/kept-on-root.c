/* A stage in another file that writes a global, or reads one that cannot travel, stays on rank 0 with a notice. */
/* { dg-spar-compare mpi } */
/* { dg-additional-sources "parts/root-only.c" } */
/* { dg-output {spar: [^\n]*milestone.*spar: [^\n]*opaque_offset} } */
#include "parts/common.h"

extern int milestone;
extern void *opaque_offset;
SPAR_STAGE int record(int x);
int shifted(int x);

SPAR_STAGE static int shift(int x) { return shifted(x); }

SPAR_STAGE static int triple(int x) {
    observe_remote();
    return 3 * x;
}

int main(void) {
    int offset = 40, sum = 0;
    opaque_offset = &offset;
#pragma spar stream shared(record)
    for (int i = 0; i < 50; i++) sum += record(i * 7 % 50);
#pragma spar stream
    for (int i = 0; i < 50; i++) sum += shift(i);
#pragma spar stream
    for (int i = 0; i < 50; i++) sum += triple(i);
    printf("%d %d\n", sum, milestone);
    opaque_offset = NULL;
}
