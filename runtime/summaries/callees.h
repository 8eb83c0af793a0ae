/* Goes through the functions that some calls lead to, each of them once. */
#ifndef SPAR_SUMMARIES_CALLEES_H
#define SPAR_SUMMARIES_CALLEES_H

#include "summaries/program.h"

/* Starts zeroed. */
struct callee_search {
    struct map visited; /* by symbol number */
    LIST_OF(struct symbol *) pending;
};

void visit_callee(struct callee_search *search, struct symbol *function);

/* Part 0 stands for a whole function.  A closure is reached through the library's own pointer. */
void visit_calls(struct callee_search *search, const struct body *body, int32_t part);

/* Null for a function that nothing describes.  A signature stands for its targets, and has no effects of its own. */
const struct body *take_pending(struct callee_search *search);

void release_search(struct callee_search *search);

#endif
