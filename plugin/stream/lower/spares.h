/* A replicated part's *spare* does its items as the iterations of a counted loop, over a spar_items.  It is never compiled:
   the second pass makes forms with vector lanes from it. */
#ifndef SPAR_STREAM_LOWER_SPARES_H
#define SPAR_STREAM_LOWER_SPARES_H

#include "stream/lower/layout.h"

struct part_spare {
    tree part, spare;
    tree slot; /* a null pointer, to be set to the forms */
    location_t location;
    const char *function_name;
};

/* Returns the value of spar_part::forms, for the part whose function is `function`. */
tree add_part_spare(stream_plan *plan, const stream_layout *layout, unsigned part, tree function);

const vec<part_spare> &part_spares();

/* A replicated part, of which the second pass may make a copy for wider vectors. */
struct wide_part {
    tree part, slot;
    location_t location;
};

/* Returns the value of spar_part::wide. */
tree add_wide_part(const stream_plan *plan, unsigned part, tree function);

const vec<wide_part> &wide_parts();

#endif
