#include "gcc-compat.h"

#include "emit/code.h"
#include "graph/graph.h"
#include "graph/plan.h"
#include "roots.h"

static const char NODE_MARKER[] = "spar_describe_node_", ITEM_MARKER[] = "spar_describe_item_";

static bool is_marker(const_tree function, const char *name) {
    return function && DECL_NAME(function) && id_equal(DECL_NAME(function), name);
}

static bool is_marker(const_tree function) {
    return is_marker(function, NODE_MARKER) || is_marker(function, ITEM_MARKER);
}

bool any_graph() {
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        if (is_marker(node->decl))
            return true;
    return false;
}

static tree node_for(const gcall *call) {
    static hash_map<tree, tree> described;
    tree address = gimple_call_arg(call, 0);
    tree function = TREE_CODE(address) == ADDR_EXPR ? TREE_OPERAND(address, 0) : NULL_TREE;
    if (!function || TREE_CODE(function) != FUNCTION_DECL) {
        error_at(input_location, "%<SPAR_NODE%> takes the name of a stage function; to choose one at run time, choose "
                                 "between uses of %<SPAR_NODE%>");
        return null_pointer_node;
    }
    if (tree *known = described.get(function))
        return unshare_expr(*known);
    node_plan plan;
    plan.function = function;
    plan.location = input_location;
    tree descriptor = keep(plan_node(&plan) ? describe_node(plan) : null_pointer_node);
    described.put(keep(function), descriptor);
    return unshare_expr(descriptor);
}

static tree item_type_for(const gcall *call) {
    tree pointer = TREE_TYPE(gimple_call_arg(call, gimple_call_num_args(call) - 1));
    if (POINTER_TYPE_P(pointer) && is_item_type(TREE_TYPE(pointer)))
        return describe_item_type(TREE_TYPE(pointer), null_pointer_node);
    error_at(input_location, "a graph sends and receives through a pointer to the type of the port, not %qT", pointer);
    return null_pointer_node;
}

static void describe_in_function() {
    for (gimple *statement : statements_of(cfun)) {
        gcall *call = dyn_cast<gcall *>(statement);
        if (!call || !is_marker(gimple_call_fndecl(call)))
            continue;
        input_location = expansion_point_location(gimple_location(call));
        tree value = is_marker(gimple_call_fndecl(call), NODE_MARKER) ? node_for(call) : item_type_for(call);
        tree target = gimple_call_lhs(call);
        gimple_stmt_iterator at = gsi_for_stmt(call);
        gsi_replace(&at, target ? gimple_build_assign(target, value) : gimple_build_nop(), true);
    }
    repair_function();
}

void describe_graphs() {
    auto_vec<cgraph_node *> users;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        for (cgraph_edge *call = is_marker(node->decl) ? node->callers : NULL; call; call = call->next_caller)
            if (!users.contains(call->caller))
                users.safe_push(call->caller);
    location_t saved = input_location;
    for (cgraph_node *user : users) {
        push_cfun(DECL_STRUCT_FUNCTION(user->decl));
        describe_in_function();
        pop_cfun();
    }
    input_location = saved;
}
