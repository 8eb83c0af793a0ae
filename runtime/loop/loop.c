/* The entry points of marked loops: each offers its loops to the device, and otherwise runs them on the pool.  */
#include "loop/loop.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "core/stale.h"
#include "core/wait.h"
#include "loop/check.h"
#include "loop/checked-run.h"
#include "loop/copies.h"
#include "loop/dependences.h"
#include "loop/device-module.h"
#include "loop/fusion.h"
#include "loop/last-errno.h"
#include "loop/on-pool.h"
#include "loop/placement.h"
#include "loop/slices.h"
#include "loop/tally.h"
#include "loop/updates.h"
#include "memory/remote.h"
#include "summaries/loaded.h"
#include "loop/callees.h"
#include "loop/trials.h"
#include "loop/fused-on-pool.h"
#include "loop/ordered-sums.h"
#include "loop/as-stream.h"

static const struct loop_distributor *distributor;

void register_loop_distributor(const struct loop_distributor *table) {
    distributor = table;
}

static uint64_t count_iterations(const struct spar_loop *loop, const uint64_t *count) {
    uint64_t iterations = 1;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        if (__builtin_mul_overflow(iterations, count[d], &iterations))
            fatal("%s:%ld: the loop has 2^64 iterations or more", loop->file, (long)loop->line);
    if (iterations > 0)
        check_copy_sizes(loop, count);
    return iterations;
}

/* The device is there, but the values of this run's arguments rule it out.  */
static void explain_trouble(const struct spar_loop *loop, const char *reason) {
    static atomic_flag explained = ATOMIC_FLAG_INIT;
    if (*reason && !atomic_flag_test_and_set(&explained))
        notice("%s:%ld: the loop runs on the host, because %s", loop->file, (long)loop->line, reason);
}

static void explain_fault(const struct spar_loop *loop, const struct spar_fault *fault) {
    static atomic_flag explained = ATOMIC_FLAG_INIT;
    if (device_is_named() && !fault->is_lack_of_code)
        fatal("%s:%ld: the loop cannot run on the device that SPAR_DEVICE names: %s; with auto it runs on the host",
              loop->file, (long)loop->line, fault->text);
    if (!atomic_flag_test_and_set(&explained))
        notice("%s:%ld: the loop runs on the host: %s", loop->file, (long)loop->line, fault->text);
}

/* The iterations from `first` on, of level 0.  */
struct rest {
    uint64_t first;
    bool is_sliced;
};

static bool run_unchecked(const struct spar_loop *loop, void *context, uint64_t iterations, struct rest rest,
                          const char **trouble, struct spar_fault *fault) {
    struct launch_argument arguments[loop->kernel->argument_count + 1];
    struct launch launch = {
        .loop = loop, .context = context, .first = rest.first, .is_sliced = rest.is_sliced, .arguments = arguments};
    struct kernel_run run = {.kernel = loop->kernel,
                             .launches = &launch,
                             .launch_count = 1,
                             .trouble = device_prepare_launch(&launch, iterations)};
    bool ran = !run.trouble && device_run(&run, fault);
    *trouble = run.trouble;
    launch_release(&launch);
    return ran;
}

static bool run_on_device(const struct spar_loop *loop, void *context, uint64_t iterations, struct rest rest) {
    if (!loop->kernel || !loop->kernel->source || !device_available(loop->kernel) || errno_needs_host(loop))
        return false;
    const char *trouble;
    struct spar_fault fault;
    fault.is_lack_of_code = false;
    if (checks_loops() ? run_and_check(loop, context, iterations, &trouble, &fault)
                       : run_unchecked(loop, context, iterations, rest, &trouble, &fault))
        return true;
    if (trouble)
        explain_trouble(loop, trouble);
    else
        explain_fault(loop, &fault);
    return false;
}

static void run_on_host(const struct spar_loop *loop, void *context, uint64_t iterations) {
    spar_host_access_all(SPAR_HOST_WRITES);
    if (!checks_loops() || !run_and_seek_clash(loop, context, iterations))
        (loop->updates ? run_updates_on_pool : run_on_pool)(loop, context, iterations);
}

static bool is_placed_by_timing(const struct spar_loop *loop) {
    return loop->kernel && loop->kernel->source && places_by_timing();
}

