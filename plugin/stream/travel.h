/* Under mpi: which parts of a stream may run on other ranks, and what they need there. */
#ifndef SPAR_STREAM_TRAVEL_H
#define SPAR_STREAM_TRAVEL_H

#include "mpi/facts.h"
#include "stream/plan.h"

/* How far a pointer reaches for one use of it. */
struct pointer_view {
    tree type;
    tree count;     /* over the stream's variables; or null */
    unsigned flags; /* spar_slot_flag */
    bool takes_rest;
};

/* A variable that a part needs. */
struct luggage {
    const stream_variable *variable;
    unsigned flags = 0;           /* spar_root_flag */
    auto_vec<pointer_view> views; /* of a pointer in a register */
    auto_vec<tree> members;       /* that the part names, unless it names the whole */
    bool is_whole = false;
    bool is_argument = false; /* or result, of a stage */
    bool is_used_by_glue = false;
};

struct leg {
    bool travels = false, writes_outside = false;
    fact_list facts;
    auto_delete_vec<luggage> bags;
};

struct travel_plan {
    auto_delete_vec<leg> legs; /* by part, without the epilogue */
    part_scope scope;
};

inline bool may_travel(const stream_part *part) {
    return !part->is_serial && !part->is_local && !part->stages.is_empty();
}

/* travel-arguments.cc, after the cuts: computes the arguments of later stages as early as it can, so that home knows
   what they point to. */
void hoist_arguments(stream_plan *plan);

/* travel-glue.cc: whether the code between two stages may run where they do. */
bool glue_may_travel(stream_plan *plan, unsigned segment);
void give_keys(stream_plan *plan, part_scope *scope);

/* travel.cc: sets plan->travel; false after an error. */
bool plan_travel(stream_plan *plan);

/* travel-luggage.cc: lists and checks what one part needs. */
struct inspection;
void pack_luggage(stream_plan *plan, unsigned part, inspection *look);

/* The uses by this part of memory outside the item that another part uses too, where one of the two writes. */
void find_crossings(stream_plan *plan, unsigned part, vec<const use *> *result);

/* travel-tables.cc */
struct stream_layout;
tree describe_travel(stream_plan *plan, const stream_layout *layout, tree stream);

/* Whether a part that travels has this variable in its frame, or uses its copy. */
bool is_luggage(const stream_plan *plan, const stream_variable *variable);

#endif
