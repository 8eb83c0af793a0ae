/* Which side has the value of each byte.

   The bytes that a kernel skips inside a range that it writes may belong to another thread, which is changing them
   meanwhile.  Such a range has a snapshot of what was uploaded, and only the bytes that differ from it are stored back.
    */
#ifndef SPAR_MEMORY_STATES_H
#define SPAR_MEMORY_STATES_H

#include "core/lists.h"
#include "memory/range.h"

/* Bits, so that a set of states is a mask.  */
enum byte_state {
    ON_HOST = 1,      /* the device's copy means nothing */
    ON_BOTH = 2,      /* the two agree */
    ON_BOTH_SEEN = 4, /* so does the snapshot */
    CHANGED_IN_PART = 8,
    CHANGED = 16 /* the host's copy means nothing */
};

enum { NEWER_ON_DEVICE = CHANGED_IN_PART | CHANGED, ANY_STATE = 31, ON_DEVICE = ANY_STATE & ~ON_HOST };

struct stretch {
    struct byte_range range;
    enum byte_state state;
};

/* In order.  What is not listed is ON_HOST.  */
typedef LIST_OF(struct stretch) state_map;

/* Finds the first stretch of *REST in one of STATES, and leaves in *REST what follows it.  The map may change between
   calls.  */
bool states_next(const state_map *map, struct byte_range *rest, unsigned states, struct stretch *found);

bool states_any(const state_map *map, struct byte_range range, unsigned states);

#define EACH_STRETCH(found, map, within, states)                                                                       \
    for (struct stretch found, rest_of_##found = {within, ON_HOST};                                                    \
         states_next(map, &rest_of_##found.range, states, &found);)

/* Gives the state TO to the bytes of RANGE that are in one of the states FROM.  */
void states_change(state_map *map, struct byte_range range, unsigned from, enum byte_state to);

#endif
