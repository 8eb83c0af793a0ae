/* What a call keeps in *private* memory: the locals of its callees, and the blocks that they allocate.

   That memory has no address before the call, so a cell stands for all of it that has one tag.  If every store there has
   the same value, each load has it too.  A store that comes after such a load, and differs, makes the cell unsteady, and
   the link must start again. */
#ifndef SPAR_FOOTPRINTS_CELLS_H
#define SPAR_FOOTPRINTS_CELLS_H

#include <stdbool.h>
#include <stdint.h>

#include "core/lists.h"

/* What is known of a value, whatever the run.  Term 0 is unknown. */
struct value {
    int32_t term, root;
    unsigned flags; /* those of an argument */
    const char *name;
    bool is_unseen;     /* by the compiler: it comes from a cell, or from a call's result */
    bool may_be_shared; /* as it is stored: it may point out of private memory */
};

struct cell {
    int32_t tag;
    struct value value;
    bool is_stored, is_loaded, is_unsteady, may_be_shared;
};

struct cells {
    LIST_OF(struct cell) all;
    bool are_unsteady; /* every one */
    bool has_misled;
    bool has_lost_pointer; /* a load has given no value, from a cell that has had one which may be shared */
};

/* ANY_TAG may change every cell. */
void store_in_cell(struct cells *cells, int32_t tag, struct value value);
struct value load_from_cell(struct cells *cells, int32_t tag);

/* Forgets the values, and keeps what else is known of each cell. */
void restart_cells(struct cells *cells);

#endif
