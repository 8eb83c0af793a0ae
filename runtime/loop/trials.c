#include "loop/trials.h"

#include <spar/abi.h>

#include "core/settings.h"
#include "core/thread-blocks.h"

enum { REMEMBERED_LOOPS = 31, LOSSES_IN_A_ROW = 3, RUNS_BETWEEN_TRIALS = 32 };

struct trial {
    const void *key;
    uint64_t iterations;
    int64_t inspection_nanoseconds;
    unsigned losses;
    unsigned runs_in_order; /* that are left before the next trial */
};

static struct trial *trial_of(const void *key) {
    static _Thread_local void *block;
    struct trial *trials = thread_block(&block, REMEMBERED_LOOPS * sizeof *trials, NULL);
    return &trials[(uintptr_t)key / sizeof(struct spar_footprints) % REMEMBERED_LOOPS];
}

bool is_faster_in_order(const void *key, uint64_t iterations) {
    struct trial *trial = trial_of(key);
    if (trial->key != key || iterations > 2 * trial->iterations || trial->runs_in_order == 0)
        return false;
    trial->runs_in_order--;
    return true;
}

void begin_trial(const void *key, uint64_t iterations, int64_t inspection_nanoseconds) {
    struct trial *trial = trial_of(key);
    *trial = (struct trial){.key = key,
                            .iterations = iterations,
                            .inspection_nanoseconds = inspection_nanoseconds,
                            .losses = trial->key == key ? trial->losses : 0};
}

void end_trial(const void *key, int64_t run_nanoseconds) {
    struct trial *trial = trial_of(key);
    if (trial->key != key || !trial->inspection_nanoseconds)
        return;
    bool has_lost = trial->inspection_nanoseconds > run_nanoseconds * (default_workers() - 1);
    trial->losses = has_lost ? trial->losses + 1 : 0;
    trial->runs_in_order = trial->losses >= LOSSES_IN_A_ROW ? RUNS_BETWEEN_TRIALS : 0;
    trial->inspection_nanoseconds = 0;
}
