/* The iterations, in sequential order, are cut into one share for each worker.  A worker takes chunks from the front of
   its own share, and then from the others'.  An even loop thus keeps each thread on one stretch of memory, from one run
   to the next, while an uneven one, or one whose helpers are busy elsewhere, still ends together.  A loop
   that was brief last time is not worth that traffic: each takes its whole share, and only the caller takes another's.

   A loop with a reduction is first cut into fixed blocks, each with its own copies, and the workers share those out.
   The copies are merged in order, so the result does not depend on which worker took which.  */
#include "loop/on-pool.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/file-locks.h"
#include "core/pool.h"
#include "core/settings.h"
#include "core/wait.h"
#include "loop/copies.h"
#include "loop/results.h"
#include "loop/tally.h"

enum {
    MOST_SHARES = 128,   /* they lie on the caller's stack; further workers join a share */
    LARGEST_CHUNK = 16,  /* as a fraction of a share */
    SMALLEST_CHUNK = 64, /* likewise */
    BLOCKS_PER_WORKER = 8,
    SPARE_COPY_BYTES = 1 << 20, /* past this, a worker has one block */
    BRIEF_NANOSECONDS = 150000,
    LATE_NANOSECONDS = 10000, /* a helper that has not begun so long after the caller's share may be asleep */
    REMEMBERED_LOOPS = 16,
    VECTOR = 64 /* long chunks are multiples of this, so that vectorised loops need no scalar tail */
};

__extension__ typedef unsigned __int128 wide_count;

struct share {
    _Alignas(CACHE_LINE) _Atomic uint64_t next;
    uint64_t end;
};

struct loop_job {
    struct job job;
    _Alignas(CACHE_LINE) const struct spar_loop *loop;
    bool is_brief;
    void *model; /* the context, or a copy that stays as it is while results arrive */
    uint64_t iterations;
    uint64_t block_count;     /* 0 if the shares are of iterations */
    struct contexts contexts; /* for each block, or else for each worker, if there are copies */
    unsigned share_count;
    uint64_t share_length;
    light_lock results_lock; /* guards what the next two point to */
    void *results;           /* the context that takes them */
    uint64_t *kept_end;      /* by result: the end of the chunk that its value in the context came from */
    struct share shares[MOST_SHARES];
};

static _Thread_local struct brief_run {
    __typeof__(((struct spar_loop *)0)->run) run;
    uint64_t iterations;
} brief_runs[REMEMBERED_LOOPS];

/* Runs the iterations numbered from FIRST up to END, as a few boxes: part of a row, whole rows, whole planes.  */
static void run_span(const struct spar_loop *loop, void *context, uint64_t first, uint64_t end, void *record) {
    const uint64_t *count = context;
    while (first < end) {
        uint64_t from[SPAR_LOOP_DIMENSIONS] = {0}, to[SPAR_LOOP_DIMENSIONS], rest = first, unit = 1;
        int level = loop->dimensions - 1;
        for (int d = level; d > 0; d--) {
            from[d] = rest % count[d];
            rest /= count[d];
        }
        from[0] = rest;
        for (; level > 0 && from[level] == 0 && (end - first) / unit >= count[level]; level--) {
            to[level] = count[level];
            unit *= count[level];
        }
        uint64_t length = (end - first) / unit;
        if (length > count[level] - from[level])
            length = count[level] - from[level];
        to[level] = from[level] + length;
        for (int d = 0; d < level; d++)
            to[d] = from[d] + 1;
        loop->run(context, from, to, record);
        first += length * unit;
    }
}

static char *new_record(const struct spar_loop *loop) {
    if (loop->result_count == 0)
        return NULL;
    char *record = allocate_records(loop, 1);
    if (!record)
        fatal("out of memory for the loop at %s:%ld", loop->file, (long)loop->line);
    return record;
}

static void keep_chunk_results(struct loop_job *work, char *record, uint64_t end) {
    const struct spar_loop *loop = work->loop;
    lock_acquire(&work->results_lock);
    for (int64_t i = 0; i < loop->result_count; i++)
        if (end > work->kept_end[i] && keep_result(&loop->results[i], record, work->results))
            work->kept_end[i] = end;
    lock_release(&work->results_lock);
    memset(record, 0, loop->record_size);
}

static uint64_t chunk_length(uint64_t share_length, uint64_t left) {
    uint64_t length = left / 2;
    if (length > share_length / LARGEST_CHUNK)
        length = share_length / LARGEST_CHUNK;
    if (length <= share_length / SMALLEST_CHUNK)
        length = share_length / SMALLEST_CHUNK + 1;
    if (share_length >= LARGEST_CHUNK * VECTOR)
        length = (length + VECTOR - 1) / VECTOR * VECTOR;
    return length < left ? length : left;
}

static uint64_t block_start(const struct loop_job *work, uint64_t block) {
    return (uint64_t)((wide_count)work->iterations * block / work->block_count);
}

static void run_blocks(const struct loop_job *work, uint64_t first, uint64_t end, char *record) {
    for (uint64_t block = first; block < end; block++) {
        void *context = branch_context(work->loop, work->model, work->contexts, block);
        start_copies(work->loop, work->model, context);
        run_span(work->loop, context, block_start(work, block), block_start(work, block + 1), record);
    }
}

