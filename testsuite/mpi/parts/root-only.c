#include "common.h"

int milestone;
void *opaque_offset;

/* Only one item stores, so threads do not race. */
SPAR_STAGE int record(int x) {
    observe_expect(observe_rank() == 0, "a stage that writes a global stays on rank 0");
    if (x == 30) milestone = x;
    return x;
}

/* Were this the stage itself, its own file would refuse it. */
int shifted(int x) {
    observe_expect(observe_rank() == 0, "a stage that reads an opaque global stays on rank 0");
    return x + *(int *)opaque_offset;
}
