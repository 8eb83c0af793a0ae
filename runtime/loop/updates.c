#include "loop/updates.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "core/wait.h"
#include "loop/callee-updates.h"
#include "loop/deferral.h"
#include "loop/device.h"
#include "loop/inspection.h"
#include "loop/on-pool.h"
#include "loop/rows.h"
#include "memory/remote.h"
#include "loop/trials.h"
#include "loop/ordered-sums.h"

/* The bits of a loop's state.  */
enum { HAS_EXPLAINED = 1, HAS_SHARED_PLACES = 2, HAS_PASSED = 4 };

/* Returns whether it was set before.  */
static bool set_state(const struct spar_updates *updates, uintptr_t bit) {
    return __atomic_fetch_or((uintptr_t *)updates->state, bit, __ATOMIC_RELAXED) & bit;
}

static bool has_state(const struct spar_updates *updates, uintptr_t bit) {
    return __atomic_load_n((uintptr_t *)updates->state, __ATOMIC_RELAXED) & bit;
}

/* Lists what the inspector reads, other than the arguments themselves.  */
static bool list_inputs(const struct launch *launch, range_list *inputs) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    uint64_t wanted = launch->loop->updates->inputs;
    for (int64_t i = 0; i < kernel->argument_count && i < 64; i++)
        if ((wanted >> i & 1) && bytes_in(use_reach(&launch->arguments[i].use)))
            LIST_APPEND(inputs, use_reach(&launch->arguments[i].use));
    const struct found_rows *found = kernel->rows_count ? find_rows(own_table, launch) : NULL;
    for (size_t i = 0; found && i < found->count; i++)
        if (found->rows[i].described->argument < 64 && (wanted >> found->rows[i].described->argument & 1))
            LIST_APPEND(inputs, found->rows[i].range);
    ranges_sort(inputs, 0);
    return !found || !found->trouble;
}

/* The arrays that the loop computes with stay on the device, and a verdict holds until an input is written.  */
static enum inspection_verdict inspect_launch(const struct launch *launch, uint64_t iterations) {
    const struct spar_loop *loop = launch->loop;
    int64_t count = loop->kernel->argument_count;
    uint64_t key[count + SPAR_LOOP_DIMENSIONS];
    for (int64_t i = 0; i < count; i++)
        key[i] = loop->kernel->arguments[i].source < SPAR_FROM_RESULTS ? launch->arguments[i].value : 0;
    memcpy(key + count, launch->count, sizeof(uint64_t[SPAR_LOOP_DIMENSIONS]));
    bool has_memos = table_is_in_use(own_table) && !own_remote_copies && !loop->is_distributed;
    if (has_memos && find_memo(&own_table->memos, loop->updates, key, sizeof key))
        return PLACES_APART;
    range_list inputs = {0};
    bool is_listed = (has_memos || !loop->kernel->rows_count) && list_inputs(launch, &inputs);
    if (!is_listed)
        spar_host_access_all(SPAR_HOST_READS);
    LIST_EACH (range, &inputs)
        spar_host_access(range->begin, bytes_in(*range), SPAR_HOST_READS);
    for (const struct launch_argument *each = launch->arguments; each < launch->arguments + count; each++)
        spar_host_access(each->fetched.begin, bytes_in(each->fetched), SPAR_HOST_READS);
    enum inspection_verdict verdict = inspect_places(loop, launch->context, iterations);
    if (has_memos && is_listed && verdict == PLACES_APART && table_is_in_use(own_table))
        add_memo(&own_table->memos, loop->updates, key, sizeof key)->inputs = inputs;
    else
        free(inputs.items);
    return verdict;
}

enum inspection_verdict inspect_run(const struct spar_loop *loop, void *context, uint64_t iterations) {
    bool has_ranges = has_data_elsewhere() && loop->kernel && loop->updates->inputs != UINT64_MAX;
    struct launch_argument arguments[has_ranges ? loop->kernel->argument_count + 1 : 1];
    struct launch launch = {.loop = loop, .context = context, .arguments = arguments};
    has_ranges = has_ranges && !launch_prepare(&launch, iterations);
    if (!has_ranges)
        spar_host_access_all(SPAR_HOST_READS);
    enum inspection_verdict verdict =
        has_ranges ? inspect_launch(&launch, iterations) : inspect_places(loop, context, iterations);
    launch_release(&launch);
    return verdict;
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
    /* OpenMP's pragma says that there is no race, so one inspection that finds none is enough.  */
    bool is_trusted = loop->openmp && flags & SPAR_NEEDS_ORDER && !checks_loops();
    if (is_trusted && has_state(loop->updates, HAS_PASSED))
        return RUNS_ANYWHERE;
    /* Places that have met once will meet again, and logging costs less than an inspection.  */
    bool logs = can_log_sums(loop);
    if (logs &&
        (has_state(loop->updates, HAS_SHARED_PLACES) || (is_for_pool && is_faster_in_order(loop->updates, iterations))))
        return RUNS_WITH_LOGS;
    if (is_for_pool && !checks_loops() && (default_workers() == 1 || is_faster_in_order(loop->updates, iterations)))
        return RUNS_IN_ORDER;
    if (!(flags & SPAR_NEEDS_ORDER) && !loop->is_distributed && !(has_device && (flags & SPAR_HAS_LAST_STORES)))
        return RUNS_ANYWHERE;
    int64_t start = now_nanoseconds();
    enum inspection_verdict verdict = inspect_run(loop, context, iterations);
    if (is_trusted && verdict != PLACES_SHARED) {
        set_state(loop->updates, HAS_PASSED);
        return RUNS_ANYWHERE;
    }
    if (verdict == PLACES_APART && is_for_pool)
        begin_trial(loop->updates, iterations, now_nanoseconds() - start);
    if (verdict == PLACES_APART)
        return RUNS_ANYWHERE;
    if (logs) {
        set_state(loop->updates, HAS_SHARED_PLACES);
        return RUNS_WITH_LOGS;
    }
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
