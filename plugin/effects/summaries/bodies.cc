/* The operations of the current function's statements. */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "effects/points-to/copies.h"
#include "effects/region.h"
#include "effects/summaries/writer.h"
#include "effects/calls/std.h"
#include "effects/throws.h"

static void write_access(body_writer *writer, const statement_access &access) {
    if (access.kind == ACCESS_ESCAPE || access.is_atomic || is_virtual_table_pointer(access.reference) ||
        (writer->region && !writer->part))
        return;
    operation_code code = access.kind == ACCESS_READ ? OP_READ : OP_WRITE;
    if (!access.reference)
        return access_place(writer, code, place_at(value_of(writer, access.pointer)), NULL_TREE);
    tree base = get_base_address(access.reference);
    if (standard_stream(base) ||
        (!writer->region && auto_var_p(base) && !(writer->stretch && writer->stretch->number_of(base) >= 0)))
        return;
    if (writer->region && code == OP_READ && writer->region->snapshots.contains(writer->statement))
        return;
    unsigned flags = writer->lock == LOCKED && is_tally(writer->statement) ? OP_IS_TALLY : 0;
    if (writer->lock == LOCKED)
        flags |= OP_IS_LOCKED;
    if (is_string_access(writer->statement, access))
        flags |= OP_IS_STRING;
    if (code == OP_WRITE && gimple_assign_single_p(writer->statement) &&
        CONSTANT_CLASS_P(gimple_assign_rhs1(writer->statement)))
        flags |= OP_SETS_CONSTANT;
    access_place(writer, code, place_of(writer, access.reference), access.size, flags);
}

static void write_copy(body_writer *writer, tree target, tree source) {
    tree type = TREE_TYPE(source);
    if (AGGREGATE_TYPE_P(type)) {
        if (is_memory(source) && may_contain_pointers(type))
            copy_pointers(writer, place_of(writer, target), place_of(writer, source), type);
    } else if (hides_pointer(writer, source, false)) {
        int value = value_of(writer, source);
        if (value)
            store_to(writer, place_of(writer, target), value, TREE_TYPE(target));
    }
}

static void write_assignment(body_writer *writer, gassign *assignment) {
    tree target = gimple_assign_lhs(assignment);
    for (unsigned i = 1; i < gimple_num_ops(assignment); i++)
        note_taken(gimple_op(assignment, i), TREE_TYPE(target));
    typed_copy copy;
    if (is_folded_copy(target) && find_typed_copy(assignment, &copy))
        write_copy(writer, copy.target, copy.source);
    else if (!is_gimple_reg(target) && gimple_assign_single_p(assignment))
        write_copy(writer, target, gimple_assign_rhs1(assignment));
    else if (is_gimple_reg(target) && POINTER_TYPE_P(TREE_TYPE(target)))
        assign_register(writer, target, assigned_value(writer, assignment));
}

/* The value of an int that is a call's result, and so may be a descriptor; or 0. */
static int opened_descriptor(body_writer *writer, tree variable, unsigned depth) {
    const variable_record *found = is_gimple_reg(variable) ? writer->variables.get(variable) : NULL;
    if (!found || depth > 1)
        return 0;
    int result = found->has_call_result ? found->any_value : 0;
    if (found->assignment_count <= MOST_STORES)
        for_each_assignment(writer, variable_record(*found), [&](const assignment &each) {
            if (!result && gimple_assign_single_p(each.statement))
                result = opened_descriptor(writer, gimple_assign_rhs1(each.statement), depth + 1);
        });
    return result;
}

static void write_return(body_writer *writer, tree returned) {
    tree result = DECL_RESULT(current_function_decl);
    if (!returned || writer->region || (returned == result && !is_gimple_reg(result)) || DECL_BY_REFERENCE(result))
        return;
    note_taken(returned, TREE_TYPE(result));
    if (TYPE_MAIN_VARIANT(TREE_TYPE(returned)) != integer_type_node || !is_gimple_reg(returned))
        return write_copy(writer, result, returned);
    if (int value = opened_descriptor(writer, returned, 0))
        store_to(writer, place_of(writer, result), value, integer_type_node);
}

static void note_done(body_writer *writer, gimple *store) {
    tree key = place_key(gimple_get_lhs(store));
    const variable_record *record = key ? writer->places.get(key) : NULL;
    if (record && record->assignment_count <= MOST_STORES)
        for_each_assignment(writer, *record, [&](assignment &each) { each.is_done |= each.statement == store; });
}

