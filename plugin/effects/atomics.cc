#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/atomics.h"
#include "effects/calls/std.h"
#include "effects/region.h"

static bool is_temporary(tree variable) {
    return TREE_CODE(variable) == SSA_NAME || (is_compilers_own(variable) && auto_var_p(variable));
}

/* C's front end converts and stores the result of `count++`, even if nothing takes it. */
static bool is_dropped(tree result, gimple *definition) {
    if (!result || !is_temporary(result))
        return !result;
    for (gimple *statement : statements_of(cfun))
        if (statement != definition && statement_names(statement, result) &&
            (!is_gimple_assign(statement) || gimple_assign_lhs(statement) == result ||
             gimple_bb(statement) != gimple_bb(definition) || !is_dropped(gimple_assign_lhs(statement), statement)))
            return false;
    return true;
}

/* The program's own member or variable at that address; error_mark_node stands for all that have no name here. */
static tree counter_at(tree address, gimple *call) {
    for (gimple_stmt_iterator at = gsi_for_stmt(call); is_temporary(address) && !gsi_end_p(at); gsi_prev(&at))
        if (is_gimple_assign(gsi_stmt(at)) && gimple_assign_lhs(gsi_stmt(at)) == address)
            address = gimple_assign_rhs1(gsi_stmt(at));
    if (TREE_CODE(address) != ADDR_EXPR)
        return error_mark_node;
    tree place = TREE_OPERAND(address, 0);
    for (; handled_component_p(place); place = TREE_OPERAND(place, 0))
        if (TREE_CODE(place) == COMPONENT_REF && !is_from_std(DECL_CONTEXT(TREE_OPERAND(place, 1))))
            return TREE_OPERAND(place, 1);
    return DECL_P(place) ? place : error_mark_node;
}

/* Null unless the call adds to an integer, or subtracts from one.  The result has that integer's size. */
static tree amount_added_by(gcall *call) {
    tree callee = gimple_call_fndecl(call), type = TREE_TYPE(TREE_TYPE(callee));
    const char *name = name_of(callee);
    bool adds = strstr(name, "_add") || is_one_of(name, "operator++ operator+=");
    bool subtracts = strstr(name, "_sub") || is_one_of(name, "operator-- operator-=");
    if (!(adds || subtracts) || !INTEGRAL_TYPE_P(type) || TYPE_PRECISION(type) > TYPE_PRECISION(sizetype))
        return NULL_TREE;
    type = unsigned_type_for(type);
    tree amount = is_one_of(name, "operator++ operator--") ? integer_one_node : gimple_call_arg(call, 1);
    return fold_build1(adds ? NOP_EXPR : NEGATE_EXPR, type, fold_convert(type, amount));
}

static bool is_member_of(tree function, const char *classes) {
    return lang_GNU_CXX() && class_of(function) && is_from_std(function) &&
           is_one_of(class_name(class_of(function)), classes);
}

/* A request to stop is a flag, which its source and its tokens share. */
static bool is_about_stop(tree function) {
    return is_member_of(function, "stop_source stop_token") &&
           is_one_of(name_of(function), "request_stop stop_requested");
}

bool is_member_of_atomic(tree function) {
    return is_member_of(function, "atomic __atomic_base __atomic_float");
}

static bool loads(tree function) {
    if (is_member_of_atomic(function))
        return id_equal(DECL_NAME(function), "load") || strstr(name_of(function), "__conv_op");
    return fndecl_built_in_p(function) && strstr(name_of(function), "__atomic_load");
}

static bool stores(tree function) {
    return strstr(name_of(function), "store") || is_one_of(name_of(function), "operator=");
}

void atomic_search::add_statement(gimple *statement) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call || is_marker(call))
        return;
    tree callee = gimple_call_fndecl(call);
    if (callee && is_about_stop(callee)) {
        atomic_kind kind = id_equal(DECL_NAME(callee), "request_stop") ? ATOMIC_STORE : ATOMIC_LOAD;
        found.safe_push({call, current_function_decl, void_node, kind, NULL_TREE});
        return;
    }
    if (!writes_atomically(call) && !(callee && loads(callee))) {
        auto_vec<tree> targets;
        if (lang_GNU_CXX() && virtual_method(call))
            find_overriders(call, &targets);
        targets.safe_push(callee);
        for (tree target : targets)
            add_function(target);
        return;
    }
    if (lang_GNU_CXX() && is_from_std(current_function_decl))
        return;
    tree amount = amount_added_by(call);
    bool is_taken = !is_dropped(gimple_call_lhs(call), call) || strstr(name_of(callee), "compare");
    atomic_kind kind = loads(callee)    ? ATOMIC_LOAD
                       : stores(callee) ? ATOMIC_STORE
                       : is_taken       ? ATOMIC_TAKE
                       : amount         ? ATOMIC_SUM
                                        : ATOMIC_UPDATE;
    found.safe_push({call, current_function_decl, counter_at(gimple_call_arg(call, 0), call), kind, amount});
}

void atomic_search::add_block(basic_block block) {
    for_each_statement(block, [&](gimple *statement) { add_statement(statement); });
}

void atomic_search::add_function(tree function) {
    if (!function || visited.add(function))
        return;
    if (const std_function *model = find_std_function(function)) {
        for (tree callback : model->callbacks)
            add_function(callback);
    } else if (struct function *body = body_of(function)) {
        push_cfun(body);
        for (gimple *statement : statements_of(body))
            add_statement(statement);
        pop_cfun();
    }
}

unsigned counter_bytes(const atomic_operation &change) {
    tree callee = gimple_call_fndecl(change.call);
    if (!fndecl_built_in_p(callee))
        return is_about_stop(callee) ? 0 : int_size_in_bytes(class_of(callee));
    call_description description(change.call);
    tree size = description.arguments[0].size;
    return size && tree_fits_uhwi_p(size) ? tree_to_uhwi(size) : 0;
}

bool may_meet(const atomic_operation &first, const atomic_operation &second) {
    bool are_named = first.counter != error_mark_node && second.counter != error_mark_node;
    return are_named ? first.counter == second.counter : counter_bytes(first) == counter_bytes(second);
}

bool file_has_atomics() {
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        bool is_built_in = fndecl_built_in_p(node->decl) &&
                           (strstr(name_of(node->decl), "__atomic_") || strstr(name_of(node->decl), "__sync_"));
        if (!is_built_in && !is_member_of_atomic(node->decl) && !is_about_stop(node->decl))
            continue;
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
            if (!lang_GNU_CXX() || !is_from_std(call->caller->decl))
                return true;
    }
    return false;
}
