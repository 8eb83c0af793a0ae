/* Makes errno the item's own.  The frame has the last value that the item set, if any; the sink, which sees the items
   in order, carries it from one to the next. */
#include "gcc-compat.h"

#include "stream/lower/writer.h"

static const int NOT_SET = INT_MIN;

static tree not_set() {
    return build_int_cst(integer_type_node, NOT_SET);
}
static tree thread_errno(const part_writer *writer) {
    return object_at(writer->errno_pointer, integer_type_node);
}
static unsigned flags_of(const part_writer *writer) {
    return writer->plan->parts[writer->part]->flags;
}
static bool carries(const part_writer *writer) {
    return writer->part >= sink_of(writer->plan);
}

static bool is_ever_set(const part_writer *writer) {
    return writer->layout->item_errno || (writer->plan->parts[sink_of(writer->plan)]->flags & EFFECT_SETS_ERRNO);
}

/* Zero would hide that the part has set errno to zero, but is the kinder value for code that reads it. */
static tree blank_errno(const part_writer *writer) {
    if (!is_ever_set(writer))
        return writer->in_context(writer->layout->carried_errno);
    bool is_named_later = writer->plan->host_names_errno;
    for (unsigned part = writer->part + 1; part < writer->plan->parts.length(); part++)
        is_named_later |= (writer->plan->parts[part]->flags & EFFECT_NAMES_ERRNO) != 0;
    bool zero_matters = is_named_later || (flags_of(writer) & EFFECT_ASSIGNS_ERRNO);
    return zero_matters && !(flags_of(writer) & EFFECT_READS_ERRNO) ? not_set() : integer_zero_node;
}

void receive_errno(part_writer *writer) {
    const stream_layout *layout = writer->layout;
    if (carries(writer) ? !layout->carried_errno : !(flags_of(writer) & (EFFECT_SETS_ERRNO | EFFECT_READS_ERRNO)))
        return;
    writer->errno_pointer = emit_value(writer->block, build_call_to(runtime_function(RUNTIME_ERRNO_LOCATION), {}));
    writer->errno_at_start = new_variable(integer_type_node, "error");
    if (carries(writer))
        emit_assign(writer->block, thread_errno(writer), writer->in_context(layout->carried_errno));
}

void begin_item_errno(part_writer *writer) {
    tree field = writer->layout->item_errno;
    if (field && writer->part == SOURCE)
        emit_assign(writer->block, writer->in_frame(field), not_set());
    if (!writer->errno_pointer)
        return;
    tree target = carries(writer) ? thread_errno(writer) : writer->errno_at_start;
    if (!carries(writer))
        emit_assign(writer->block, target, blank_errno(writer));
    if (field && writer->part != SOURCE)
        emit_assign(emit_if(&writer->block, compare(NE_EXPR, writer->in_frame(field), not_set())), target,
                    writer->in_frame(field));
    if (!carries(writer))
        emit_assign(writer->block, thread_errno(writer), target);
}

/* Code that assigns errno may assign the value that it started with, and that must count as a change. */
void note_errno_assignments(part_writer *writer) {
    if (carries(writer) || !(flags_of(writer) & EFFECT_READS_ERRNO))
        return;
    for (basic_block block : writer->plan->parts[writer->part]->blocks) {
        if (!(facts_of(writer->plan, block)->flags & EFFECT_ASSIGNS_ERRNO))
            continue;
        gimple_stmt_iterator start = gsi_after_labels(outline_copy_of(writer->copy, block));
        gsi_insert_before(&start, gimple_build_assign(writer->errno_at_start, not_set()), GSI_SAME_STMT);
    }
}

void end_item_errno(part_writer *writer) {
    if (carries(writer) || !(flags_of(writer) & EFFECT_SETS_ERRNO))
        return;
    emit_assign(emit_if(&writer->block, compare(NE_EXPR, thread_errno(writer), writer->errno_at_start)),
                writer->in_frame(writer->layout->item_errno), thread_errno(writer));
}

void return_errno(part_writer *writer) {
    if (writer->is_sink() && is_ever_set(writer))
        emit_assign(writer->block, writer->in_context(writer->layout->carried_errno), thread_errno(writer));
}
