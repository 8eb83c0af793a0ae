/* Pointers that stay in memory only for a few statements, as the original's label does in a deep copy:

       *copy = *original;
       if (copy->label)
           copy->label = strdup(copy->label);

   No load outside those statements can find such a pointer there. */
#ifndef SPAR_EFFECTS_POINTS_TO_OVERWRITES_H
#define SPAR_EFFECTS_POINTS_TO_OVERWRITES_H

#include "effects/points-to/copies.h"
#include "effects/points-to/pointers.h"

/* The statement in hand makes `copy`.  Returns the statements that may run while the pointer at `offset` in its target
   is still there, or null if it is not seen to be overwritten on every path. */
statement_set *lifetime_of_stored(function_analysis *analysis, const typed_copy &copy, HOST_WIDE_INT offset);

#endif