/* Returns whether the device has ended the run.  */
static bool run_where_faster(const struct spar_loop *loop, void *context, uint64_t iterations) {
    if (chosen_place() == ON_THE_POOL && !wants_pool_time(loop)) {
        run_on_host(loop, context, iterations);
        return false;
    }
    uint64_t count = *(const uint64_t *)context;
    for (uint64_t first = 0, end; first < count; first = end) {
        if (first)
            choose_place();
        end = end_of_slice(loop, context, first);
        int64_t start = now_nanoseconds();
        if (run_on_device(loop, context, iterations, (struct rest){.first = first, .is_sliced = end - first < count})) {
            note_device_run(loop, context, (double)(count - first) / (double)count, start);
            return true;
        }
        spar_host_access_all(SPAR_HOST_WRITES);
        start = now_nanoseconds();
        if (end - first == count)
            run_on_host(loop, context, iterations);
        else
            run_slice(loop, context, first, end);
        note_pool_time(loop, context, (double)(end - first) / (double)count, now_nanoseconds() - start);
    }
    return false;
}

void run_loop_here(const struct spar_loop *loop, void *context) {
    uint64_t iterations = count_iterations(loop, context);
    checks_loops(); /* this reads the settings, wherever the loop then runs */
    if (iterations == 0)
        return;
    int64_t start = is_observed ? now_nanoseconds() : 0;
    bool is_on_device;
    if (is_placed_by_timing(loop))
        is_on_device = run_where_faster(loop, context, iterations);
    else if (!(is_on_device = run_on_device(loop, context, iterations, (struct rest){0})))
        run_on_host(loop, context, iterations);
    if (is_observed)
        tally_loop(loop, iterations, start, is_on_device);
}

struct share_outcome run_share_here(const struct spar_loop *loop, void *context, const struct blocks *blocks) {
    if (is_placed_by_timing(loop))
        choose_place();
    struct share_outcome outcome = {.block_count = blocks->end - blocks->first};
    int64_t start = is_observed ? now_nanoseconds() : 0;
    if (outcome.block_count) {
        spar_host_access_all(SPAR_HOST_WRITES);
        outcome.blocks = run_blocks_apart(loop, context, blocks);
        if (is_observed)
            tally_loop(loop, count_iterations(loop, context), start, false);
    } else {
        run_loop_here(loop, context);
    }
    outcome.error = take_loop_errno(ERRNO_NOT_SET);
    return outcome;
}

static void run_on_caller(const struct spar_loop *loop, void *context) {
    uint64_t iterations = count_iterations(loop, context);
    spar_host_access_all(SPAR_HOST_WRITES);
    if (iterations > 0)
        run_on_workers(loop, context, iterations, 1);
}

/* Returns whether the loop had to run in order, or on the pool, and has done so.  */
static bool is_held_back_by_updates(const struct spar_loop *loop, void *context) {
    uint64_t iterations = count_iterations(loop, context);
    enum update_route route = route_updates(loop, context, iterations);
    if (route == RUNS_IN_ORDER)
        run_on_caller(loop, context);
    if (route == RUNS_ON_POOL || route == RUNS_WITH_LOGS) {
        spar_host_access_all(SPAR_HOST_WRITES);
        (route == RUNS_ON_POOL ? run_updates_on_pool : run_logging_sums)(loop, context, iterations);
    }
    return route != RUNS_ANYWHERE;
}

static void run_anywhere(const struct spar_loop *loop, void *context) {
    if (loop->updates && is_held_back_by_updates(loop, context))
        return;
    bool concerns_ranks = loop->is_distributed || own_remote_copies;
    if (!concerns_ranks || (count_iterations(loop, context) > 0 && !distributor->run(loop, context)))
        run_loop_here(loop, context);
}

static void run_with_callees(const struct spar_loop *loop, void *context) {
    int64_t start = now_nanoseconds();
    run_anywhere(loop, context);
    end_trial(loop->footprints, now_nanoseconds() - start);
}

static void start_loop(const struct spar_loop *loop, void *context, bool has_place) {
    int saved_errno = errno;
    if (!has_place && is_placed_by_timing(loop))
        choose_place();
    tally_place(loop);
    struct steps steps = {.count = 0};
    if (must_run_in_order(loop->assumptions) || may_throw_to_handler(loop) ||
        (loop->footprints && !callees_stay_apart(loop, context, count_iterations(loop, context))) ||
        !has_independent_iterations(loop, context, &steps))
        steps.count ? run_in_steps(loop, context, &steps) : run_on_caller(loop, context);
    else if (loop->footprints)
        run_with_callees(loop, context);
    else
        run_anywhere(loop, context);
    errno = take_loop_errno(saved_errno);
}

