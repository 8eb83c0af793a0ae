/* The workers take pieces of the loop in order.  Each logs its piece's terms, waits until the earlier pieces' have been added,
   and adds its own.  */
#include "loop/ordered-sums.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/prefetch.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "core/wait.h"
#include "loop/as-stream.h"
#include "loop/copies.h"
#include "loop/on-pool.h"
#include "loop/last-errno.h"
#include "stream/run.h"

enum {
    LOGGED_TERMS = 4096,
    TERMS_AHEAD = 256,          /* another worker has added to those places last */
    PIECE_NANOSECONDS = 100000, /* a longer piece would keep the others waiting, where iterations are uneven */
    NAP_NANOSECONDS = 50000
};

struct summing_run {
    struct span_runner runner;
    const struct spar_loop *loop;
    struct worker_log *logs;
    _Alignas(CACHE_LINE) _Atomic uint64_t taken; /* iterations */
    _Alignas(CACHE_LINE) _Atomic uint64_t added;
};

struct worker_log {
    _Alignas(CACHE_LINE) struct spar_sum_log shown;
    struct summing_run *run;
    uint64_t first, length; /* of the piece in hand */
    bool has_overflowed;
    struct spar_term terms[LOGGED_TERMS];
};

static void add_term(const struct spar_term *term) {
    void *place = (void *)(uintptr_t)((term->place & ~(uint64_t)SPAR_TERM_FLAGS) / 2);
    double *wide = place;
    float *narrow = place;
    switch (term->place & SPAR_TERM_FLAGS) {
    case SPAR_TERM_SUBTRACTS:
        *wide -= term->value;
        break;
    case SPAR_SUM_IS_FLOAT:
        *narrow += term->value;
        break;
    case SPAR_SUM_IS_FLOAT | SPAR_TERM_SUBTRACTS:
        *narrow -= term->value;
        break;
    case SPAR_SUM_IS_FLOAT | SPAR_TERM_IS_FLOAT:
        *narrow += (float)term->value;
        break;
    case SPAR_SUM_IS_FLOAT | SPAR_TERM_IS_FLOAT | SPAR_TERM_SUBTRACTS:
        *narrow -= (float)term->value;
        break;
    default:
        *wide += term->value;
    }
}

static void add_terms(struct worker_log *log) {
    for (int64_t start = now_nanoseconds(); atomic_load_explicit(&log->run->added, memory_order_acquire) != log->first;)
        if (!keep_spinning(start, LONG_SPIN_NANOSECONDS))
            sleep_for(NAP_NANOSECONDS);
    const struct spar_term *end = (const struct spar_term *)log->shown.next;
    for (const struct spar_term *term = log->terms; term < end; term++) {
        if (end - term > TERMS_AHEAD)
            prefetch_for_writing((void *)(uintptr_t)(term[TERMS_AHEAD].place / 2));
        if (__builtin_expect(term->place & SPAR_TERM_FLAGS, 0))
            add_term(term);
        else
            *(double *)(uintptr_t)(term->place / 2) += term->value;
    }
    log->shown.next = (uintptr_t)log->terms;
}

void spar_flush_sums(struct spar_sum_log *shown) {
    struct worker_log *log = (struct worker_log *)shown;
    log->has_overflowed = true;
    add_terms(log);
}

static uint64_t next_length(const struct worker_log *log, int64_t nanoseconds) {
    size_t terms = (log->shown.next - (uintptr_t)log->terms) / sizeof *log->terms;
    if (log->has_overflowed || nanoseconds > 2 * PIECE_NANOSECONDS)
        return larger(log->length / 2, 1);
    return terms < LOGGED_TERMS / 3 && nanoseconds < PIECE_NANOSECONDS ? 2 * log->length : log->length;
}

/* A span only says how many iterations this worker takes.  */
static void run_span(struct span_runner *runner, unsigned worker, void *context, uint64_t first, uint64_t end,
                     void *record) {
    struct summing_run *run = (struct summing_run *)runner;
    struct worker_log *log = &run->logs[worker];
    log->shown.record = record;
    for (uint64_t left = end - first; left > 0;) {
        uint64_t length = smaller(log->length, left);
        int64_t start = now_nanoseconds();
        log->first = atomic_fetch_add_explicit(&run->taken, length, memory_order_relaxed);
        log->has_overflowed = false;
        run_boxes(run->loop->updates->log, run->loop, context, log->first, log->first + length, &log->shown);
        if (length == log->length)
            log->length = next_length(log, now_nanoseconds() - start);
        add_terms(log);
        atomic_store_explicit(&run->added, log->first + length, memory_order_release);
        left -= length;
    }
}

/* Nothing else may depend on which iterations a span has, and no piece may be left unfinished.  */
bool can_log_sums(const struct spar_loop *loop) {
    return loop->updates->log && !has_reductions(loop) && !loop->result_count && !is_errno_watched(loop) &&
           !effects_of_loop(loop) && !current_call && default_workers() > 1 && !checks_loops();
}

void run_logging_sums(const struct spar_loop *loop, void *context, uint64_t iterations) {
    unsigned workers = smaller(default_workers(), iterations);
    struct summing_run run = {.runner.run = run_span, .loop = loop};
    run.logs = aligned_alloc(CACHE_LINE, workers * sizeof *run.logs);
    if (!run.logs)
        fatal("out of memory for the sums of a marked loop; lower SPAR_WORKERS");
    for (struct worker_log *log = run.logs; log < run.logs + workers; log++) {
        log->shown =
            (struct spar_sum_log){.next = (uintptr_t)log->terms, .end = (uintptr_t)(log->terms + LOGGED_TERMS)};
        log->run = &run;
        log->length = 1;
    }
    run_job(&run.runner, NULL, loop, context, iterations, workers);
    free(run.logs);
}
