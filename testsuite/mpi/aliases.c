/* A stage reads all of an array through one pointer, and writes its own element through another. */
/* { dg-spar-compare mpi threads } */
#include "parts/common.h"

enum { BODIES = 50 };

struct body {
    long position, force;
};

SPAR_STAGE static void attract(int count, const struct body all[count], long *force, int own) {
    observe_remote();
    for (int k = 0; k < count; k++) *force += all[k].position - all[own].position;
}

/* The compiler takes two parameters to be different memory. */
SPAR_STAGE static void pull(const long *position, int count, const struct body all[count], long *force) {
    observe_remote();
    *force = *position * all[count - 1].position;
}

static void pull_all(const struct body *from, struct body *to) {
#pragma spar stream
    for (int i = 0; i < BODIES; i++) pull(&from[i].position, BODIES, from, &to[i].force);
}

static void print_forces(const struct body *bodies) {
    unsigned long digest = 0;
    for (int i = 0; i < BODIES; i++) digest = mix(digest, bodies[i].force);
    printf("%lx\n", digest);
}

int main(void) {
    struct body *bodies = calloc(BODIES, sizeof *bodies), *copy = calloc(BODIES, sizeof *copy);
    for (int i = 0; i < BODIES; i++) copy[i].position = bodies[i].position = i * i % 17;
#pragma spar stream
    for (int i = 0; i < BODIES; i++) attract(BODIES, copy, &bodies[i].force, i);
    print_forces(bodies);
    pull_all(bodies, bodies);
    print_forces(bodies);
    free(bodies), free(copy);
}