static void drain(struct loop_job *work, struct share *share, void *context, char *record) {
    uint64_t first = atomic_load_explicit(&share->next, memory_order_relaxed);
    while (first < share->end) {
        uint64_t end = work->is_brief ? share->end : first + chunk_length(work->share_length, share->end - first);
        if (!atomic_compare_exchange_weak(&share->next, &first, end))
            continue;
        if (work->block_count)
            run_blocks(work, first, end, record);
        else
            run_span(work->loop, context, first, end, record);
        if (record)
            keep_chunk_results(work, record, end);
        first = end;
    }
}

static void work_from(struct loop_job *work, unsigned gang_index, unsigned gang_size) {
    char *record = new_record(work->loop);
    void *context = work->model;
    if (work->contexts.memory && !work->block_count)
        context = branch_context(work->loop, work->model, work->contexts, gang_index);
    drain(work, &work->shares[gang_index % work->share_count], context, record);
    if (work->is_brief && gang_index == 0)
        for (int64_t start = now_nanoseconds(); work->job.helpers && keep_spinning(start, LATE_NANOSECONDS);) {}
    /* In a brief run only the caller steals, and only if a share has no helper or its helper is late.  */
    bool is_all_done = work->is_brief && (gang_index > 0 || (gang_size + 1 >= work->share_count && !work->job.helpers));
    for (unsigned i = 1; i < work->share_count && !is_all_done; i++)
        drain(work, &work->shares[(gang_index + i) % work->share_count], context, record);
    free(record);
}

static void help(struct job *job) {
    struct loop_job *work = (struct loop_job *)job;
    int64_t start = keeps_trace ? now_nanoseconds() : 0;
    work_from(work, pool_gang_index(), 0);
    if (keeps_trace)
        trace_share_of_loop(work->loop, start);
}

void run_in_order(const struct spar_loop *loop, void *context, uint64_t iterations) {
    char *record = new_record(loop);
    run_span(loop, context, 0, iterations, record);
    for (int64_t i = 0; i < loop->result_count; i++)
        keep_result(&loop->results[i], record, context);
    free(record);
}

static void cut_into_shares(struct loop_job *work, uint64_t iterations, unsigned workers) {
    work->share_count = workers < MOST_SHARES ? workers : MOST_SHARES;
    work->share_length = iterations / work->share_count;
    uint64_t longer = iterations % work->share_count, first = 0;
    for (unsigned i = 0; i < work->share_count; i++) {
        atomic_init(&work->shares[i].next, first);
        first = work->shares[i].end = first + work->share_length + (i < longer);
    }
}

/* One more context than the workers need is their model.  */
static void prepare_copies(struct loop_job *work, void *context, unsigned workers) {
    const struct spar_loop *loop = work->loop;
    if (has_reductions(loop)) {
        size_t each = workers == 1 ? 1 : SPARE_COPY_BYTES / (context_bytes(loop, context) * workers) + 1;
        work->block_count = workers * (each < BLOCKS_PER_WORKER ? each : BLOCKS_PER_WORKER);
        if (work->block_count > work->iterations)
            work->block_count = work->iterations;
    }
    size_t count = work->block_count ? work->block_count : workers;
    work->contexts = allocate_contexts(loop, context, count + 1);
    work->model = memcpy(work->contexts.memory + count * work->contexts.stride, context, loop->context_size);
}

void run_on_pool(const struct spar_loop *loop, void *context, uint64_t iterations) {
    run_on_workers(loop, context, iterations, default_workers());
}

void run_on_workers(const struct spar_loop *loop, void *context, uint64_t iterations, unsigned workers) {
    if (workers > iterations)
        workers = iterations;
    if (holds_file_lock(stderr)) /* a helper that printed would wait for ever */
        workers = 1;
    if (workers == 1 && loop->copy_count == 0) {
        run_in_order(loop, context, iterations);
        return;
    }
    uint64_t kept_end[loop->result_count + 1];
    memset(kept_end, 0, sizeof kept_end);
    struct loop_job work; /* no initializer: it would clear every unused share */
    memset(&work, 0, offsetof(struct loop_job, shares));
    work.loop = loop;
    work.model = work.results = context;
    work.iterations = iterations;
    work.kept_end = kept_end;
    if (loop->copy_count)
        prepare_copies(&work, context, workers);
    cut_into_shares(&work, work.block_count ? work.block_count : iterations, workers);
    pool_prepare(&work.job, help);
    struct brief_run *last = &brief_runs[(uintptr_t)loop->run / 16 % REMEMBERED_LOOPS];
    work.is_brief = last->run == loop->run && iterations <= 2 * last->iterations;
    int64_t start = now_nanoseconds();
    struct pool_thread *gang[workers];
    unsigned gang_size = pool_gather(&work.job, gang, workers - 1);
    work_from(&work, 0, gang_size);
    pool_disband(&work.job, gang, gang_size);
    *last = (struct brief_run){.run = now_nanoseconds() - start < BRIEF_NANOSECONDS ? loop->run : NULL,
                               .iterations = iterations};
    for (uint64_t block = 0; block < work.block_count; block++)
        merge_copies(loop, context, work.contexts.memory + block * work.contexts.stride);
    free(work.contexts.memory);
}
