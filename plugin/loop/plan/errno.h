/* What marked loops do with errno, and whether the program looks at it afterwards.  All of it works before SSA form.  */
#ifndef SPAR_LOOP_PLAN_ERRNO_H
#define SPAR_LOOP_PLAN_ERRNO_H

#include "effects/points-to/effects.h"

/* See spar_errno_use.  */
struct errno_plan {
    bool is_set = false, is_assigned = false, is_read_first = false;
    bool is_watched = false;          /* by this file */
    const char *math_function = NULL; /* one that may set it, which on a device it would not */
    bool has_square_roots = false;    /* which the pool is faster without errno for */
};

/* For the loop of the current function that has these blocks, and goes on at AFTER.  */
errno_plan plan_errno(function_analysis *analysis, const region &body, basic_block after);

/* The address of a weak symbol, which every file defines that may test what another file's loop leaves in errno.  */
tree errno_watcher();

/* Defines that symbol if this file is such a one.  */
void announce_errno_watcher();

#endif