static void write_statement(body_writer *writer, gimple *statement) {
    if (is_gimple_debug(statement) || gimple_clobber_p(statement) ||
        (writer->stretch && writer->stretch->is_foreseen(statement)))
        return;
    writer->statement = statement;
    writer->is_quiet = writer->stretch && !writer->stretch->hiding.contains(statement);
    if (LOCATION_LOCUS(gimple_location(statement)) > BUILTINS_LOCATION)
        writer->location = gimple_location(statement);
    for (const statement_access &access : accesses_of(statement))
        write_access(writer, access);
    if (gassign *assignment = dyn_cast<gassign *>(statement))
        write_assignment(writer, assignment);
    else if (gcall *call = dyn_cast<gcall *>(statement))
        write_call(writer, call);
    else if (greturn *exit = dyn_cast<greturn *>(statement))
        write_return(writer, gimple_return_retval(exit));
    tree target = gimple_get_lhs(statement);
    if (target && POINTER_TYPE_P(TREE_TYPE(target)) && !is_gimple_reg(target))
        note_done(writer, statement);
}

/* What a function does on its way to ending the process is left out.  Such a path is seldom taken, and an exit waits
   for the earlier items. */
static void list_blocks(const body_writer *writer, vec<basic_block> *blocks) {
    auto_vec<int, 32> order;
    order.safe_grow(n_basic_blocks_for_fn(cfun));
    order.truncate(pre_and_rev_post_order_compute_fn(cfun, NULL, order.address(), false));
    auto_bitmap fatal;
    find_fatal_blocks(fatal, true);
    for (int index : order)
        if (writer->region || !bitmap_bit_p(fatal, index))
            blocks->safe_push(BASIC_BLOCK_FOR_FN(cfun, index));
}

/* A function that never returns may still hand out the addresses of others. */
static void note_taken_elsewhere(const vec<basic_block> &written) {
    if (written.length() + NUM_FIXED_BLOCKS == unsigned(n_basic_blocks_for_fn(cfun)))
        return;
    ipa_ref *reference;
    cgraph_node *node = cgraph_node::get(current_function_decl);
    for (unsigned i = 0; node->iterate_reference(i, reference); i++)
        if (is_a<cgraph_node *>(reference->referred) && reference->stmt &&
            !written.contains(gimple_bb(reference->stmt)))
            note_taken(build_fold_addr_expr(reference->referred->decl), NULL_TREE);
}

unsigned outside_body_flags(const call_description &description) {
    file_use direction = inline_file_use(description);
    return (may_leave(description) ? BODY_MAY_LEAVE : 0) | (may_change_files(description) ? BODY_CHANGES_FILES : 0) |
           (description.kind == CALL_KNOWN && may_change_files(description) ? BODY_NAMES_FILES : 0) |
           (direction == FILE_INPUT ? BODY_READS_INLINE : 0) | (direction == FILE_OUTPUT ? BODY_PRINTS_INLINE : 0) |
           (may_print(description) ? BODY_PRINTS : 0);
}

/* A statement on a path that ends the process has no operations, so it may use only constants and local variables. */
static bool has_hidden_effects(gimple *statement, const call_description *description, bool is_written) {
    if (is_a<gasm *>(statement) || (gimple_has_volatile_ops(statement) && !gimple_clobber_p(statement)))
        return true;
    unsigned flags = description && description->kind == CALL_KNOWN ? description->flags : 0;
    bool ends = flags & (CALL_EXITS | CALL_ABORTS);
    if (!ends &&
        ((flags & (CALL_SYNCHRONIZES | CALL_LOCKS | CALL_UNLOCKS | CALL_UNWINDS | CALL_FORKS)) ||
         ((flags & (CALL_EXTERNAL | CALL_IRREVERSIBLE)) && !(flags & (CALL_PRINTS | CALL_FLUSHES | CALL_READS_CLOCK)))))
        return true;
    if (description && description->kind != CALL_KNOWN)
        return !is_written;
    for (const statement_access &access : accesses_of(statement, description)) {
        tree pointer = access.reference ? NULL_TREE : access.pointer;
        tree base = access.reference                  ? get_base_address(access.reference)
                    : TREE_CODE(pointer) == ADDR_EXPR ? get_base_address(TREE_OPERAND(pointer, 0))
                                                      : NULL_TREE;
        bool is_own = base ? auto_var_p(base) || CONSTANT_CLASS_P(base) || standard_stream(base) ||
                                 (VAR_P(base) && TREE_READONLY(base))
                           : POINTER_TYPE_P(TREE_TYPE(pointer)) && is_file_type(TREE_TYPE(TREE_TYPE(pointer)));
        if (access.is_atomic || (!is_written && (!is_own || access.is_inner)))
            return true;
    }
    return false;
}

