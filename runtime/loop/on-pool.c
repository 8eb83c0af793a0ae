/* The iterations, in sequential order, are cut into one share for each worker.  A worker takes chunks from the front of
   its own share, and then from the others'.  An even loop thus keeps each thread on one stretch of memory, from one run
   to the next, while an uneven one, or one whose helpers are busy elsewhere, still ends together.  A loop
   that was brief last time is not worth that traffic: each takes its whole share, and only the caller takes another's.
   Every other run takes its chunks from the back, where the last run has left its data in the cache.

   A loop with a reduction is first cut into blocks, each with its own copies, and the workers share those out.
   The copies are merged in order, so the result does not depend on which worker took which.  */
#include "loop/on-pool.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/thread-blocks.h"
#include "core/pool.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "core/wait.h"
#include "loop/last-errno.h"
#include "loop/results.h"
#include "loop/tally.h"
#include "forms/choice.h"
#include "loop/as-stream.h"
#include "summaries/outside.h"
#include "loop/heats.h"

enum {
    MOST_SHARES = 128,   /* they lie on the caller's stack; further workers join a share */
    LARGEST_CHUNK = 16,  /* as a fraction of a share */
    SMALLEST_CHUNK = 64, /* likewise */
    BRIEF_NANOSECONDS = 150000,
    LATE_NANOSECONDS = 10000, /* a helper that has not begun so long after the caller's share may be asleep */
    FEWEST_TILES = 4,         /* in a chunk, for a form that packs data once for each */
    MOST_TILES = 32,
    TINY_NANOSECONDS = 3000, /* of work in all, which is less than it takes to hand some out */
    SAMPLED_FRACTION = 8,
    REMEMBERED_LOOPS = 31,
    VECTOR = 64 /* long chunks are multiples of this, so that vectorised loops need no scalar tail */
};

struct share {
    _Alignas(CACHE_LINE) _Atomic uint64_t next;
    uint64_t first, end;
};

struct loop_job {
    struct job job;
    _Alignas(CACHE_LINE) const struct spar_loop *loop;
    struct span_runner *runner; /* or null */
    spar_runner *run;
    uint64_t grain; /* shares and chunks are multiples of this; or 0 */
    bool likes_long_runs, is_brief, goes_backwards;
    void *model; /* the context, or a copy that stays as it is while results arrive */
    uint64_t iterations;
    struct blocks blocks;
    uint64_t first_block, block_count; /* of those that are being shared out; none if the shares are of iterations */
    uint64_t skipped;                  /* the iterations of the whole loop before those that the context has */
    struct contexts contexts;          /* for each block, or else for each worker, if there are copies */
    unsigned share_count;
    uint64_t share_length;
    light_lock results_lock; /* guards what the next two point to, and the two after them */
    void *results;           /* the context that takes them */
    uint64_t *kept_end;      /* by result: the end of the chunk that its value in the context came from */
    int error;
    uint64_t error_end;
    int64_t own_time; /* of the first thread of a team */
    struct share shares[MOST_SHARES];
};

struct last_run {
    spar_runner *run;
    uint64_t iterations;
    int64_t nanoseconds;
    bool is_tiny;
};

static struct last_run *last_run_of(const struct spar_loop *loop) {
    static _Thread_local void *block;
    struct last_run *runs = thread_block(&block, REMEMBERED_LOOPS * sizeof *runs, NULL);
    return &runs[(uintptr_t)loop->run / 16 % REMEMBERED_LOOPS];
}

static _Thread_local bool is_odd_run;

/* Part of a row, whole rows, whole planes.  */
void run_boxes(spar_runner *run, const struct spar_loop *loop, void *context, uint64_t first, uint64_t end,
               void *record) {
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
        run(context, from, to, record);
        first += length * unit;
    }
}

static spar_runner *runner_of(const struct spar_loop *loop) {
    return is_errno_watched(loop) && loop->errno_use->run ? loop->errno_use->run : loop->run;
}

