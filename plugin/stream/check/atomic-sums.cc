/* Finds the atomic counters that a jump can put right.  Items add to them at the same time, so no old value will do; what the
   later items have added is subtracted again. */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/calls/std.h"
#include "options.h"
#include "stream/check/check.h"
#include "stream/plan/addresses.h"

namespace {

struct atomic_writes {
    auto_vec<atomic_addition> additions;
    hash_set<tree> not_summed; /* the counters that change in other ways, or whose values the items take */
    hash_set<tree> visited;
};

} // namespace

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

static void search_function(atomic_writes *found, tree function);

static void search_statement(atomic_writes *found, gimple *statement) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call || is_marker(call))
        return;
    if (!writes_atomically(call)) {
        auto_vec<tree> targets;
        if (lang_GNU_CXX() && virtual_method(call))
            find_overriders(call, &targets);
        targets.safe_push(gimple_call_fndecl(call));
        for (tree target : targets)
            search_function(found, target);
        return;
    }
    if (lang_GNU_CXX() && is_from_std(current_function_decl))
        return;
    tree counter = counter_at(gimple_call_arg(call, 0), call), amount = amount_added_by(call);
    if (amount && is_dropped(gimple_call_lhs(call), call))
        found->additions.safe_push({call, current_function_decl, counter, amount});
    else
        found->not_summed.add(counter);
}

static void search_function(atomic_writes *found, tree function) {
    if (!function || found->visited.add(function))
        return;
    if (const std_function *model = find_std_function(function)) {
        for (tree callback : model->callbacks)
            search_function(found, callback);
    } else if (struct function *body = body_of(function)) {
        push_cfun(body);
        for (gimple *statement : statements_of(body))
            search_statement(found, statement);
        pop_cfun();
    }
}

static void search_special_members(atomic_writes *found, bool wants_destructors) {
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if ((wants_destructors ? DECL_CXX_DESTRUCTOR_P(node->decl) : DECL_CXX_CONSTRUCTOR_P(node->decl)) &&
            !is_from_std(node->decl))
            search_function(found, node->decl);
    for (const atomic_addition &addition : found->additions)
        found->not_summed.add(addition.counter);
}

/* An abandoned item's destructors run all the same, so what they count must stay in step with what the constructors have
   counted.  Adds those counters.  False if they cannot be told from the others. */
static bool find_counters_of_objects(hash_set<tree> *counters) {
    atomic_writes destroyed, constructed;
    search_special_members(&destroyed, true);
    if (destroyed.not_summed.is_empty())
        return true;
    search_special_members(&constructed, false);
    for (atomic_writes *found : {&destroyed, &constructed})
        for (tree counter : found->not_summed)
            counters->add(counter);
    return !counters->contains(error_mark_node) && !constructed.not_summed.is_empty();
}

void undo_atomic_sums(stream_plan *plan, unsigned last_part) {
    atomic_writes found;
    for (unsigned part = SOURCE; part <= last_part; part++)
        for (basic_block block : plan->parts[part]->blocks)
            for_each_statement(block, [&](gimple *statement) { search_statement(&found, statement); });
    hash_set<tree> of_objects;
    if (found.additions.is_empty() && found.not_summed.is_empty())
        return;
    bool can_undo = find_counters_of_objects(&of_objects);
    for (tree counter : found.not_summed)
        plan->leaves_trace |= !of_objects.contains(counter);
    for (const atomic_addition &addition : found.additions) {
        bool may_be_in_kernel = options.gpu && addition.holder != current_function_decl;
        if (of_objects.contains(addition.counter))
            continue;
        if (can_undo && !found.not_summed.contains(addition.counter) &&
            !is_named_shared(plan->mark, addition.counter) && !may_be_in_kernel)
            plan->addresses->additions.safe_push(addition);
        else
            plan->leaves_trace = true;
    }
}
