/* Finds the objects in a call's territory (summaries/territory.h) by following the pointers. */
#ifndef SPAR_STREAM_TERRITORY_WALK_H
#define SPAR_STREAM_TERRITORY_WALK_H

#include "footprints/link.h"

struct territory_visitor {
    bool (*visit)(void *context, const struct territory_state *state, uintptr_t object); /* false ends the walk */
    void (*before_loading)(const struct territory_state *holder, uintptr_t first, uintptr_t end); /* or null */
    void *context;
};

/* Returns false if it has not found all, as when there are more than `most`.  Keeps errno. */
bool walk_territory(const struct territory_root *root, const struct territory_visitor *visitor, uintptr_t start,
                    size_t most);

#endif
