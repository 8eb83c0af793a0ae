/* Moves variables between a part's function, the context and the frames. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "effects/portable.h"
#include "stream/lower/writer.h"

/* A larger variable has only its pointers cleared. */
static const HOST_WIDE_INT MOST_CLEARED_BYTES = 1024;

void emit_quiet_assign(basic_block block, tree target, tree value) {
    gimple_stmt_iterator at = gsi_last_bb(block);
    emit_assign(block, target, value);
    if (gsi_end_p(at))
        at = gsi_start_bb(block);
    else
        gsi_next(&at);
    for (; !gsi_end_p(at); gsi_next(&at))
        gimple_set_no_warning(gsi_stmt(at), true);
}

static bool is_used(const part_writer *writer, const stream_variable *variable) {
    return bitmap_bit_p(variable->parts, writer->part);
}

/* Whether this part sees the value that the owner had for the item, rather than the context's. */
static bool reads_from_frame(const part_writer *writer, const stream_variable *variable) {
    return variable->is_register && variable->role == ROLE_OUTER && variable->owner < writer->part &&
           !writer->is_epilogue();
}

static tree offset_pointer(const part_writer *writer, tree base, const stream_variable *variable) {
    return fold_build_pointer_plus(base, writer->in_context(variable->offset_field));
}

/* The statements treat it as memory, so its replacement is no register either. */
static void replace_pointer(part_writer *writer, tree decl) {
    if (is_gimple_reg(decl))
        return;
    tree own =
        create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(writer->local(build_zero_cst(TREE_TYPE(decl))))), name_of(decl));
    TREE_ADDRESSABLE(own) = true;
    outline_replace(writer->copy, decl, own);
}

static void receive_original(part_writer *writer, const stream_variable *variable, bool is_value) {
    tree held = writer->in_context(variable->context_field);
    emit_assign(writer->block,
                is_value ? writer->local(variable->decl) : outline_redirect(writer->copy, variable->decl), held);
}

static void receive_copy(part_writer *writer, const stream_variable *variable) {
    if (variable->has_elements)
        replace_pointer(writer, variable->decl);
    if (writer->is_epilogue())
        receive_original(writer, variable, variable->has_elements);
    else if (variable->is_folded)
        writer->frame_pointers.safe_push(
            {.pointer = outline_redirect(writer->copy, variable->decl), .field = variable->share_field});
    else if (variable->has_elements)
        emit_assign(writer->block, writer->local(variable->decl), offset_pointer(writer, writer->copies, variable));
    else
        emit_assign(writer->block, outline_redirect(writer->copy, variable->decl),
                    address_of(member_of(object_at(writer->copies, writer->layout->copies), variable->copies_field)));
}

static void receive(part_writer *writer, const stream_variable *variable) {
    tree decl = variable->decl;
    if (lives_in_frame(variable))
        writer->frame_pointers.safe_push(
            {.pointer = outline_redirect(writer->copy, decl), .field = variable->frame_field});
    else if (variable->role == ROLE_COPY)
        receive_copy(writer, variable);
    else if (variable->role == ROLE_BUFFER)
        replace_pointer(writer, decl);
    else if (variable->first_value &&
             (bitmap_empty_p(variable->assigners) || (writer->part == SOURCE && variable->owner == SOURCE)))
        emit_assign(writer->block, writer->local(decl), variable->first_value);
    else if (variable->role == ROLE_OUTER && variable->context_field && !reads_from_frame(writer, variable))
        receive_original(writer, variable, variable->is_register);
    else if (variable->role == ROLE_ITEM && variable->given && variable->is_register)
        emit_assign(writer->block, writer->local(decl), build_zero_cst(TREE_TYPE(decl)));
}

