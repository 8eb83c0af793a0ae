/* Settles, before its first run, a region that the link could not: one that calls into a shared library. */
#ifndef SPAR_SUMMARIES_LOADED_H
#define SPAR_SUMMARIES_LOADED_H

#include <spar/abi.h>
#include <stdatomic.h>
#include <stdbool.h>

enum spar_verdict settle_loaded(struct spar_assumptions *assumptions);

/* Whether a stream's items, or a loop's iterations, must not overlap.  One line on stderr says why, once. */
static inline bool must_run_in_order(struct spar_assumptions *assumptions) {
    if (!assumptions)
        return false;
    enum spar_verdict verdict = __atomic_load_n(&assumptions->verdict, __ATOMIC_RELAXED);
    return (verdict == SPAR_UNSETTLED ? settle_loaded(assumptions) : verdict) == SPAR_RACES;
}

/* The notes of every loaded object.  The caller releases it. */
struct program read_loaded_program(void);

/* As read_callee_reach, for the loaded program. */
void find_loaded_reach(struct spar_callee_reach *asked);

/* must_run_in_order for the nodes of a graph, which the link only saw one by one. */
bool must_fire_in_order(const char *graph, struct spar_assumptions *const *nodes, size_t count);

#endif
