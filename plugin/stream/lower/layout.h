/* Storage for a planned stream: the context, each item's frame, and each worker's copies. */
#ifndef SPAR_STREAM_LOWER_LAYOUT_H
#define SPAR_STREAM_LOWER_LAYOUT_H

#include "stream/plan/plan.h"

/* A variable of the host that its blocks name in place of a field of the frame, until they are copied into parts. */
struct stand_in {
    tree variable, field;
};

/* A C++ object in the frame: all of a variable, or a member that is constructed before the rest. */
struct frame_object {
    const stream_variable *variable;
    HOST_WIDE_INT offset, size;
    tree destructor;
    gimple *destruction; /* one of the program's; null if the stream itself makes the object */
    tree alive_field;
};

/* Values of a frame's `resume`; n + 1 stands for targets[n]. */
const int ITEM_FINISHED = 0;

struct stream_layout {
    tree context, frame, copies; /* record types */
    tree workers, window, frame_bytes, copies_bytes, most_in_flight, in_order_from, needs_claims;
    tree carried_errno = NULL_TREE; /* in the context: as the last finished item left it */

    tree resume;
    tree item_number = NULL_TREE;
    tree attachments = NULL_TREE;
    tree item_errno = NULL_TREE;
    auto_vec<stand_in> stand_ins;
    auto_vec<frame_object> objects; /* in the order of their construction */
    tree exceptions = NULL_TREE;    /* a spar_exceptions */

    auto_vec<basic_block> targets; /* at which an item may go on in another part, or outside the loop */
    auto_vec<basic_block> ways_out;
    bool is_routed = false; /* some part needs `resume` to know what to do with an item */
};

void lay_out_stream(stream_plan *plan, stream_layout *layout);

/* A guess that items own no memory but their frames: all that those point to is const. */
bool has_light_items(const stream_plan *plan, const stream_layout *layout);

int resume_value(const stream_layout *layout, basic_block target);

/* Whether the frame has the variable itself, rather than the value of a register. */
inline bool lives_in_frame(const stream_variable *variable) {
    return variable->frame_field && !variable->is_register;
}

/* Whether the context has the variable's value, rather than its address. */
inline bool is_held_by_value(const stream_variable *variable) {
    return variable->is_register || (variable->has_elements && variable->role != ROLE_OUTER);
}

/* Of what follows the frame or the copies: a variable's run-time elements. */
unsigned elements_alignment(const stream_variable *variable);

/* instrument.cc: changes the host's blocks so that their copies keep the frame up to date. */
void instrument_blocks(stream_plan *plan, stream_layout *layout);
tree stand_in_for(stream_layout *layout, tree field);
void assign_after(stream_plan *plan, gimple *existing, tree target, tree value);

/* folds.cc: the type of an item's share of a folded reduction; and the change to the host's blocks and their callees. */
tree share_type(const stream_variable *variable);
void keep_terms(stream_plan *plan);

/* part.cc: the spar_part_function of the source or a later part, or the epilogue. */
tree outline_part(stream_plan *plan, const stream_layout *layout, unsigned part);

/* The same as a counted loop; see spares.h. */
tree outline_part_spare(stream_plan *plan, const stream_layout *layout, unsigned part);

/* The last three are for the variables of parts that travel. */
enum copies_work { SET_UP, TEAR_DOWN, COMBINE, SET_UP_ON_RANKS, FINISH_SCRATCH_ON_RANKS, MERGE_FROM_RANKS };

/* copies.cc: null if there is nothing to do. */
tree outline_copies(stream_plan *plan, const stream_layout *layout, copies_work work);
unsigned copies_flags(const stream_plan *plan); /* of spar_copies_flag */

#endif
