/* What lowering leaves for twins/, which serves SPAR_CHECK=1 once the early optimisers have run. */
#ifndef SPAR_EMIT_CHECKS_H
#define SPAR_EMIT_CHECKS_H

#include "effects/points-to/effects.h"

/* The clashes that neither a proof nor a test in each run rules out. */
enum open_clashes { OPEN_NOTHING, OPEN_STORES, OPEN_ALL };

struct checked_loop {
    tree slot;           /* a null pointer variable, which is to lead to the spar_twins */
    vec<tree> functions; /* that the runtime calls with the context, and then with pointers to its own records */
    const annotation *mark;
    open_clashes open;
};

/* Returns the descriptor's member `twins`. */
tree add_checked_loop(const annotation *mark, const vec<tree> &functions);
const vec<checked_loop> &checked_loops();
void note_open_clashes(const annotation *mark, open_clashes open);

/* Each iteration of the current function begins at this block. */
void note_iteration_start(basic_block block);

/* Once no analysis is left to see them: puts a call in each such block, which hinders no optimiser. */
void mark_iteration_starts();
void note_copy_of_runner(tree function); /* that was made after that */
bool is_iteration_start(const gimple *statement);
void remove_iteration_starts();

/* Notes the statements of a loop and its callees that may touch what a worker has to itself: all that a thread-local or
   a clause's copy leads to.  A run on one thread cannot tell that from shared memory. */
void note_worker_memory(function_analysis *analysis, const annotation *mark, const region &blocks);
/* An update that a worker makes in its own copy, or whose order is known not to matter. */
void note_worker_statement(const gimple *statement);
bool touches_worker_memory(const gimple *statement);

#endif
