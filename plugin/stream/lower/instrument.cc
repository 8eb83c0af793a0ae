/* Prepares the host's blocks for being copied into parts.  The host never runs them again. */
#include "gcc-compat.h"

#include "emit/code.h"
#include "stream/lower/layout.h"
#include "stream/lower/addresses.h"
#include "emit/records.h"
#include "stream/lower/objects.h"

tree stand_in_for(stream_layout *layout, tree field) {
    for (const stand_in &known : layout->stand_ins)
        if (known.field == field)
            return known.variable;
    tree variable = create_tmp_var(TREE_TYPE(field));
    TREE_ADDRESSABLE(variable) = true;
    layout->stand_ins.safe_push({.variable = variable, .field = field});
    return variable;
}

void assign_after(stream_plan *plan, gimple *existing, tree target, tree value) {
    tree assignment = build2(MODIFY_EXPR, TREE_TYPE(target), target, fold_convert(TREE_TYPE(target), value));
    basic_block next = stmt_ends_bb_p(existing) ? block_after(plan, existing) : gimple_bb(existing);
    if (!next)
        return;
    gimple_stmt_iterator at = next == gimple_bb(existing) ? gsi_for_stmt(existing) : gsi_last_bb(next);
    gsi_insert_seq_after(&at, lower_statement_at(assignment, existing), GSI_NEW_STMT);
}

static void remove_statement(gimple *statement) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_remove(&at, true);
}

static void record_survivors(stream_plan *plan, stream_layout *layout, gimple *statement) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names) {
        const stream_variable *variable = variable_of(plan, named.variable);
        if (named.kind != MENTION_ASSIGN || variable->role != ROLE_SURVIVOR)
            continue;
        assign_after(plan, statement, stand_in_for(layout, variable->assigned_field), integer_one_node);
        if (variable->is_register)
            assign_after(plan, statement, stand_in_for(layout, variable->frame_field), variable->decl);
    }
}

/* The stack of the part that saved it is another thread's. */
static bool restores_foreign_stack(stream_plan *plan, gimple *statement, unsigned part) {
    if (!gimple_call_builtin_p(statement, BUILT_IN_STACK_RESTORE))
        return false;
    const stream_variable *saved = variable_of(plan, gimple_call_arg(statement, 0));
    return !saved || !bitmap_bit_p(saved->assigners, part);
}

static void read_snapshot(stream_layout *layout, const snapshot &taken) {
    for (unsigned i = 1; i < gimple_num_ops(taken.reader); i++) {
        tree operand = gimple_op(taken.reader, i);
        if (operand && operand_equal_p(operand, taken.reference, 0))
            gimple_set_op(taken.reader, i, stand_in_for(layout, taken.field));
    }
}

static void attach_array(gcall *allocation, tree attachments) {
    tree pointer = gimple_call_lhs(allocation);
    tree bits = gimple_call_num_args(allocation) > 1 ? gimple_call_arg(allocation, 1) : size_int(BIGGEST_ALIGNMENT);
    tree call = build_call_to(runtime_function(RUNTIME_ITEM_ALLOCATE), {attachments, gimple_call_arg(allocation, 0),
                                                                        size_int(tree_to_uhwi(bits) / BITS_PER_UNIT)});
    if (pointer)
        emit_before(allocation, build2(MODIFY_EXPR, TREE_TYPE(pointer), pointer, call));
    remove_statement(allocation);
}

static void keep_attachments(stream_plan *plan, stream_layout *layout) {
    tree attachments = address_of(stand_in_for(layout, layout->attachments));
    for (const logged_write &write : plan->logged)
        emit_before(write.writer, build_call_to(runtime_function(RUNTIME_ITEM_REMEMBER),
                                                {attachments, address_of(unshare_expr(write.place)),
                                                 TYPE_SIZE_UNIT(TREE_TYPE(write.place))}));
    insert_undoing(plan, attachments);
    for (gcall *allocation : plan->lasting_arrays)
        attach_array(allocation, attachments);
}

static void make_copies(const refill &copies) {
    gimple_stmt_iterator at = gsi_for_stmt(copies.stand_ins[copies.stand_ins.length() - 1]);
    annotate_all_with_location(copies.code, input_location);
    gsi_insert_seq_after(&at, copies.code, GSI_SAME_STMT);
    for (gimple *statement : copies.stand_ins)
        remove_statement(statement);
}

void instrument_blocks(stream_plan *plan, stream_layout *layout) {
    for (unsigned i = 0, count = plan->blocks->blocks.length(); i < count; i++) {
        basic_block block = plan->blocks->blocks[i];
        auto_vec<gimple *> statements;
        for_each_statement(block, [&](gimple *statement) { statements.safe_push(statement); });
        for (gimple *statement : statements) {
            if (gimple_call_internal_p(statement, IFN_ASAN_MARK) ||
                restores_foreign_stack(plan, statement, facts_of(plan, block)->part))
                remove_statement(statement);
            else
                record_survivors(plan, layout, statement);
        }
    }
    for (const snapshot &taken : plan->snapshots)
        read_snapshot(layout, taken);
    insert_claims(plan);
    for (const awaited_turn &turn : plan->awaited)
        emit_before(turn.statement,
                    build_call_to(
                        runtime_function(turn.is_for_failures ? RUNTIME_ITEM_AWAIT_FAILURES : RUNTIME_ITEM_AWAIT_TURN),
                        {pointer_to_string(ACONCAT(("the change to '", turn.memory, "'", NULL)))}));
    if (layout->attachments)
        keep_attachments(plan, layout);
    divert_atomics(plan);
    for (const refill &copies : plan->shape->refills)
        if (!copies.stand_ins.is_empty())
            make_copies(copies);
    track_objects(plan, layout);
}
