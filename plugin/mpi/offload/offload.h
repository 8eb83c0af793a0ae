/* Under mpi: which parts of a stream may run on other ranks, and what they need there. */
#ifndef SPAR_MPI_OFFLOAD_OFFLOAD_H
#define SPAR_MPI_OFFLOAD_OFFLOAD_H

#include "mpi/facts.h"
#include "stream/plan/plan.h"

/* How far a pointer reaches for one use of it. */
struct pointer_view {
    tree type;
    tree count;     /* over the stream's variables; or null */
    unsigned flags; /* spar_slot_flag */
    bool takes_rest;
};

/* A variable that a part needs. */
struct live_value {
    const stream_variable *variable;
    unsigned flags = 0;           /* spar_live_flag */
    auto_vec<pointer_view> views; /* of a pointer in a register */
    auto_vec<tree> members;       /* that the part names, unless it names the whole */
    bool is_whole = false;
    bool is_argument = false; /* or result, of a stage */
    bool is_used_by_glue = false, is_used_by_statements = false;
};

struct remote_part {
    bool travels = false, writes_outside = false;
    fact_list facts;
    auto_delete_vec<live_value> live_values;
};

struct offload_plan {
    auto_delete_vec<remote_part> parts; /* by part, without the epilogue */
    part_scope scope;
};

/* arguments.cc, after the cuts: computes the arguments of later stages as early as it can, so that the root rank knows
   what they point to. */
void hoist_arguments(stream_plan *plan);

/* glue.cc: whether the code between two stages may run where they do. */
bool glue_may_travel(stream_plan *plan, unsigned segment);

/* The same for those of a part's stages that are statements, with a warning if not. */
bool statements_may_travel(stream_plan *plan, unsigned part);
void give_keys(stream_plan *plan, part_scope *scope);

/* live-values.cc: lists and checks what one part needs. */
struct inspection;
void list_live_values(stream_plan *plan, unsigned part, inspection *look);

/* The uses by this part of memory outside the item that another part uses too, where one of the two writes. */
void find_crossings(stream_plan *plan, unsigned part, vec<const use *> *result);

/* tables.cc */
struct stream_layout;
tree describe_offload(stream_plan *plan, const stream_layout *layout, tree stream);

#endif
