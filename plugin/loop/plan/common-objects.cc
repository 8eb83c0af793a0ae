/* Follows two of a loop's pointers back through the function that holds it, and through its callers in this file.  */
#include "gcc-compat.h"

#include "loop/plan/plan.h"
#include "loop/plan/registry.h"
#include "effects/calls.h"

namespace {

enum { DEEPEST_CALLER = 4 };

/* An SSA name or an address; null if it is not known.  */
tree value_for(const gimple *call, const kernel_argument &argument) {
    if (argument.source == SPAR_FROM_ADDRESS)
        return VAR_P(argument.variable) ? build1(ADDR_EXPR, ptr_type_node, argument.variable) : NULL_TREE;
    return argument.source == SPAR_FROM_CONTEXT ? value_in_context(call, argument.field) : NULL_TREE;
}

bool have_one_origin(const pointer_trace &first, const pointer_trace &second) {
    for (tree root : first.roots)
        if (second.roots.contains(root))
            return true;
    for (tree object : first.objects)
        if (second.objects.contains(object))
            return true;
    if (!first.untraced || !second.untraced || first.untraced == second.untraced)
        return first.untraced && second.untraced;
    gimple *a = TREE_CODE(first.untraced) == SSA_NAME ? SSA_NAME_DEF_STMT(first.untraced) : NULL;
    gimple *b = TREE_CODE(second.untraced) == SSA_NAME ? SSA_NAME_DEF_STMT(second.untraced) : NULL;
    return a && b && gimple_assign_load_p(a) && gimple_assign_load_p(b) &&
           operand_equal_p(gimple_assign_rhs1(a), gimple_assign_rhs1(b), 0);
}

/* What a pointer may derive from, as the caller that makes CALL knows it.  */
void find_in_caller(const pointer_trace &trace, tree callee, const gcall *call, vec<tree> *pointers) {
    unsigned index = 0;
    for (tree parameter = DECL_ARGUMENTS(callee); parameter; parameter = DECL_CHAIN(parameter), index++)
        if (trace.roots.contains(parameter) && index < gimple_call_num_args(call))
            pointers->safe_push(gimple_call_arg(call, index));
    for (tree object : trace.objects)
        if (VAR_P(object) && is_global_var(object))
            pointers->safe_push(build1(ADDR_EXPR, ptr_type_node, object));
}

/* Whether it is a variable's address, a new block, or a parameter that all callers are seen to give.  */
bool has_known_origins(cgraph_node *holder, tree pointer, const pointer_trace &trace) {
    if (!trace.untraced)
        return trace.roots.is_empty() || !has_unseen_callers(holder->decl);
    gimple *definition =
        pointer == trace.untraced && TREE_CODE(pointer) == SSA_NAME ? SSA_NAME_DEF_STMT(pointer) : NULL;
    return definition && is_gimple_call(definition) && gimple_call_flags(definition) & ECF_MALLOC;
}

spar_objects compare_origins(cgraph_node *holder, tree first, tree second, int depth) {
    pointer_trace a(first), b(second);
    if (have_one_origin(a, b))
        return SPAR_OBJECTS_SAME;
    bool has_roots = !a.roots.is_empty() || !b.roots.is_empty();
    if (depth == 0 && has_roots)
        return SPAR_OBJECTS_UNKNOWN;
    spar_objects result = has_known_origins(holder, first, a) && has_known_origins(holder, second, b)
                              ? SPAR_OBJECTS_DIFFER
                              : SPAR_OBJECTS_UNKNOWN;
    for (cgraph_edge *call = holder->callers; call && has_roots; call = call->next_caller) {
        function *body = DECL_STRUCT_FUNCTION(call->caller->decl);
        if (!call->call_stmt || !body || !gimple_in_ssa_p(body)) {
            result = std::max(result, SPAR_OBJECTS_UNKNOWN);
            continue;
        }
        auto_vec<tree> firsts, seconds;
        find_in_caller(a, holder->decl, call->call_stmt, &firsts);
        find_in_caller(b, holder->decl, call->call_stmt, &seconds);
        for (tree one : firsts)
            for (tree other : seconds)
                result = std::max(result, compare_origins(call->caller, one, other, depth - 1));
    }
    return result;
}

} // namespace

tree value_in_context(const gimple *call, tree field) {
    for (gimple_stmt_iterator at = gsi_for_stmt(const_cast<gimple *>(call)); !gsi_end_p(at); gsi_prev(&at)) {
        tree target = gimple_assign_single_p(gsi_stmt(at)) ? gimple_assign_lhs(gsi_stmt(at)) : NULL_TREE;
        if (!target || TREE_CODE(target) != COMPONENT_REF || TREE_OPERAND(target, 1) != field)
            continue;
        tree value = gimple_assign_rhs1(gsi_stmt(at));
        while (TREE_CODE(value) == SSA_NAME && gimple_assign_ssa_name_copy_p(SSA_NAME_DEF_STMT(value)))
            value = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
        return value;
    }
    return NULL_TREE;
}

spar_objects compare_objects(const loop_plan *loop, const kernel_argument &first, const kernel_argument &second) {
    varpool_node *descriptor = loop->descriptor ? varpool_node::get(loop->descriptor) : NULL;
    ipa_ref *reference;
    spar_objects result = SPAR_OBJECTS_DIFFER;
    bool has_run = false;
    for (unsigned i = 0; descriptor && descriptor->iterate_referring(i, reference); i++) {
        cgraph_node *holder = dyn_cast<cgraph_node *>(reference->referring);
        function *body = holder ? DECL_STRUCT_FUNCTION(holder->decl) : NULL;
        if (!body || body == cfun || !gimple_in_ssa_p(body))
            continue;
        for (gimple *statement : statements_of(body)) {
            if (loop_run_by(statement) != loop)
                continue;
            tree a = value_for(statement, first), b = value_for(statement, second);
            has_run = true;
            result = std::max(result, a && b ? compare_origins(holder, a, b, DEEPEST_CALLER) : SPAR_OBJECTS_UNKNOWN);
        }
    }
    return has_run ? result : SPAR_OBJECTS_UNKNOWN;
}
