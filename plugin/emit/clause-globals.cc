#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/region.h"
#include "emit/clause-globals.h"
#include "emit/normalize.h"
#include "emit/outline.h"
#include "except.h"
#include "syntax/clauses.h"
#include "syntax/stages.h"

namespace {

struct redirection {
    annotation *mark;
    auto_vec<tree> globals;
    auto_vec<tree> callees; /* all that the loop reaches in this file */
    hash_set<tree> users;   /* those of them that lead to one of the globals */
    hash_map<tree, tree> copies;

    void find_users();
    tree copy_function(tree function);
    void redirect(gimple *statement, const vec<tree> &addresses);
};

} // namespace

static void find_loop_statements(gimple *begin, const annotation *mark, vec<gimple *> *result) {
    auto_bitmap visited;
    auto_vec<gimple_stmt_iterator> pending;
    for (pending.safe_push(gsi_for_stmt(begin)); !pending.is_empty();) {
        gimple_stmt_iterator at = pending.pop();
        for (; !gsi_end_p(at) && marker_annotation(gsi_stmt(at), MARKER_END) != mark; gsi_next(&at))
            result->safe_push(gsi_stmt(at));
        for (edge step : successors(gsi_bb(at)))
            if (gsi_end_p(at) && step->dest->index != EXIT_BLOCK && bitmap_set_bit(visited, step->dest->index))
                pending.safe_push(gsi_start_bb(step->dest));
    }
}

static tree callee_with_body(gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && gimple_has_body_p(callee) && !DECL_EXTERNAL(callee) && !DECL_WEAK(callee) ? callee : NULL_TREE;
}

static void add_callees(const vec<gimple *> &statements, vec<tree> *callees) {
    for (gimple *statement : statements)
        if (callee_with_body(statement) && !callees->contains(callee_with_body(statement)))
            callees->safe_push(callee_with_body(statement));
}

static bool can_be_copied(tree function) {
    struct function *body = DECL_STRUCT_FUNCTION(function);
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
        if (variably_modified_type_p(TREE_TYPE(parameter), function))
            return false;
    return !stdarg_p(TREE_TYPE(function)) && !DECL_STATIC_CHAIN(function) && !body->calls_setjmp &&
           !body->has_nonlocal_label && !body->has_forced_label_in_static && !body->eh->region_tree &&
           !holds_markers(cgraph_node::get(function));
}

void redirection::find_users() {
    for (size_t before = SIZE_MAX; before != users.elements();) {
        before = users.elements();
        for (tree function : callees)
            for (gimple *statement : statements_of(DECL_STRUCT_FUNCTION(function))) {
                bool uses = callee_with_body(statement) && users.contains(callee_with_body(statement));
                for (tree global : globals)
                    uses = uses || statement_names(statement, global);
                if (uses && !users.contains(function) && can_be_copied(function))
                    users.add(function);
            }
    }
}

tree redirection::copy_function(tree function) {
    push_cfun(DECL_STRUCT_FUNCTION(function));
    normalize_function();
    repair_function();
    auto_vec<basic_block> blocks;
    basic_block block, start = single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)), end = EXIT_BLOCK_PTR_FOR_FN(cfun);
    FOR_EACH_BB_FN (block, cfun)
        blocks.safe_push(block);
    auto_vec<outline_parameter> parameters;
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
        parameters.safe_push({.name = name_of(parameter), .type = TREE_TYPE(parameter)});
    for (tree global : globals)
        parameters.safe_push({.name = name_of(global), .type = build_pointer_type(TREE_TYPE(global))});
    input_location = DECL_SOURCE_LOCATION(function);
    outline *copy = begin_outline(function, "own", TREE_TYPE(TREE_TYPE(function)),
                                  array_slice<const outline_parameter>(parameters.address(), parameters.length()));
    unsigned index = 0;
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
        emit_assign(outline_entry(copy), outline_variable(copy, parameter), outline_argument(copy, index++));
    for (tree global : globals)
        emit_assign(outline_entry(copy), outline_redirect(copy, global), outline_argument(copy, index++));
    if (AGGREGATE_TYPE_P(TREE_TYPE(DECL_RESULT(function))))
        outline_replace(copy, DECL_RESULT(function), DECL_RESULT(current_function_decl));
    outline_blocks(copy, blocks);
    emit_goto(outline_entry(copy), outline_copy_of(copy, start));
    for (edge step : predecessors(end))
        redirect_edge_succ(single_succ_edge(outline_copy_of(copy, step->src)), EXIT_BLOCK_PTR_FOR_FN(cfun));
    tree made = finish_outline(copy);
    pop_cfun();
    DECL_NAME(made) = DECL_NAME(function);
    TREE_THIS_VOLATILE(made) = TREE_THIS_VOLATILE(function);
    copy_stage_options(function, made);
    if (mark->stages.contains(function))
        mark->stages.safe_push(made);
    return made;
}

