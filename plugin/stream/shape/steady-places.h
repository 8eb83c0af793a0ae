/* Recognises the references in a stream that name the same memory in every item, such as `this->line`. */
#ifndef SPAR_STREAM_SHAPE_STEADY_PLACES_H
#define SPAR_STREAM_SHAPE_STEADY_PLACES_H

#include "stream/plan/plan.h"

struct steady_place {
    tree pointer = NULL_TREE; /* an expression that any statement of the loop could evaluate; null if there is none */
    HOST_WIDE_INT offset = 0;
};

/* Of an operand of `user`. */
steady_place steady_place_of(stream_plan *plan, tree reference, gimple *user);
steady_place steady_target_of(stream_plan *plan, tree pointer, gimple *user);

inline bool have_one_base(const steady_place &first, const steady_place &second) {
    return first.pointer && second.pointer && operand_equal_p(first.pointer, second.pointer, 0);
}

#endif
