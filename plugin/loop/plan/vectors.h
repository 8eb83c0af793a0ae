/* Rows that are std::vectors.  Each has its elements to itself, and three pointers into them, of which two may lie just past
   the last. */
#ifndef SPAR_LOOP_PLAN_VECTORS_H
#define SPAR_LOOP_PLAN_VECTORS_H

#include "effects/ranges/ranges.h"

/* Whether it is one of those pointers. */
bool is_pointer_of_vector(tree reference);

/* Of such a pointer: whether it is not the first. */
bool is_end_of_vector(tree reference);

/* Appends the loads that the access's pointer derives from.  Returns false unless all are of such pointers. */
bool find_vectors_behind(const memory_access &access, vec<gimple *> *loads);

/* Rewrites the load of an end as `start + (end - start)`, so that it leads into the same row. */
void derive_end_from_start(gimple *load);

#endif
