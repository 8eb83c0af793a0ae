/* Function pointers and strings travel.  A stage whose data cannot travel stays on rank 0, and says why. */
/* { dg-spar-compare mpi } */
#include "observe.h"
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int twice(int n) { return 2 * n; }

static int square(int n) { return n * n; }

struct job {
    int (*apply)(int);
    const char *name;
};

SPAR_STAGE static int run(struct job job, int (*after)(int), int n) {
    observe_remote();
    return after(job.apply(n)) + strlen(job.name);
}

struct opaque {
    void *state; /* { dg-warning "'state' points to memory of no known type or length" } */
};

SPAR_STAGE static int peek(const struct opaque *box, int n) {
    observe_expect(observe_rank() == 0, "the stage stays on rank 0");
    return ((const int *)box->state)[n % 4];
}

int main(void) {
    const struct job jobs[] = {{twice, "twice"}, {square, "the square"}, {abs, "abs"}};
#pragma spar stream
    for (int i = 0; i < 60; i++) printf("%d\n", run(jobs[i % 3], i % 2 ? twice : square, i - 9));

    int values[] = {3, 1, 4, 1};
    struct opaque box = {values};
#pragma spar stream
    for (int i = 0; i < 20; i++) printf("%d\n", peek(&box, i));
}