/* Such a function's atomic counts are balanced by the object's destruction. */
static bool may_count_objects() {
    tree function = current_function_decl;
    return lang_GNU_CXX() &&
           (DECL_CXX_CONSTRUCTOR_P(function) || DECL_CXX_DESTRUCTOR_P(function) || is_from_std(function));
}

/* Of the calls for which there is no OP_CALL. */
static unsigned outside_body_flags(const vec<basic_block> &written) {
    auto_sbitmap is_written(last_basic_block_for_fn(cfun));
    bitmap_clear(is_written);
    for (basic_block block : written)
        bitmap_set_bit(is_written, block->index);
    unsigned flags = 0;
    for (gimple *statement : statements_of(cfun)) {
        bool has_operations = bitmap_bit_p(is_written, gimple_bb(statement)->index);
        if (!is_gimple_call(statement)) {
            flags |= has_hidden_effects(statement, NULL, has_operations) ? BODY_HAS_HIDDEN_EFFECTS : 0;
            continue;
        }
        call_description description(as_a<gcall *>(statement));
        flags |= has_hidden_effects(statement, &description, has_operations) ? BODY_HAS_HIDDEN_EFFECTS : 0;
        flags |= is_seen_to_throw(as_a<gcall *>(statement)) ? BODY_MAY_LEAVE | BODY_THROWS : 0;
        flags |= may_run_out_of_memory(as_a<gcall *>(statement)) ? BODY_MAY_RUN_OUT : 0;
        flags |= writes_atomically(as_a<gcall *>(statement)) && !may_count_objects() ? BODY_WRITES_ATOMICALLY : 0;
        tree callee = gimple_call_fndecl(statement);
        flags |= callee && !gimple_has_body_p(callee) && may_throw_library_type(callee) ? BODY_THROWS : 0;
        if (description.kind == CALL_KNOWN)
            flags |= outside_body_flags(description) | (description.flags & CALL_READS_CLOCK ? BODY_READS_CLOCK : 0) |
                     (checks_output(as_a<gcall *>(statement), description) ? BODY_CHECKS_OUTPUT : 0);
        else if (!has_operations)
            flags |= BODY_MAY_LEAVE;
    }
    return flags;
}

void write_statements(body_writer *writer, body_heading *heading) {
    auto_vec<basic_block, 32> blocks;
    if (writer->stretch) {
        blocks.safe_splice(writer->stretch->blocks);
    } else {
        list_blocks(writer, &blocks);
        heading->flags |= outside_body_flags(blocks);
        note_taken_elsewhere(blocks);
    }
    index_assignments(writer, blocks);
    declare_parameters(writer, heading);
    auto_vec<lock_state, 32> locks; /* at the end of each block */
    while (locks.length() < unsigned(last_basic_block_for_fn(cfun)))
        locks.safe_push(locks.length() == ENTRY_BLOCK ? UNLOCKED : RUNS_ONCE);
    if (writer->stretch)
        for (edge step : predecessors(blocks[0]))
            locks[step->src->index] = UNLOCKED;
    for (unsigned i = 0; writer->stretch && i < writer->stretch->prelude.length(); i++)
        write_statement(writer, writer->stretch->prelude[i]);
    basic_block previous = NULL;
    for (basic_block block : blocks) {
        writer->run += !single_pred_p(block) || single_pred(block) != previous;
        writer->part = part_of_block(writer, block);
        writer->lock = RUNS_ONCE;
        for (edge step : predecessors(block))
            writer->lock = MIN(writer->lock, locks[step->src->index]);
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            write_statement(writer, gsi_stmt(at));
        locks[block->index] = writer->lock;
        previous = block;
    }
    if (writer->has_own_dominators)
        free_dominance_info(CDI_DOMINATORS);
}