void receive_variables(part_writer *writer) {
    for (const stream_variable *variable : writer->plan->variables)
        if (is_used(writer, variable))
            receive(writer, variable);
    for (const stand_in &each : writer->layout->stand_ins)
        writer->frame_pointers.safe_push(
            {.pointer = outline_redirect(writer->copy, each.variable), .field = each.field});
    if (writer->part != SOURCE || !writer->layout->item_number)
        return;
    writer->items_begun = new_variable(uint64_type_node, "items");
    emit_assign(writer->block, writer->items_begun, integer_zero_node);
}

void return_variables(part_writer *writer) {
    for (const stream_variable *variable : writer->plan->variables)
        if (variable->role == ROLE_OUTER && variable->is_register && bitmap_bit_p(variable->assigners, writer->part))
            emit_quiet_assign(writer->block, writer->in_context(variable->context_field),
                              writer->local(variable->decl));
}

/* libspar follows the pointers in a frame, so it must not find the last item's there. */
static void clear_live_value(part_writer *writer, const stream_variable *variable) {
    tree field = variable->frame_field, type = TREE_TYPE(field);
    if (variable->is_register ? !writer->layout->is_routed && variable->role != ROLE_SURVIVOR : is_plain(type))
        return;
    auto_vec<pointer_member> members;
    if (size_of(type) > MOST_CLEARED_BYTES)
        collect_pointer_members(type, &members);
    if (members.is_empty())
        members.safe_push({.offset = 0, .bytes = ALL_BYTES, .type = NULL_TREE, .is_only_read = false});
    for (const pointer_member &member : members) {
        HOST_WIDE_INT low = MAX(member.bytes.low, 0), high = MIN(member.bytes.high, size_of(type));
        emit_statement(writer->block,
                       build_call_to(builtin_decl_explicit(BUILT_IN_MEMSET),
                                     {fold_build_pointer_plus_hwi(writer->frame, int_byte_position(field) + low),
                                      integer_zero_node, size_int(MAX(high - low, 0))}));
    }
}

void bind_frame(part_writer *writer) {
    for (const frame_pointer &each : writer->frame_pointers)
        emit_assign(writer->block, each.pointer, address_of(writer->in_frame(each.field)));
    for (const stream_variable *variable : writer->plan->variables) {
        if (writer->part == SOURCE && variable->frame_field && variable->is_sent)
            clear_live_value(writer, variable);
        if (variable->role == ROLE_BUFFER && is_used(writer, variable))
            emit_assign(writer->block, writer->local(variable->decl), offset_pointer(writer, writer->frame, variable));
        if (variable->role == ROLE_SURVIVOR && writer->part == SOURCE)
            emit_assign(writer->block, writer->in_frame(variable->assigned_field), integer_zero_node);
    }
    if (writer->layout->attachments && writer->part == SOURCE)
        emit_assign(writer->block, writer->in_frame(writer->layout->attachments), null_pointer_node);
    if (!writer->items_begun)
        return;
    emit_assign(writer->block, writer->items_begun,
                build2(PLUS_EXPR, uint64_type_node, writer->items_begun, build_one_cst(uint64_type_node)));
    emit_assign(writer->block, writer->in_frame(writer->layout->item_number), writer->items_begun);
}

static bool crosses_to(const part_writer *writer, const stream_variable *variable, basic_block target) {
    return variable->is_register && variable->frame_field && is_used(writer, variable) &&
           is_live_at(writer->plan->live, variable->decl, target);
}

void load_crossing(part_writer *writer, basic_block target) {
    for (const stream_variable *variable : writer->plan->variables)
        if (crosses_to(writer, variable, target) &&
            (variable->role != ROLE_OUTER || reads_from_frame(writer, variable)))
            emit_assign(writer->block, writer->local(variable->decl), writer->in_frame(variable->frame_field));
}

void store_crossing(part_writer *writer, basic_block target) {
    for (const stream_variable *variable : writer->plan->variables)
        if (variable->role == ROLE_ITEM && crosses_to(writer, variable, target) &&
            bitmap_bit_p(variable->assigners, writer->part))
            emit_quiet_assign(writer->block, writer->in_frame(variable->frame_field), writer->local(variable->decl));
}

