#include "loop/slices.h"

#include <string.h>

#include "core/settings.h"
#include "core/sizes.h"
#include "loop/last-errno.h"
#include "loop/on-pool.h"
#include "loop/placement.h"

enum {
    SLICE_NANOSECONDS = 20000000,
    FIRST_SLICE = 16,   /* as a fraction of a run whose time is not known */
    SHORTEST_SHARE = 32 /* of a slice, in iterations for each worker: a tiled form loses by fewer */
};

/* The bits of a sum must not depend on a clock, and a kernel takes a late start in 32 bits.  */
static bool can_be_sliced(const struct spar_loop *loop, uint64_t count) {
    return !loop->result_count && !loop->updates && !loop->is_distributed && !has_inexact_reductions(loop) &&
           !is_errno_watched(loop) && count <= UINT32_MAX;
}

uint64_t end_of_slice(const struct spar_loop *loop, const void *context, uint64_t first) {
    const uint64_t *count = context;
    uint64_t shortest = (uint64_t)SHORTEST_SHARE * default_workers() / (count[1] * count[2]) + 1;
    if (count[0] - first < 2 * shortest || !awaits_device() || !can_be_sliced(loop, count[0]))
        return count[0];
    double time = expected_on_pool(loop, context);
    if (time > 0 && time < 2 * SLICE_NANOSECONDS)
        return count[0];
    uint64_t length = time > 0 ? (uint64_t)((double)count[0] * SLICE_NANOSECONDS / time) : count[0] / FIRST_SLICE;
    return smaller(first + larger(length, shortest), count[0]);
}

struct slice {
    struct span_runner runner;
    const struct spar_loop *loop;
    spar_runner *run;
    uint64_t first;
};

static void run_moved_box(void *context, const uint64_t *begin, const uint64_t *end, void *data) {
    const struct slice *slice = data;
    uint64_t from[SPAR_LOOP_DIMENSIONS], to[SPAR_LOOP_DIMENSIONS];
    memcpy(from, begin, slice->loop->dimensions * sizeof *from);
    memcpy(to, end, slice->loop->dimensions * sizeof *to);
    from[0] += slice->first;
    to[0] += slice->first;
    slice->run(context, from, to, NULL);
}

static void run_span_of_slice(struct span_runner *runner, unsigned worker, void *context, uint64_t first, uint64_t end,
                              void *record) {
    (void)worker;
    (void)record;
    run_boxes(run_moved_box, ((struct slice *)runner)->loop, context, first, end, runner);
}

/* The pool sees a loop that is as long as the slice.  */
void run_slice(const struct spar_loop *loop, void *context, uint64_t first, uint64_t end) {
    uint64_t *count = context, whole = count[0];
    const struct spar_form *form = form_for(loop, context, whole * count[1] * count[2]).form;
    struct slice slice = {
        .runner = {.run = run_span_of_slice}, .loop = loop, .run = form ? form->run : loop->run, .first = first};
    count[0] = end - first;
    run_job(&slice.runner, form, loop, context, count[0] * count[1] * count[2], default_workers());
    count[0] = whole;
}
