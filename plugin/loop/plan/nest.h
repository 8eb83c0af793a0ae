/* A marked loop and the loops that it collapses, as the front end recognised them.  */
#ifndef SPAR_LOOP_PLAN_NEST_H
#define SPAR_LOOP_PLAN_NEST_H

#include "syntax/annotation.h"

#include <spar/abi.h>

struct loop_level {
    tree index;
    tree first;                        /* a constant, or a variable that is set before MARKER_BEGIN */
    tree count;                        /* likewise, a uint64_t */
    tree step;                         /* a constant of the index's type */
    tree written_first, written_bound; /* as the source has them; the first is null if no for-init gives it */
    tree_code test;
    bool downwards;
    bool may_wrap; /* the index may pass the end of its type's range */
};

/* MARKER_BEGIN and MARKER_END enclose the nest, which is still as written; MARKER_BODY and MARKER_NEXT its body.  */
struct loop_nest {
    annotation *mark;
    unsigned depth;
    bool is_uncaught;      /* no handler, in the body or around the loop, can take an exception */
    bool may_meet_handler; /* with what a function in another file throws */
    loop_level levels[SPAR_LOOP_DIMENSIONS];
    auto_vec<tree> range_variables; /* what the bounds were worked out from */
    auto_vec<tree> range_callees;   /* what they call, unless it is declared pure */
    auto_vec<tree> copy_sizes;      /* by clause: the bytes of a `private` or `reduce` variable, set like `count` */
};

loop_nest *nest_of(const annotation *mark);

/* Whether the loop is split over ranks, and whether its accesses must therefore, or for a device, all have ranges.  */
bool is_distributed(const annotation *mark);
bool needs_ranges(const annotation *mark);

/* The index after COUNTER iterations of its level, given the value in the first.  */
tree index_after(const loop_level &level, tree first, tree counter);

#endif
