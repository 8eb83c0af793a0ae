#include "gcc-compat.h"

#include "loop/loop.h"
#include "residency/callees.h"
#include "residency/far-calls.h"
#include "residency/guards.h"

/* A version of a function has the same original.  */
struct function_set {
    hash_set<tree> originals;
    hash_set<cgraph_node *> nodes; /* those for one C++ constructor have the same original too */

    bool contains(tree original) {
        return originals.contains(original);
    }
};

static function_set starting, starting_here, touching;

bool may_start_loops(cgraph_node *function) {
    return starting.contains(DECL_ORIGIN(function->decl));
}
bool only_others_start_loops(cgraph_node *function) {
    return may_start_loops(function) && !starting_here.contains(DECL_ORIGIN(function->decl));
}
bool may_touch_memory(cgraph_node *function) {
    return touching.contains(DECL_ORIGIN(function->decl));
}

bool starts_kernel(const gimple *statement) {
    return runs_marked_loop(statement) ||
           (is_gimple_call(statement) && gimple_call_fndecl(statement) == runtime_function(RUNTIME_FUSION_START));
}

bool can_guard(cgraph_node *function) {
    struct function *body = function->has_gimple_body_p() ? function->get_fun() : NULL;
    return body && gimple_in_ssa_p(body) && !body->calls_setjmp && !body->has_nonlocal_label;
}

/* A result that goes to memory is stored by the call itself, where no guard can follow the callee's loops.  */
cgraph_node *seen_callee(const gimple *statement) {
    const gcall *call = dyn_cast<const gcall *>(statement);
    cgraph_node *node =
        call && gimple_call_fndecl(call) && !is_library_call(call) ? cgraph_node::get(gimple_call_fndecl(call)) : NULL;
    if (!node || (gimple_call_flags(call) & (ECF_CONST | ECF_PURE)))
        return NULL;
    availability available;
    node = node->ultimate_alias_target(&available);
    if (available <= AVAIL_INTERPOSABLE || !can_guard(node) || !tree_versionable_function_p(node->decl) ||
        stdarg_p(TREE_TYPE(node->decl)) || DECL_STATIC_CHAIN(node->decl) ||
        lookup_attribute("target_clones", DECL_ATTRIBUTES(node->decl)))
        return NULL;
    tree target = gimple_store_p(call) ? get_base_address(gimple_call_lhs(call)) : NULL_TREE;
    return target && (!DECL_P(target) || may_be_aliased(target)) && may_start_loops(node) ? NULL : node;
}

static void spread_to_callers(function_set &marked, cgraph_node *first) {
    auto_vec<cgraph_node *> pending;
    pending.safe_push(first);
    while (!pending.is_empty()) {
        cgraph_node *node = pending.pop();
        if (marked.nodes.add(node))
            continue;
        marked.originals.add(DECL_ORIGIN(node->decl));
        ipa_ref *alias;
        FOR_EACH_ALIAS (node, alias)
            pending.safe_push(dyn_cast<cgraph_node *>(alias->referring));
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
            pending.safe_push(call->caller);
    }
}

void survey_functions() {
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            bool is_here = call->call_stmt && starts_kernel(call->call_stmt);
            if (is_here)
                spread_to_callers(starting_here, node);
            if (is_here || (call->call_stmt && calls_resident_twin(call->call_stmt)))
                spread_to_callers(starting, node);
        }
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (!can_guard(node) || touching.nodes.contains(node))
            continue;
        push_cfun(node->get_fun());
        auto_vec<guard> guards;
        for (gimple *statement : statements_of(cfun)) {
            add_operand_guards(statement, false, &guards);
            if (is_gimple_call(statement) && !seen_callee(statement))
                add_call_guards(as_a<gcall *>(statement), &guards);
            if (!guards.is_empty())
                break;
        }
        pop_cfun();
        if (!guards.is_empty())
            spread_to_callers(touching, node);
    }
}