static void keep_chunk_errno(struct loop_job *work, int error, uint64_t end) {
    if (error == ERRNO_NOT_SET)
        return;
    lock_acquire(&work->results_lock);
    if (end > work->error_end) {
        work->error = error;
        work->error_end = end;
    }
    lock_release(&work->results_lock);
}

static void run_span(struct loop_job *work, unsigned worker, void *context, uint64_t first, uint64_t end,
                     void *record) {
    const struct spar_loop *loop = work->loop;
    if (loop->errno_use)
        begin_chunk_errno(loop);
    if (work->runner)
        work->runner->run(work->runner, worker, context, first, end, record);
    else
        run_boxes(work->run, loop, context, first, end, record);
    if (loop->errno_use)
        keep_chunk_errno(work, end_chunk_errno(loop), end);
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

static uint64_t round_up_to(uint64_t count, uint64_t unit) {
    return (count + unit - 1) / unit * unit;
}

static uint64_t chunk_length(const struct loop_job *work, uint64_t left) {
    uint64_t length = left / 2, share_length = work->share_length;
    if (work->likes_long_runs)
        return smaller(
            round_up_to(smaller(larger(length, FEWEST_TILES * work->grain), MOST_TILES * work->grain), work->grain),
            left);
    if (length > share_length / LARGEST_CHUNK)
        length = share_length / LARGEST_CHUNK;
    if (length <= share_length / SMALLEST_CHUNK)
        length = share_length / SMALLEST_CHUNK + 1;
    if (work->grain || share_length >= LARGEST_CHUNK * VECTOR)
        length = round_up_to(length, work->grain ? work->grain : VECTOR);
    return length < left ? length : left;
}

static uint64_t block_start(const struct loop_job *work, uint64_t block) {
    return first_iteration_of_block(&work->blocks, work->first_block + block) - work->skipped;
}

static void run_blocks(struct loop_job *work, unsigned worker, uint64_t first, uint64_t end, char *record) {
    for (uint64_t block = first, start = block_start(work, first); block < end; block++) {
        uint64_t stop = block_start(work, block + 1);
        void *context = branch_context(work->loop, work->model, work->contexts, block);
        start_copies(work->loop, work->model, context);
        run_span(work, worker, context, start, stop, record);
        start = stop;
    }
}

static void run_chunk(struct loop_job *work, unsigned worker, void *context, char *record, uint64_t first,
                      uint64_t end) {
    if (work->block_count)
        run_blocks(work, worker, first, end, record);
    else
        run_span(work, worker, context, first, end, record);
    if (record)
        keep_chunk_results(work, record, work->first_block + end);
}

static void drain(struct loop_job *work, unsigned worker, struct share *share, void *context, char *record) {
    uint64_t first = atomic_load_explicit(&share->next, memory_order_relaxed);
    while (first < share->end) {
        uint64_t end = work->is_brief ? share->end : first + chunk_length(work, share->end - first);
        if (!atomic_compare_exchange_weak(&share->next, &first, end))
            continue;
        uint64_t start = work->goes_backwards ? share->first + (share->end - end) : first;
        run_chunk(work, worker, context, record, start, start + (end - first));
        first = end;
    }
}

static void *context_for(struct loop_job *work, unsigned worker) {
    return work->contexts.memory && !work->block_count ? branch_context(work->loop, work->model, work->contexts, worker)
                                                       : work->model;
}

/* In a brief run, the caller gets the time that its own share took.  */
static int64_t work_from(struct loop_job *work, unsigned gang_index, unsigned gang_size) {
    char *record = new_record(work->loop);
    void *context = context_for(work, gang_index);
    bool is_timed = work->is_brief && gang_index == 0;
    int64_t start = is_timed ? now_nanoseconds() : 0;
    drain(work, gang_index, &work->shares[gang_index % work->share_count], context, record);
    int64_t end = is_timed ? now_nanoseconds() : 0;
    while (is_timed && work->job.helpers && keep_spinning(end, LATE_NANOSECONDS)) {}
    /* In a brief run only the caller steals, and only if a share has no helper or its helper is late.  */
    bool is_all_done = work->is_brief && (gang_index > 0 || (gang_size + 1 >= work->share_count && !work->job.helpers));
    for (unsigned i = 1; i < work->share_count && !is_all_done; i++)
        drain(work, gang_index, &work->shares[(gang_index + i) % work->share_count], context, record);
    free(record);
    return end - start;
}

static void help(struct job *job) {
    struct loop_job *work = (struct loop_job *)job;
    int64_t start = keeps_trace ? now_nanoseconds() : 0;
    work_from(work, pool_gang_index(), 0);
    if (keeps_trace)
        trace_share_of_loop(work->loop, start);
}

/* The team may be smaller than was asked for, as in another team.  */
static void join_team(void *argument) {
    struct loop_job *work = argument;
    unsigned index = (unsigned)work->loop->openmp->thread_number();
    int64_t start = keeps_trace ? now_nanoseconds() : 0, own_time = work_from(work, index, 0);
    if (index == 0)
        work->own_time = own_time;
    else if (keeps_trace)
        trace_share_of_loop(work->loop, start);
}

/* Returns as work_from does.  */
static int64_t work_together(struct loop_job *work, unsigned workers) {
    const struct spar_openmp *openmp = work->loop->openmp;
    if (openmp && workers > 1 && !current_call) {
        openmp->parallel(join_team, work, workers, 0);
        return work->own_time;
    }
    pool_prepare(&work->job, help);
    struct pool_thread *gang[workers];
    unsigned gang_size = pool_gather(&work->job, gang, workers - 1);
    int64_t own_time = work_from(work, 0, gang_size);
    pool_disband(&work->job, gang, gang_size);
    return own_time;
}

void run_in_order(const struct spar_loop *loop, void *context, uint64_t iterations) {
    char *record = new_record(loop);
    if (loop->errno_use)
        begin_chunk_errno(loop);
    run_boxes(runner_of(loop), loop, context, 0, iterations, record);
    if (loop->errno_use)
        keep_loop_errno(end_chunk_errno(loop));
    for (int64_t i = 0; i < loop->result_count; i++)
        keep_result(&loop->results[i], record, context);
    free(record);
}

static void cut_into_shares(struct loop_job *work, uint64_t first, uint64_t end, unsigned workers) {
    uint64_t iterations = end - first;
    work->share_count = workers < MOST_SHARES ? workers : MOST_SHARES;
    work->share_length = iterations / work->share_count;
    uint64_t grain = larger(work->grain, 1), grains = (iterations - 1) / grain + 1;
    for (unsigned i = 0; i < work->share_count; i++) {
        uint64_t length = grain * (grains / work->share_count + (i < grains % work->share_count));
        atomic_init(&work->shares[i].next, first);
        work->shares[i].first = first;
        first = work->shares[i].end = first + smaller(length, end - first);
    }
}

/* One more context than the workers need is their model.  */
static void prepare_copies(struct loop_job *work, void *context, size_t count) {
    work->contexts = allocate_contexts(work->loop, context, count + 1);
    work->model = memcpy(work->contexts.memory + count * work->contexts.stride, context, work->loop->context_size);
}

/* KEPT_END has room for the loop's results.  */
static void begin_job(struct loop_job *work, const struct spar_loop *loop, void *context, uint64_t iterations,
                      uint64_t *kept_end) {
    memset(work, 0, offsetof(struct loop_job, shares)); /* an initializer would clear every unused share */
    work->loop = loop;
    work->run = runner_of(loop);
    work->model = work->results = context;
    work->iterations = iterations;
    work->kept_end = memset(kept_end, 0, loop->result_count * sizeof *kept_end);
    work->error = ERRNO_NOT_SET;
}

/* The caller starts alone if the last run was too short to share.  Returns how many units it has done: all, unless this run
   turns out longer.  */
static uint64_t try_alone(struct loop_job *work, uint64_t units, int64_t start) {
    uint64_t done = 0, sample = smaller(round_up_to(units / SAMPLED_FRACTION + 1, larger(work->grain, 1)), units);
    char *record = new_record(work->loop);
    void *context = context_for(work, 0);
    run_chunk(work, 0, context, record, 0, done = sample);
    if (done < units && (double)(now_nanoseconds() - start) * (double)units < 4.0 * TINY_NANOSECONDS * (double)sample)
        run_chunk(work, 0, context, record, sample, done = units);
    free(record);
    return done;
}

struct streamed_job {
    struct chunked_work base;
    struct loop_job *work;
    void **contexts; /* by thread; null until it has worked */
};

static void run_streamed_chunk(struct chunked_work *self, unsigned thread, uint64_t first, uint64_t end) {
    struct streamed_job *streamed = (struct streamed_job *)self;
    if (!streamed->contexts[thread])
        streamed->contexts[thread] = context_for(streamed->work, thread);
    char *record = new_record(streamed->work->loop);
    run_chunk(streamed->work, thread, streamed->contexts[thread], record, first, end);
    free(record);
}

static void stream_out(struct loop_job *work, uint64_t units, unsigned workers) {
    void *contexts[workers + SPARE_THREADS];
    uint64_t length = round_up_to(units / workers / SMALLEST_CHUNK + 1, larger(work->grain, 1));
    struct streamed_job streamed = {
        .base = {.run = run_streamed_chunk, .units = units, .chunk_length = length, .workers = workers},
        .work = work,
        .contexts = memset(contexts, 0, sizeof contexts)};
    run_as_stream(work->loop, &streamed.base);
}

static void share_out(struct loop_job *work, unsigned workers) {
    const struct spar_loop *loop = work->loop;
    uint64_t units = work->block_count ? work->block_count : work->iterations;
    if (loop->openmp)
        workers = smaller(workers, (unsigned)loop->openmp->most_threads());
    if (workers > 1 && effects_of_loop(loop)) {
        stream_out(work, units, workers);
        return;
    }
    struct last_run *last = last_run_of(loop);
    bool is_alike = last->run == loop->run && work->iterations <= 2 * last->iterations;
    int64_t start = now_nanoseconds();
    uint64_t done = is_alike && last->is_tiny && workers > 1 ? try_alone(work, units, start) : 0;
    int64_t own_time = 0;
    if (done < units) {
        workers = smaller(workers, units - done);
        cut_into_shares(work, done, units, workers);
        work->is_brief = workers == 1 || (is_alike && last->nanoseconds < BRIEF_NANOSECONDS);
        work->goes_backwards =
            !work->is_brief && !work->runner && !work->likes_long_runs && is_alike && (is_odd_run = !is_odd_run);
        own_time = work_together(work, workers) * workers;
    }
    int64_t time = now_nanoseconds() - start;
    *last = (struct last_run){.run = loop->run,
                              .iterations = work->iterations,
                              .nanoseconds = time,
                              .is_tiny = done == units ? time < TINY_NANOSECONDS
                                                       : own_time < TINY_NANOSECONDS && work->is_brief};
}

/* Large copies are not all there at once.  */
static void share_out_blocks(struct loop_job *work, void *context, unsigned workers) {
    const struct spar_loop *loop = work->loop;
    work->blocks =
        has_inexact_reductions(loop) ? fixed_blocks(loop, context) : blocks_for_workers(loop, context, workers);
    uint64_t at_once = smaller(work->blocks.end, blocks_at_once(loop, context, workers));
    prepare_copies(work, context, at_once);
    for (; work->first_block < work->blocks.end; work->first_block += at_once) {
        work->block_count = smaller(at_once, work->blocks.end - work->first_block);
        share_out(work, workers);
        for (uint64_t block = 0; block < work->block_count; block++)
            merge_copies(loop, context, work->contexts.memory + block * work->contexts.stride);
    }
}

static uint64_t iterations_inside(const struct spar_form *form, const uint64_t *count) {
    uint64_t inner = 1;
    for (int64_t level = form->level + 1; level < SPAR_LOOP_DIMENSIONS; level++)
        inner *= count[level];
    return inner;
}

uint64_t iterations_in_grain(const struct spar_form *form, const uint64_t *count) {
    return (uint64_t)form->grain * iterations_inside(form, count);
}

/* A grain that would leave workers idle gives way to a smaller one.  */
static void use_form(struct loop_job *work, const struct spar_form *form, unsigned workers) {
    uint64_t inner = iterations_inside(form, work->model);
    work->run = form->run;
    if (has_reductions(work->loop))
        return;
    uint64_t share = work->iterations / inner / workers;
    work->grain = inner * (share >= (uint64_t)form->grain                             ? form->grain
                           : share >= (uint64_t)form->lanes && !form->likes_long_runs ? form->lanes
                                                                                      : 0);
    work->likes_long_runs = form->likes_long_runs && work->grain;
}

unsigned threads_for(const struct spar_loop *loop, unsigned workers) {
    return workers + (effects_of_loop(loop) ? SPARE_THREADS : 0);
}

void run_job(struct span_runner *runner, const struct spar_form *form, const struct spar_loop *loop, void *context,
             uint64_t iterations, unsigned workers) {
    workers = smaller(workers, iterations);
    uint64_t kept_end[loop->result_count + 1];
    struct loop_job work;
    begin_job(&work, loop, context, iterations, kept_end);
    work.runner = runner;
    if (form)
        use_form(&work, form, workers);
    if (has_reductions(loop)) {
        share_out_blocks(&work, context, workers);
    } else {
        if (loop->copy_count)
            prepare_copies(&work, context, threads_for(loop, workers));
        share_out(&work, workers);
    }
    free(work.contexts.memory);
    keep_loop_errno(work.error);
}

struct form_choice form_for(const struct spar_loop *loop, void *context, uint64_t iterations) {
    unsigned effects = effects_of_loop(loop);
    bool shows_order = effects & SPAR_LOOP_PRINTS ||
                       (effects && loop->assumptions && outside_effects_of(loop->assumptions)->leaving_parts);
    return loop->forms && !is_errno_watched(loop) && !shows_order ? choose_form(loop->forms, context, iterations)
                                                                  : (struct form_choice){0};
}

void run_on_pool(const struct spar_loop *loop, void *context, uint64_t iterations) {
    struct form_choice choice = form_for(loop, context, iterations);
    bool has_switched = false;
    if (choice.is_first)
        has_switched = run_with_heats(loop, &choice, context, iterations);
    else if (!choice.form)
        run_on_workers(loop, context, iterations, default_workers());
    else
        run_job(NULL, choice.form, loop, context, iterations, default_workers());
    if (has_switched)
        prefer_rival(loop->forms);
    else if (choice.start)
        note_time_of_form(loop->forms, &choice);
}

void run_on_workers(const struct spar_loop *loop, void *context, uint64_t iterations, unsigned workers) {
    if ((workers == 1 || iterations == 1) && loop->copy_count == 0)
        run_in_order(loop, context, iterations);
    else
        run_job(NULL, NULL, loop, context, iterations, workers);
}

struct contexts run_blocks_apart(const struct spar_loop *loop, void *context, const struct blocks *blocks) {
    uint64_t skipped = first_iteration_of_block(blocks, blocks->first), kept_end[loop->result_count + 1];
    struct loop_job work;
    begin_job(&work, loop, context, first_iteration_of_block(blocks, blocks->end) - skipped, kept_end);
    work.blocks = *blocks;
    work.first_block = blocks->first;
    work.block_count = blocks->end - blocks->first;
    work.skipped = skipped;
    const struct spar_form *form = form_for(loop, context, work.iterations).form;
    if (form)
        use_form(&work, form, default_workers());
    prepare_copies(&work, context, work.block_count);
    share_out(&work, default_workers());
    keep_loop_errno(work.error);
    return work.contexts;
}
