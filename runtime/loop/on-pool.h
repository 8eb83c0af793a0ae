#ifndef SPAR_LOOP_ON_POOL_H
#define SPAR_LOOP_ON_POOL_H

#include "forms/choice.h"
#include "loop/blocks.h"
#include "loop/copies.h"

/* Runs a loop of ITERATIONS in all, at least one, on the caller and on the pool's idle threads.  */
void run_on_pool(const struct spar_loop *loop, void *context, uint64_t iterations);
void run_on_workers(const struct spar_loop *loop, void *context, uint64_t iterations, unsigned workers);

/* Runs some BLOCKS of a loop, on a context that has just their rows.  Returns the blocks' contexts, not yet merged.  */
struct contexts run_blocks_apart(const struct spar_loop *loop, void *context, const struct blocks *blocks);

/* The one that run_on_pool would take.  */
struct form_choice form_for(const struct spar_loop *loop, void *context, uint64_t iterations);

/* Stands between the pool and a runner that needs more than a context.  */
struct span_runner {
    /* Runs the iterations numbered from FIRST up to END.  WORKER is less than threads_for.  */
    void (*run)(struct span_runner *self, unsigned worker, void *context, uint64_t first, uint64_t end, void *record);
};

unsigned threads_for(const struct spar_loop *loop, unsigned workers);

/* RUNNER and FORM may be null.  With both, the form only says in what multiples the iterations are handed out.  */
void run_job(struct span_runner *runner, const struct spar_form *form, const struct spar_loop *loop, void *context,
             uint64_t iterations, unsigned workers);
uint64_t iterations_in_grain(const struct spar_form *form, const uint64_t *count);

/* Calls RUN for those iterations, as a few boxes.  */
void run_boxes(spar_runner *run, const struct spar_loop *loop, void *context, uint64_t first, uint64_t end,
               void *record);

/* The same as run_on_pool, but on the caller alone, and on the variables themselves, as the sequential program would.  */
void run_in_order(const struct spar_loop *loop, void *context, uint64_t iterations);

#endif
