/* One of a stream's functions under construction, and the pieces of code that move its variables about. */
#ifndef SPAR_STREAM_LOWER_WRITER_H
#define SPAR_STREAM_LOWER_WRITER_H

#include "emit/outline.h"
#include "stream/lower/layout.h"

/* A pointer of the new function that is set anew for each item. */
struct frame_pointer {
    tree pointer, field;
};

struct part_writer {
    stream_plan *plan;
    const stream_layout *layout;
    unsigned part;
    outline *copy;
    basic_block block; /* where code goes next */

    tree context, frame; /* pointers */
    tree copies = NULL_TREE;
    tree items_begun = NULL_TREE;
    tree exceptions = NULL_TREE; /* the thread's, when the call began */
    auto_vec<frame_pointer> frame_pointers;
    tree errno_pointer = NULL_TREE, errno_at_start = NULL_TREE;

    tree local(tree host_expression) const {
        return outline_expression(copy, host_expression);
    }
    tree in_context(tree field) const {
        return member_of(object_at(context, layout->context), field);
    }
    tree in_frame(tree field) const {
        return member_of(object_at(frame, layout->frame), field);
    }
    bool is_epilogue() const {
        return part == epilogue_of(plan);
    }
    bool is_sink() const {
        return part == sink_of(plan);
    }
};

/* For a copy of a variable that need have no value yet. */
void emit_quiet_assign(basic_block block, tree target, tree value);

/* moves.cc.  Once for each call: */
void receive_variables(part_writer *writer);
void return_variables(part_writer *writer);

/* For each item: before its code; where it enters this part; where it leaves; and after that, even if it passed by. */
void bind_frame(part_writer *writer);
void load_crossing(part_writer *writer, basic_block target);
void store_crossing(part_writer *writer, basic_block target);
void publish_state(part_writer *writer);
void commit_survivors(part_writer *writer);

/* In the epilogue, for an item that left from the part whose number `leaver` holds. */
void rewind_state(part_writer *writer, tree leaver);

/* folds.cc: as the source begins an item, and as the sink or the epilogue ends it. */
void clear_shares(part_writer *writer);
void fold_shares(part_writer *writer);

/* same-files.cc: `window`, or 1 if two of the stream's handles are one file. */
tree emit_window(basic_block block, const stream_plan *plan, tree window);

/* item-errno.cc, in the order of their use. */
void receive_errno(part_writer *writer);
void note_errno_assignments(part_writer *writer);
void begin_item_errno(part_writer *writer);
void end_item_errno(part_writer *writer);
void return_errno(part_writer *writer);

#endif
