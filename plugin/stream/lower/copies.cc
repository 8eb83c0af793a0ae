/* The functions that start and end each worker's `scratch` and `reduce` variables. */
#include "gcc-compat.h"

#include "emit/outline.h"
#include "emit/reductions.h"
#include "spar/abi-stream.h"
#include "stream/lower/layout.h"
#include "syntax/stages.h"
#include "stream/plan/prepare.h"
#include "cxx/classes.h"

static void call_back(basic_block block, const clause *given, bool starts, copy_pair pair) {
    if (given->merge)
        emit_statement(block, build_call_to(given->merge, {pair.original, pair.copy}));
    else
        emit_statement(block, build_call_to(starts ? given->init : given->fini, {pair.copy}));
}

static void write_object(basic_block block, const clause *given, tree type, bool starts, copy_pair pair) {
    tree special = special_member_of(type, starts ? DEFAULT_CONSTRUCTOR : DESTRUCTOR);
    if (starts && special != void_node)
        emit_statement(block, build_call_to(special, {pair.copy}));
    if (starts ? given->init : given->merge ? given->merge : given->fini)
        call_back(block, given, starts, pair);
    if (!starts && special != void_node)
        emit_statement(block, build_call_to(special, {pair.copy}));
}

static bool is_start(copies_work work) {
    return work == SET_UP || work == SET_UP_ON_RANKS;
}

static bool has_work(const stream_variable *variable, copies_work work) {
    const clause *given = variable->given;
    if (variable->role != ROLE_COPY || variable->is_folded || (work >= SET_UP_ON_RANKS && !variable->is_sent))
        return false;
    if (has_lifetime(TREE_TYPE(variable->decl)))
        return work != (given->kind == CLAUSE_SCRATCH ? MERGE_FROM_RANKS : FINISH_SCRATCH_ON_RANKS);
    if (given->kind == CLAUSE_SCRATCH)
        return work != MERGE_FROM_RANKS && (is_start(work) ? given->init || given->initial : given->fini != NULL_TREE);
    return work != FINISH_SCRATCH_ON_RANKS && (!is_start(work) || !given->merge);
}

static void write_variable(outline *copy, basic_block *block, const stream_layout *layout,
                           const stream_variable *variable, copies_work work) {
    bool starts = is_start(work);
    const clause *given = variable->given;
    tree context = object_at(outline_argument(copy, 0), layout->context);
    tree copies = outline_argument(copy, work == COMBINE ? 2 : 1);
    tree type = variable->has_elements ? TREE_TYPE(TREE_TYPE(variable->decl)) : TREE_TYPE(variable->decl);
    tree bytes = variable->has_elements ? member_of(context, variable->bytes_field) : TYPE_SIZE_UNIT(type);
    tree offset =
        variable->has_elements ? member_of(context, variable->offset_field) : byte_position(variable->copies_field);
    tree original = work == COMBINE ? fold_build_pointer_plus(outline_argument(copy, 1), unshare_expr(offset))
                                    : fold_convert(ptr_type_node, member_of(context, variable->context_field));
    copy_pair whole = {.original = emit_value(*block, original),
                       .copy = emit_value(*block, fold_build_pointer_plus(copies, offset))};
    if (has_lifetime(type))
        return write_object(*block, given, type, starts, whole);
    if (given->initial && starts)
        return emit_assign(*block, object_at(whole.copy, type), outline_expression(copy, given->initial));
    if (given->initial)
        return emit_statement(*block, build_call_to(given->fini, {object_at(whole.copy, type)}));
    if (given->kind == CLAUSE_SCRATCH || given->merge) {
        if (!given->elements.count)
            return call_back(*block, given, starts, whole);
        tree step = variable->has_elements ? member_of(context, variable->unit_field) : TYPE_SIZE_UNIT(TREE_TYPE(type));
        return for_each_element(block, whole, bytes, step,
                                [&](copy_pair pair) { call_back(*block, given, starts, pair); });
    }
    (starts ? emit_reduction_start : emit_reduction_merge)(block, given->operation, type, whole, bytes);
}

/* Marking a function as a stage is how the user says that calls of it may overlap. */
static bool may_overlap(tree function) {
    stage_options given = options_of_stage(function);
    return is_stage(function) && !given.serial && !given.replicas;
}

static bool has_final_function(const stream_variable *variable) {
    return variable->given->merge || variable->given->fini;
}

unsigned copies_flags(const stream_plan *plan) {
    unsigned flags = SPAR_SETS_UP_ON_WORKERS | SPAR_COMBINES_BY_OPERATORS;
    for (const stream_variable *variable : plan->variables) {
        if (variable->role != ROLE_COPY || variable->is_folded)
            continue;
        const clause *given = variable->given;
        if (given->initial || (given->init && !may_overlap(given->init)))
            flags &= ~SPAR_SETS_UP_ON_WORKERS;
        if (has_final_function(variable))
            flags &= ~SPAR_COMBINES_BY_OPERATORS;
        if (given->kind == CLAUSE_REDUCE || bitmap_bit_p(variable->parts, SOURCE))
            flags |= SPAR_SOURCE_NEEDS_COPIES;
    }
    return flags;
}

/* An operator on a scalar is too quick to gain from other threads. */
static bool is_worth_combining(const vec<const stream_variable *> &variables) {
    bool may_be_slow = false;
    for (const stream_variable *variable : variables) {
        for (tree function : {variable->given->merge, variable->given->fini})
            if (function && !may_overlap(function))
                return false;
        may_be_slow |= has_final_function(variable) || variable->has_elements ||
                       TREE_CODE(TREE_TYPE(variable->decl)) == ARRAY_TYPE;
    }
    return may_be_slow;
}

static outline *begin_function(copies_work work) {
    if (work == COMBINE)
        return begin_outline(
            current_function_decl, "combine", void_type_node,
            {{"spar_context", ptr_type_node}, {"spar_into", ptr_type_node}, {"spar_from", ptr_type_node}});
    return begin_outline(current_function_decl, is_start(work) ? "set_up" : "tear_down", void_type_node,
                         {{"spar_context", ptr_type_node}, {"spar_copies", ptr_type_node}});
}

/* Of the expressions in `scratch(x = expression)`. */
static void receive_operands(outline *copy, basic_block block, stream_plan *plan, const stream_layout *layout,
                             const vec<const stream_variable *> &variables) {
    auto_vec<tree> names;
    for (const stream_variable *variable : variables)
        list_names(variable->given->initial, &names);
    for (tree decl : names) {
        const stream_variable *named = variable_of(plan, decl);
        if (!named || !named->context_field || is_global_var(decl))
            continue;
        emit_assign(block, named->is_register ? outline_variable(copy, decl) : outline_redirect(copy, decl),
                    member_of(object_at(outline_argument(copy, 0), layout->context), named->context_field));
    }
}

tree outline_copies(stream_plan *plan, const stream_layout *layout, copies_work work) {
    auto_vec<const stream_variable *> variables;
    for (const stream_variable *variable : plan->variables)
        if (has_work(variable, work))
            variables.safe_push(variable);
    if (variables.is_empty() || (work == COMBINE && !is_worth_combining(variables)))
        return NULL_TREE;
    outline *copy = begin_function(work);
    basic_block block = outline_entry(copy);
    if (is_start(work))
        receive_operands(copy, block, plan, layout, variables);
    for (const stream_variable *variable : variables)
        write_variable(copy, &block, layout, variable, work);
    emit_return(block);
    return finish_outline(copy);
}
