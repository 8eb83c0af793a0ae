/* Bounds the work of analysing callees.  One that needs more is described by its tree-free summary instead. */
#ifndef SPAR_EFFECTS_POINTS_TO_BUDGET_H
#define SPAR_EFFECTS_POINTS_TO_BUDGET_H

struct summary;

/* In steps of a few nanoseconds.  The limit is that of the callee in hand; a function with annotations has none. */
extern uint64_t work_done, work_limit;

inline bool is_over_budget() {
    return work_done > work_limit;
}

/* coarse.cc */
void summarize_coarsely(tree function, summary *result);

#endif
