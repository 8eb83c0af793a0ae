#include "loop/updates.h"

#include "core/fatal.h"
#include "core/settings.h"
#include "core/wait.h"
#include "loop/callee-updates.h"
#include "loop/deferral.h"
#include "loop/device.h"
#include "loop/inspection.h"
#include "loop/on-pool.h"
#include "memory/remote.h"
#include "loop/trials.h"

/* The bits of a loop's state.  */
enum { HAS_EXPLAINED = 1, HAS_SHARED_PLACES = 2 };

/* Returns whether it was set before.  */
static bool set_state(const struct spar_updates *updates, uintptr_t bit) {
    return __atomic_fetch_or((uintptr_t *)updates->state, bit, __ATOMIC_RELAXED) & bit;
}

static bool has_state(const struct spar_updates *updates, uintptr_t bit) {
    return __atomic_load_n((uintptr_t *)updates->state, __ATOMIC_RELAXED) & bit;
}

/* The arrays that the loop computes with stay on the device.  Returns false if the ranges are not known.  */
static bool fetch_inputs(const struct spar_loop *loop, void *context, uint64_t iterations) {
    const struct spar_kernel *kernel = loop->kernel;
    if (!kernel || loop->updates->inputs == UINT64_MAX)
        return false;
    struct launch_argument arguments[kernel->argument_count + 1];
    struct launch launch = {.loop = loop, .context = context, .arguments = arguments};
    bool is_known = !launch_prepare(&launch, iterations);
    for (int64_t i = 0; is_known && i < kernel->argument_count; i++) {
        struct byte_range reach = use_reach(&arguments[i].use);
        if (i < 64 && (loop->updates->inputs >> i & 1))
            spar_host_access(reach.begin, bytes_in(reach), SPAR_HOST_READS);
        spar_host_access(arguments[i].fetched.begin, bytes_in(arguments[i].fetched), SPAR_HOST_READS);
    }
    launch_release(&launch);
    return is_known;
}

enum inspection_verdict inspect_run(const struct spar_loop *loop, void *context, uint64_t iterations) {
    if (has_data_elsewhere() && !fetch_inputs(loop, context, iterations))
        spar_host_access_all(SPAR_HOST_READS);
    return inspect_places(loop, context, iterations);
}

static void explain(const struct spar_loop *loop, const char *where, enum inspection_verdict verdict) {
    const struct spar_updates *updates = loop->updates;
    if (set_state(updates, HAS_EXPLAINED))
        return;
    if (verdict == PLACES_SHARED)
        notice("%s:%ld: the loop runs %s, because two iterations use one element of '%s', which %s:%ld writes; if "
               "their order does not matter, use reduce",
               loop->file, (long)loop->line, where, updates->name, updates->file, (long)updates->line);
    else
        notice("%s:%ld: the loop runs %s, because it cannot be known beforehand which elements of '%s' %s:%ld writes; "
               "give each iteration a row of an array, or a copy that it works on",
               loop->file, (long)loop->line, where, updates->name, updates->file, (long)updates->line);
}

enum update_route route_updates(const struct spar_loop *loop, void *context, uint64_t iterations) {
    int64_t flags = loop->updates->flags;
    if (iterations <= 1 || (flags & SPAR_IS_FOR_DOUBTS))
        return RUNS_ANYWHERE;
    if (loop->updates->is_only_for_callees && !some_callee_updates(loop->updates))
        return RUNS_ANYWHERE;
    bool has_device = loop->kernel && loop->kernel->source && device_available(loop->kernel);
    bool is_for_pool = !has_device && !loop->is_distributed;
    if (is_for_pool && !checks_loops() && (default_workers() == 1 || is_faster_in_order(loop->updates, iterations)))
        return RUNS_IN_ORDER;
    if (!(flags & SPAR_NEEDS_ORDER) && !loop->is_distributed && !(has_device && (flags & SPAR_HAS_LAST_STORES)))
        return RUNS_ANYWHERE;
    int64_t start = now_nanoseconds();
    enum inspection_verdict verdict = inspect_run(loop, context, iterations);
    if (verdict == PLACES_APART && is_for_pool)
        begin_trial(loop->updates, iterations, now_nanoseconds() - start);
    if (verdict == PLACES_APART)
        return RUNS_ANYWHERE;
    explain(loop, flags & SPAR_NEEDS_ORDER ? "in order" : "on this process's threads", verdict);
    return flags & SPAR_NEEDS_ORDER ? RUNS_IN_ORDER : RUNS_ON_POOL;
}

/* `row[j] += x` in an inner loop is much faster as it stands, if no two iterations have one row.  */
static bool is_shown_apart(const struct spar_loop *loop, void *context, uint64_t iterations) {
    const struct spar_updates *updates = loop->updates;
    if (updates->flags != SPAR_HAS_SWEEPS || has_state(updates, HAS_SHARED_PLACES))
        return false;
    if (inspect_places(loop, context, iterations) == PLACES_APART)
        return true;
    set_state(updates, HAS_SHARED_PLACES);
    return false;
}

void run_updates_on_pool(const struct spar_loop *loop, void *context, uint64_t iterations) {
    int64_t start = now_nanoseconds();
    if (!loop->updates->defer || iterations == 1 || is_shown_apart(loop, context, iterations))
        run_on_pool(loop, context, iterations);
    else
        run_deferring(loop, context, iterations);
    end_trial(loop->updates, now_nanoseconds() - start);
}
