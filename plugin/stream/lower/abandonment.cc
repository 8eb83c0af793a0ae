/* Destroys the objects of an item that the sequential loop would never have begun. */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/calls/std.h"
#include "emit/records.h"
#include "spar/abi-stream.h"
#include "stream/lower/objects.h"
#include "stream/plan/addresses.h"
#include "effects/atomics.h"

/* What a destructor changes outside its item is put back, up to this size. */
static const HOST_WIDE_INT MOST_RESTORED_BYTES = 4096;

/* Lists the variables that the destructor changes outside its item.  False if it changes what cannot be put back. */
static bool find_changed_variables(stream_plan *plan, const frame_object &made, vec<tree> *variables) {
    for (const use &each : plan->uses) {
        if (each.statement != made.destruction || !is_write(each) || each.is_exempt || each.is_on_file || each.print ||
            each.is_own)
            continue;
        tree variable = variable_used(each);
        const stream_variable *named = variable ? variable_of(plan, variable) : NULL;
        if (!variable || (!is_global_var(variable) && !(named && named->context_field)) ||
            has_lifetime(TREE_TYPE(variable)) ||
            !IN_RANGE(int_size_in_bytes(TREE_TYPE(variable)), 1, MOST_RESTORED_BYTES))
            return false;
        if (!variables->contains(variable))
            variables->safe_push(variable);
    }
    return true;
}

static bool changes_atomic(gimple *statement) {
    atomic_search search;
    search.add_statement(statement);
    for (const atomic_operation &made : search.found)
        if (made.kind != ATOMIC_LOAD)
            return true;
    return false;
}

/* Where the member or base lies whose address a destructor hands to this call; or -1. */
static HOST_WIDE_INT offset_of_member(gimple *call, tree destructor) {
    tree address = gimple_call_arg(call, 0), self = DECL_ARGUMENTS(destructor);
    if (address == self)
        return 0;
    gimple_stmt_iterator before = gsi_for_stmt(call);
    gsi_prev_nondebug(&before);
    const gassign *definition = safe_dyn_cast<gassign *>(gsi_stmt(before));
    if (!definition || gimple_assign_lhs(definition) != address || gimple_assign_rhs_code(definition) != ADDR_EXPR)
        return -1;
    poly_int64 offset;
    tree base = get_addr_base_and_unit_offset(TREE_OPERAND(gimple_assign_rhs1(definition), 0), &offset);
    bool is_member = base && TREE_CODE(base) == MEM_REF && TREE_OPERAND(base, 0) == self;
    return is_member ? offset.to_constant() + mem_ref_offset(base).force_shwi().to_constant() : -1;
}

/* In place of a destructor that must not run: those of the library's containers in its object, which only free memory.
   Returns whether those are all of the library's objects there.  With no block it emits nothing. */
static bool release_members(basic_block block, tree destructor, tree address) {
    function *body = body_of(destructor);
    if (!body)
        return false;
    auto_vec<std::pair<tree, HOST_WIDE_INT>> released;
    bool is_whole = true;
    for (gimple *statement : statements_of(body)) {
        tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
        HOST_WIDE_INT offset = callee && DECL_CXX_DESTRUCTOR_P(callee) ? offset_of_member(statement, body->decl) : -1;
        if (offset < 0 || released.contains({callee, offset}))
            continue;
        released.safe_push({callee, offset});
        const std_function *model = find_std_function(callee);
        tree member = fold_build_pointer_plus_hwi(address, offset);
        if (!is_from_std(callee))
            is_whole &= release_members(block, callee, member);
        else if (!model || !model->callbacks.is_empty() || model->calls_unknown)
            is_whole = false;
        else if (block)
            emit_statement(block, build_call_to(callee, {member}));
    }
    return is_whole;
}

/* As opposed to a container's storage, which release_members frees. */
static bool frees_by_hand(const use &made) {
    return made.kind == ACCESS_FREE && !is_storage(whole_of(made.base));
}

bool must_await_construction(stream_plan *plan, const frame_object &made) {
    auto_vec<tree> variables;
    if (!made.destruction || find_changed_variables(plan, made, &variables))
        return false;
    for (const use &each : plan->uses)
        if (each.statement == made.destruction && is_write(each) &&
            (each.is_exempt ? !each.is_own : frees_by_hand(each)))
            return true;
    return changes_atomic(made.destruction) ||
           (body_of(made.destructor) && !release_members(NULL, made.destructor, null_pointer_node));
}

static bool is_delete(const gcall *call) {
    tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
    return callee && !strcmp(name_of(callee), "operator delete") && DECL_IS_REPLACEABLE_OPERATOR(callee);
}