void redirection::redirect(gimple *statement, const vec<tree> &addresses) {
    tree *copy = callee_with_body(statement) ? copies.get(callee_with_body(statement)) : NULL;
    if (!copy || gimple_call_num_args(statement) + addresses.length() != unsigned(list_length(DECL_ARGUMENTS(*copy))))
        return;
    auto_vec<tree> arguments;
    for (unsigned i = 0; i < gimple_call_num_args(statement); i++)
        arguments.safe_push(gimple_call_arg(statement, i));
    for (tree address : addresses)
        arguments.safe_push(unshare_expr(address));
    gcall *call = gimple_build_call_vec(*copy, arguments);
    gimple_call_set_lhs(call, gimple_call_lhs(statement));
    gimple_call_set_ctrl_altering(call, gimple_call_ctrl_altering_p(statement));
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_replace(&at, call, false);
}

static tree find_field(tree *slot, int *, void *field) {
    return TREE_CODE(*slot) == COMPONENT_REF && TREE_OPERAND(*slot, 1) == field ? *slot : NULL_TREE;
}

static bool may_reach_member(gimple *statement, tree field, bool is_in_callee) {
    bool reaches = false;
    for (unsigned i = 0; is_in_callee && i < gimple_num_ops(statement) && !is_gimple_debug(statement); i++)
        reaches |= walk_tree(gimple_op_ptr(statement, i), find_field, field, NULL) != NULL_TREE;
    for (unsigned i = 0;
         is_gimple_call(statement) && !callee_with_body(statement) && i < gimple_call_num_args(statement); i++) {
        tree type = TREE_TYPE(gimple_call_arg(statement, i));
        reaches |= POINTER_TYPE_P(type) && TYPE_MAIN_VARIANT(TREE_TYPE(type)) == TYPE_MAIN_VARIANT(DECL_CONTEXT(field));
    }
    return reaches;
}

static void check_member(const clause &given, const vec<gimple *> &statements, bool is_in_callee) {
    for (gimple *statement : statements) {
        if (seen_error() || !may_reach_member(statement, TREE_OPERAND(given.member, 1), is_in_callee))
            continue;
        auto_diagnostic_group group;
        error_at(gimple_location(statement), "this may reach the original %qE, not the copy that %qs makes",
                 given.member, clause_name(given.kind));
        inform(given.location, "name the member in the loop%'s body, and pass it as an argument");
    }
}

static void pass_globals_of(annotation *mark, gimple *begin) {
    find_static_variables(mark);
    redirection work;
    work.mark = mark;
    for (const clause &given : mark->clauses)
        if ((given.kind == CLAUSE_PRIVATE || given.kind == CLAUSE_SCRATCH || given.kind == CLAUSE_REDUCE) &&
            is_global_var(given.variable) && !DECL_THREAD_LOCAL_P(given.variable) && !is_about_elements(given))
            work.globals.safe_push(given.variable);
    if (work.globals.is_empty() && mark->members.is_empty())
        return;
    auto_vec<gimple *> statements;
    find_loop_statements(begin, mark, &statements);
    add_callees(statements, &work.callees);
    for (unsigned i = 0; i < work.callees.length(); i++)
        add_callees(statements_of(DECL_STRUCT_FUNCTION(work.callees[i])), &work.callees);
    for (const clause &given : mark->members) {
        check_member(given, statements, false);
        for (tree function : work.callees)
            check_member(given, statements_of(DECL_STRUCT_FUNCTION(function)), true);
    }
    work.find_users();
    auto_vec<tree> addresses, copies;
    for (tree function : work.callees)
        if (work.users.contains(function))
            work.copies.put(function, *copies.safe_push(work.copy_function(function)));
    for (tree copy : copies) {
        push_cfun(DECL_STRUCT_FUNCTION(copy));
        addresses.truncate(0);
        for (tree parameter =
                 chain_index(list_length(DECL_ARGUMENTS(copy)) - work.globals.length(), DECL_ARGUMENTS(copy));
             parameter; parameter = DECL_CHAIN(parameter))
            addresses.safe_push(parameter);
        for (gimple *statement : statements_of(cfun))
            work.redirect(statement, addresses);
        cgraph_edge::rebuild_edges();
        pop_cfun();
    }
    addresses.truncate(0);
    for (tree global : work.globals)
        if (!copies.is_empty())
            addresses.safe_push(address_of(global));
    for (gimple *statement : statements)
        work.redirect(statement, addresses);
    cgraph_edge::rebuild_edges();
}

void pass_clause_globals() {
    auto_vec<tree> hosts;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (holds_markers(node))
            hosts.safe_push(node->decl);
    location_t saved = input_location;
    for (tree host : hosts) {
        push_cfun(DECL_STRUCT_FUNCTION(host));
        auto_vec<gimple *> beginnings;
        for (gimple *statement : statements_of(cfun))
            if (marker_annotation(statement, MARKER_BEGIN))
                beginnings.safe_push(statement);
        for (gimple *begin : beginnings)
            pass_globals_of(marker_annotation(begin, MARKER_BEGIN), begin);
        pop_cfun();
    }
    input_location = saved;
}
