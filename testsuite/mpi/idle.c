/* No rank spins: between streams, while the source blocks, or while a stage does. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -fspar-backend=mpi" } */
/* { dg-require unsanitized } */
#include "parts/common.h"

enum { RANKS = 3, PAUSE = 700000 };

struct reading {
    int rank;
    double seconds;
};

SPAR_STAGE static struct reading read_meter(int microseconds) {
    observe_remote();
    observe_sleep(microseconds);
    return (struct reading){observe_rank(), observe_cpu_seconds()};
}

/* Returns each rank's CPU time so far. */
static void run(double used[RANKS], int source_pause, int stage_pause) {
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        if (i == 1) observe_sleep(source_pause);
        struct reading reading = read_meter(i == 1 ? stage_pause : 2000);
        if (reading.seconds > used[reading.rank]) used[reading.rank] = reading.seconds;
    }
    used[0] = observe_cpu_seconds();
}

int main(void) {
    static const char *const CLAIMS[] = {"ranks sleep between streams", "ranks sleep while the source blocks",
                                         "ranks sleep while a stage blocks"};
    double used[RANKS] = {0}, before[RANKS];
    run(used, 0, 0);
    for (int where = 0; where < 3; where++) {
        memcpy(before, used, sizeof used);
        if (where == 0) observe_sleep(PAUSE);
        run(used, where == 1 ? PAUSE : 0, where == 2 ? PAUSE : 0);
        for (int rank = 0; rank < observe_rank_count(); rank++) {
            printf("rank %d used %.3f s\n", rank, used[rank] - before[rank]), fflush(stdout);
            observe_expect(used[rank] - before[rank] < 0.3 * PAUSE / 1e6, CLAIMS[where]);
        }
    }
}