/* The call in `if (flag) operator delete(block)`, which the front end has made. */
static gcall *guarded_release(basic_block test) {
    gcond *guard = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(test)));
    if (!guard || !VAR_P(gimple_cond_lhs(guard)) || !DECL_ARTIFICIAL(gimple_cond_lhs(guard)))
        return NULL;
    edge taken, skipped;
    extract_true_false_edges_from_block(test, &taken, &skipped);
    gcall *call = safe_dyn_cast<gcall *>(gsi_stmt(gsi_start_nondebug_after_labels_bb(taken->dest)));
    return is_delete(call) || (call && gimple_call_fndecl(call) &&
                               !strcmp(name_of(gimple_call_fndecl(call)), "__cxa_free_exception"))
               ? call
               : NULL;
}

static bool is_named_in_part(const part_writer *writer, tree variable) {
    const stream_variable *found = DECL_P(variable) ? variable_of(writer->plan, variable) : NULL;
    return found && bitmap_bit_p(found->parts, writer->part);
}

static void repeat_release(part_writer *writer, basic_block block, const gcall *release) {
    auto_vec<tree> arguments;
    for (unsigned i = 0; i < gimple_call_num_args(release); i++)
        arguments.safe_push(i ? gimple_call_arg(release, i) : writer->local(gimple_call_arg(release, 0)));
    emit_statement(block, build_call_expr_loc_array(UNKNOWN_LOCATION, gimple_call_fndecl(release), arguments.length(),
                                                    arguments.address()));
}

/* GCC 11 makes no flag, so the later call gets a null pointer. */
static void free_unguarded(part_writer *writer, basic_block block) {
    gcall *call = safe_dyn_cast<gcall *>(gsi_stmt(gsi_start_nondebug_after_labels_bb(block)));
    tree memory = is_delete(call) ? gimple_call_arg(call, 0) : NULL_TREE;
    if (!memory || !VAR_P(memory) || !DECL_ARTIFICIAL(memory) || !variable_of(writer->plan, memory) ||
        !bitmap_bit_p(variable_of(writer->plan, memory)->assigners, writer->part))
        return;
    repeat_release(writer, writer->block, call);
    emit_assign(writer->block, writer->local(memory), build_zero_cst(TREE_TYPE(memory)));
}

void free_unconstructed(part_writer *writer, edge step) {
    stream_plan *plan = writer->plan;
    for (basic_block block = step->dest; region_has(plan->blocks, block) && facts_of(plan, block)->unwinding;) {
        free_unguarded(writer, block);
        gcall *release = guarded_release(block);
        if (!release && !single_succ_p(block))
            return;
        if (!release) {
            block = single_succ(block);
            continue;
        }
        tree flag = gimple_cond_lhs(gsi_stmt(gsi_last_bb(block))), memory = gimple_call_arg(release, 0);
        if (!is_named_in_part(writer, flag) || !is_named_in_part(writer, memory) || !single_succ_p(gimple_bb(release)))
            return;
        basic_block is_held = emit_if(&writer->block, writer->local(flag));
        repeat_release(writer, is_held, release);
        emit_assign(is_held, writer->local(flag), boolean_false_node);
        block = single_succ(gimple_bb(release));
    }
}

static void abandon_object(part_writer *writer, const frame_object &made) {
    auto_vec<tree> variables, places, values;
    if (!find_changed_variables(writer->plan, made, &variables)) {
        release_members(emit_if(&writer->block, writer->in_frame(made.alive_field)), made.destructor,
                        address_in_frame(writer, made));
        return;
    }
    for (tree variable : variables) {
        tree address = is_global_var(variable) ? address_of(variable)
                                               : writer->in_context(variable_of(writer->plan, variable)->context_field);
        tree type = build_array_type_nelts(char_type_node, int_size_in_bytes(TREE_TYPE(variable)));
        places.safe_push(build2(MEM_REF, type, emit_value(writer->block, address), null_pointer_node));
        emit_assign(writer->block, *values.safe_push(create_tmp_var(type)), places.last());
    }
    destroy_if_alive(writer, made);
    for (unsigned i = 0; i < places.length(); i++)
        emit_assign(writer->block, places[i], values[i]);
}

tree outline_abandonment(stream_plan *plan, const stream_layout *layout) {
    if (layout->objects.is_empty() && !layout->exceptions)
        return NULL_TREE;
    part_writer writer;
    writer.plan = plan;
    writer.layout = layout;
    writer.part = NO_PART;
    writer.copy = begin_outline(current_function_decl, "abandon", integer_type_node,
                                {{"spar_context", ptr_type_node}, {"spar_cursor", ptr_type_node}});
    writer.block = outline_entry(writer.copy);
    writer.context = outline_argument(writer.copy, 0);
    writer.frame = emit_value(writer.block,
                              object_at(outline_argument(writer.copy, 1), ptr_type_node, offsetof(spar_cursor, frame)));
    for (unsigned i = layout->objects.length(); i--;)
        abandon_object(&writer, layout->objects[i]);
    if (layout->exceptions)
        emit_statement(writer.block, build_call_to(runtime_function(RUNTIME_EXCEPTIONS_DROP),
                                                   {address_of(writer.in_frame(layout->exceptions))}));
    emit_return(writer.block, integer_zero_node);
    return finish_outline(writer.copy);
}
