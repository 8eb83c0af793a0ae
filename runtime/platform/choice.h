/* The rule that picks one of a function's variants. */
#ifndef SPAR_PLATFORM_CHOICE_H
#define SPAR_PLATFORM_CHOICE_H

#include "assumptions/assumptions.h"

struct candidate {
    struct assumptions assumptions;
    bool fits;
    size_t
        beaten_by; /* set for each that fits but is not chosen: the variant in hand when it was passed over or left */
};

/* Returns `count` if none fits. */
size_t choose_candidate(struct candidate *candidates, size_t count);

#endif
