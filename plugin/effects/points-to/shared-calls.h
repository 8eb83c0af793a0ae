/* What `shared(f)` vouches for, where f is a function: whatever f touches other than through its arguments. */
#ifndef SPAR_EFFECTS_POINTS_TO_SHARED_CALLS_H
#define SPAR_EFFECTS_POINTS_TO_SHARED_CALLS_H

#include "effects/points-to/effects.h"

/* Source positions, without their scopes, so that they survive inlining. */
typedef hash_set<int_hash<location_t, UNKNOWN_LOCATION, BUILTINS_LOCATION>> location_set;

struct shared_calls {
    explicit shared_calls(const annotation *mark);

    /* Whether one of the functions makes this access of the annotated loop. */
    bool covers(const effect &made);

    /* The same for a statement that has been inlined, of which only the position is known. */
    bool covers(location_t statement);

  private:
    const annotation *mark;
    location_set on_state, on_arguments; /* the statements of the functions and their callees, by what they touch */
    hash_set<object *> state;            /* the roots that those in `on_state` touch */
};

#endif
