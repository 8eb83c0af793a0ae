/* Bounds the work of analysing callees.  One that needs more is described by its tree-free summary instead. */
#ifndef SPAR_EFFECTS_POINTS_TO_BUDGET_H
#define SPAR_EFFECTS_POINTS_TO_BUDGET_H

struct summary;

/* In steps of a few nanoseconds.  The limit is that of the function in hand. */
extern uint64_t work_done, work_limit;

inline bool is_over_budget() {
    return work_done > work_limit;
}

/* coarse.cc: a flat summary tells apart no more than the parameters and the globals. */
void summarize_coarsely(tree function, summary *result, bool is_flat);

/* summaries.cc: for a callee whose summary is too dear to apply.  Returns false if it is flat already. */
bool flatten_summary(tree function);

#endif