static void take_snapshot(part_writer *writer, const snapshot &taken) {
    tree reference = writer->local(taken.reference), base = get_base_address(taken.reference);
    basic_block block = writer->block;
    /* The reader may test the pointer first. */
    if (TREE_CODE(base) == MEM_REF)
        block = emit_if(&writer->block, writer->local(TREE_OPERAND(base, 0)));
    emit_quiet_assign(block, writer->in_frame(taken.field), reference);
}

static tree bytes_of(tree address, const saved_bytes &saved) {
    return build2(MEM_REF, TREE_TYPE(saved.field), address, build_int_cst(ptr_type_node, saved.bytes.low));
}

void publish_state(part_writer *writer) {
    const stream_plan *plan = writer->plan;
    for (const stream_variable *variable : plan->variables)
        if (variable->owner == writer->part && variable->frame_field)
            emit_quiet_assign(writer->block, writer->in_frame(variable->frame_field), writer->local(variable->decl));
    for (const snapshot &taken : plan->snapshots)
        if (taken.part == writer->part)
            take_snapshot(writer, taken);
    for (const saved_bytes &saved : plan->saved)
        if (saved.part == writer->part)
            emit_quiet_assign(writer->block, writer->in_frame(saved.field),
                              bytes_of(emit_value(writer->block, address_of(writer->local(saved.variable))), saved));
}

static tree original_of(const part_writer *writer, const stream_variable *variable) {
    tree held = writer->in_context(variable->context_field);
    return variable->is_register ? held : object_at(emit_value(writer->block, held), TREE_TYPE(variable->frame_field));
}

/* `assigned` leads to the block in hand.  Returns a block on that way which an overtaken item passes by. */
static basic_block if_newest(part_writer *writer, basic_block assigned, const stream_variable *variable) {
    tree number = writer->in_frame(writer->layout->item_number), newest = writer->in_context(variable->newest_field);
    remove_edge(single_succ_edge(assigned));
    basic_block is_newest = emit_if(&assigned, compare(GE_EXPR, number, newest));
    emit_goto(assigned, writer->block);
    emit_assign(is_newest, newest, number);
    return is_newest;
}

void commit_survivors(part_writer *writer) {
    for (const stream_variable *variable : writer->plan->variables) {
        if (variable->role != ROLE_SURVIVOR)
            continue;
        tree original = original_of(writer, variable);
        basic_block commit = emit_if(&writer->block, writer->in_frame(variable->assigned_field));
        if (variable->newest_field)
            commit = if_newest(writer, commit, variable);
        emit_assign(commit, original, writer->in_frame(variable->frame_field));
    }
}

static basic_block if_ahead(part_writer *writer, tree leaver, unsigned part) {
    return emit_if(&writer->block, compare(GT_EXPR, leaver, size_int(part)));
}

void rewind_state(part_writer *writer, tree leaver) {
    for (const stream_variable *variable : writer->plan->variables) {
        if (!variable->is_rewound)
            continue;
        basic_block ahead = if_ahead(writer, leaver, variable->owner);
        tree value = emit_value(ahead, writer->in_frame(variable->frame_field));
        emit_assign(ahead, writer->in_context(variable->context_field), value);
        if (is_used(writer, variable))
            emit_assign(ahead, writer->local(variable->decl), value);
    }
    for (const saved_bytes &saved : writer->plan->saved) {
        basic_block ahead = if_ahead(writer, leaver, saved.part);
        tree address = is_global_var(saved.variable)
                           ? address_of(saved.variable)
                           : writer->in_context(variable_of(writer->plan, saved.variable)->context_field);
        emit_assign(ahead, bytes_of(emit_value(ahead, address), saved), writer->in_frame(saved.field));
    }
}