int spar_loop_start(const struct spar_loop *loop, void *context) {
    CHECK_VERSION(loop);
    start_loop(loop, context, false);
    return has_data_elsewhere();
}

void spar_loop_run(const struct spar_loop *loop, void *context) {
    if (spar_loop_start(loop, context))
        spar_host_access_all(SPAR_HOST_WRITES);
}

/* Whatever is wrong here, the loops then meet one by one, and report.  */
static bool run_fused_on_device(const struct spar_fusion *fusion, void *const *contexts) {
    size_t count = fusion->loop_count, argument_count = 0, prepared = 0;
    uint64_t iterations = 0;
    for (size_t n = 0; n < count; n++) {
        if (memcmp(contexts[n], contexts[0], sizeof(uint64_t[SPAR_LOOP_DIMENSIONS])) != 0 ||
            is_errno_watched(fusion->loops[n]))
            return false;
        iterations = count_iterations(fusion->loops[n], contexts[n]);
        argument_count += fusion->loops[n]->kernel->argument_count;
    }
    if (iterations == 0)
        return false;
    int64_t start = now_nanoseconds();
    struct launch launches[count];
    struct launch_argument arguments[argument_count + 1], *next = arguments;
    bool good = true;
    for (; good && prepared < count; prepared++) {
        struct launch *launch = &launches[prepared];
        *launch = (struct launch){.loop = fusion->loops[prepared],
                                  .context = contexts[prepared],
                                  .arguments = next,
                                  .earlier = launches,
                                  .earlier_count = prepared};
        next += launch->loop->kernel->argument_count;
        good = !device_prepare_launch(launch, iterations) && may_follow_at_once(launch) &&
               has_independent_iterations(launch->loop, launch->context, NULL);
    }
    struct kernel_run run = {
        .kernel = fusion->kernel, .launches = launches, .launch_count = count, .first_equal = fusion->first_equal};
    struct spar_fault fault;
    good = good && device_run(&run, &fault);
    if (!good && run.trouble && places_by_timing())
        stay_on_pool();
    for (size_t n = 0; good && places_by_timing() && n < count; n++)
        note_device_run(fusion->loops[n], contexts[n], 1, n ? now_nanoseconds() - 1 : start);
    while (prepared > 0)
        launch_release(&launches[--prepared]);
    for (size_t n = 0; good && is_observed && n < count; n++)
        tally_loop(fusion->loops[n], iterations, n == 0 ? start : now_nanoseconds(), true);
    return good;
}

int spar_fusion_start(const struct spar_fusion *fusion, void *const *contexts) {
    CHECK_VERSION(fusion->loops[0]);
    int saved_errno = errno;
    bool may_fuse = !fusion->loops[0]->is_distributed && !own_remote_copies && !checks_loops();
    bool is_timed = is_placed_by_timing(fusion->loops[0]);
    if (is_timed)
        choose_place();
    bool has_device = may_fuse && fusion->kernel->source && device_available(fusion->kernel);
    bool has_run = has_device && run_fused_on_device(fusion, contexts);
    has_device &= !is_timed || chosen_place() != ON_THE_POOL;
    errno = saved_errno;
    for (int64_t n = 0; !has_run && n < fusion->loop_count;) {
        bool tries_pool = may_fuse && !has_device && n + 1 < fusion->loop_count && !has_data_elsewhere();
        uint64_t iterations = tries_pool ? count_iterations(fusion->loops[n], contexts[n]) : 0;
        saved_errno = errno;
        int64_t start = is_timed && iterations > 1 && wants_pool_time(fusion->loops[n]) ? now_nanoseconds() : 0;
        int64_t fused = iterations > 1 ? run_fused_on_pool(fusion, contexts, n, iterations) : 0;
        int64_t time = start && fused ? (now_nanoseconds() - start) / fused : 0;
        for (int64_t k = n; start && k < n + fused; k++)
            note_pool_time(fusion->loops[k], contexts[k], 1, time);
        errno = saved_errno;
        if (!fused)
            start_loop(fusion->loops[n], contexts[n], true);
        n += fused ? fused : 1;
    }
    return has_data_elsewhere();
}
