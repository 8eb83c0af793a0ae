#include "stream/copies.h"

#include <string.h>
#include <sys/mman.h>

#include "core/trace.h"
#include "stream/layout.h"

/* After a shorter run the copies cannot have grown enough to be worth waking threads for. */
enum { LONG_RUN_NANOSECONDS = 2000000 };

/* With operators alone, one thread merges less than this before others could help. */
enum { LARGE_COPIES_BYTES = 512 << 10 };

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Any two sets of copies that nobody is working on become one. */
struct merging {
    struct job job;
    const struct run *run;
    light_lock lock; /* guards the rest */
    void **ready;
    unsigned count;
    bool has_exit;
    struct exit_call exit;
};

struct pair {
    const struct run *run;
    void *into, *from;
};

static int64_t start_timing(void) {
    return is_observed ? now_nanoseconds() : 0;
}

static int64_t end_timing(const char *name, int64_t start) {
    if (!is_observed)
        return 0;
    int64_t now = now_nanoseconds();
    trace_add((struct trace_event){.category = "copies",
                                   .name = name,
                                   .start = start,
                                   .end = now,
                                   .unit = "calls",
                                   .amount = 1,
                                   .is_on_device = false});
    return now - start;
}

/* Large copies are mapped afresh for each run, and every page of them is written. */
static void ask_for_huge_pages(const struct run *run) {
    size_t skipped = -(uintptr_t)run->copies % HUGE_PAGE_BYTES,
           bytes = run->limits.worker_slots * run->copies_stride - skipped;
    madvise(run->copies + skipped, bytes - bytes % HUGE_PAGE_BYTES, MADV_HUGEPAGE); /* only a hint */
}

void copies_set_up(struct run *run) {
    const struct spar_stream *stream = run->stream;
    size_t flags = stream->copies_flags;
    unsigned count = !(flags & SPAR_SETS_UP_ON_WORKERS) ? run->limits.worker_slots
                     : flags & SPAR_SOURCE_NEEDS_COPIES ? 1
                                                        : 0;
    int64_t start = start_timing();
    if (run->copies_stride >= HUGE_PAGE_BYTES)
        ask_for_huge_pages(run);
    memset(run->copies, 0, count * run->copies_stride);
    for (unsigned i = 0; i < count && stream->set_up; i++)
        stream->set_up(run->context, copies_of_worker(run, i));
    if (count && stream->set_up)
        run->copies_nanoseconds = end_timing("set-up", start);
    run->has_lazy_copies = flags & SPAR_SETS_UP_ON_WORKERS;
    callers_slot(run)->lacks_copies = count == 0;
}

static int call_set_up(void *run, struct spar_cursor *cursor) {
    const struct run *own = run;
    own->stream->set_up(own->context, cursor->copies);
    return SPAR_DONE;
}

int copies_set_up_worker(const struct run *run, struct call *worker) {
    int outcome = SPAR_DONE;
    int64_t start = now_nanoseconds();
    memset(worker->cursor.copies, 0, run->copies_stride);
    if (run->stream->set_up) {
        outcome = call_catching_exit(call_set_up, (void *)run, &worker->cursor, &worker->exit);
        end_timing("set-up", start);
    }
    worker->set_up_nanoseconds = now_nanoseconds() - start;
    worker->lacks_copies = outcome != SPAR_DONE;
    return outcome;
}

static int call_combine(void *argument, struct spar_cursor *unused) {
    (void)unused;
    const struct pair *pair = argument;
    int64_t start = start_timing();
    pair->run->stream->combine(pair->run->context, pair->into, pair->from);
    end_timing("merge", start);
    return SPAR_DONE;
}

static void merge_pairs(struct job *job) {
    struct merging *merging = (struct merging *)job;
    lock_acquire(&merging->lock);
    while (merging->count >= 2 && !merging->has_exit) {
        struct pair pair = {.run = merging->run,
                            .into = merging->ready[merging->count - 2],
                            .from = merging->ready[merging->count - 1]};
        struct exit_call exit;
        merging->count -= 2;
        lock_release(&merging->lock);
        bool exits = call_catching_exit(call_combine, &pair, NULL, &exit) == CALLED_EXIT;
        lock_acquire(&merging->lock);
        merging->ready[merging->count++] = pair.into;
        if (exits && merging->has_exit)
            exit_cancel(&exit);
        if (exits && !merging->has_exit) {
            merging->exit = exit;
            merging->has_exit = true;
        }
    }
    lock_release(&merging->lock);
}

/* Leaves one set, the first in `ready`. */
static void merge_on_pool(const struct run *run, void **ready, unsigned count) {
    struct merging merging = {.run = run, .ready = ready, .count = count};
    pool_prepare(&merging.job, merge_pairs);
    pool_invite(&merging.job, MIN(count / 2, run->limits.threads) - 1);
    merge_pairs(&merging.job);
    pool_dismiss(&merging.job);
    if (merging.has_exit)
        exit_resume(merging.exit);
}

bool copies_may_overlap(const struct spar_stream *stream) {
    bool starts_apart = !stream->set_up || stream->copies_flags & SPAR_SETS_UP_ON_WORKERS;
    bool ends_apart = !stream->tear_down || stream->combine || stream->copies_flags & SPAR_COMBINES_BY_OPERATORS;
    return starts_apart && ends_apart;
}

static bool is_worth_merging_on_pool(const struct run *run, unsigned count) {
    const struct spar_stream *stream = run->stream;
    if (count <= 3 || !stream->combine || !run->has_helpers)
        return false;
    if (stream->copies_flags & SPAR_COMBINES_BY_OPERATORS)
        return count * run->copies_stride >= LARGE_COPIES_BYTES;
    return now_nanoseconds() - run->began > LONG_RUN_NANOSECONDS;
}

void copies_tear_down(struct run *run) {
    const struct spar_stream *stream = run->stream;
    void *ready[run->limits.worker_slots + 1];
    unsigned count = 0;
    int64_t start = start_timing();
    for (unsigned i = 0; i < run->limits.worker_slots; i++)
        if (!run->has_lazy_copies || (i < run->worker_slots_used && !run->worker_slots[i].lacks_copies))
            ready[count++] = copies_of_worker(run, i);
    if (run->turns.has_relief_slot && !relief_slot(run)->lacks_copies)
        ready[count++] = relief_slot(run)->cursor.copies;
    if (is_worth_merging_on_pool(run, count)) {
        merge_on_pool(run, ready, count);
        count = 1;
    }
    for (unsigned i = 0; i < count; i++)
        stream->tear_down(run->context, ready[i]);
    run->copies_nanoseconds += end_timing("tear-down", start);
}
