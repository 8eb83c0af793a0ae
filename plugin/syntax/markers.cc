#include "gcc-compat.h"

#include "roots.h"
#include "syntax/markers.h"
#include "cxx/front-end.h"

enum { KIND_ARGUMENT, ID_ARGUMENT, FIRST_OPERAND };

static tree marker_function;

tree build_marker(marker_kind kind, const annotation *mark, const vec<tree> &operands) {
    if (!marker_function) {
        tree type = build_varargs_function_type_list(void_type_node, integer_type_node, integer_type_node, NULL_TREE);
        marker_function = keep(declare_function("__spar_marker", type));
        set_call_expr_flags(marker_function, ECF_LEAF | ECF_NOTHROW);
    }
    auto_vec<tree> arguments;
    arguments.safe_push(build_int_cst(integer_type_node, kind));
    arguments.safe_push(build_int_cst(integer_type_node, mark->id));
    for (tree operand : operands)
        arguments.safe_push(unshare_expr(operand));
    return build_call_expr_loc_array(mark->location, marker_function, arguments.length(), arguments.address());
}

static annotation *annotation_if(marker_kind kind, const_tree its_kind, const_tree id) {
    return tree_to_shwi(its_kind) == kind ? annotation_by_id(tree_to_shwi(id)) : NULL;
}

annotation *marker_annotation(const_tree expression, marker_kind kind) {
    if (!marker_function || TREE_CODE(expression) != CALL_EXPR || get_callee_fndecl(expression) != marker_function)
        return NULL;
    return annotation_if(kind, CALL_EXPR_ARG(expression, KIND_ARGUMENT), CALL_EXPR_ARG(expression, ID_ARGUMENT));
}

bool is_marker(const gimple *statement) {
    return marker_function && is_gimple_call(statement) && gimple_call_fndecl(statement) == marker_function;
}

annotation *marker_annotation(const gimple *statement, marker_kind kind) {
    if (!is_marker(statement))
        return NULL;
    return annotation_if(kind, gimple_call_arg(statement, KIND_ARGUMENT), gimple_call_arg(statement, ID_ARGUMENT));
}

tree marker_operand(const gimple *marker, unsigned index) {
    return gimple_call_arg(marker, FIRST_OPERAND + index);
}

bool holds_markers(cgraph_node *function) {
    for (cgraph_edge *call = function->callees; call; call = call->next_callee)
        if (call->callee->decl == marker_function)
            return true;
    return false;
}

void remove_markers(annotation_kind kind) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at);) {
            gimple *statement = gsi_stmt(at);
            if (is_marker(statement) &&
                annotation_by_id(tree_to_shwi(gimple_call_arg(statement, ID_ARGUMENT)))->kind == kind)
                gsi_remove(&at, true);
            else
                gsi_next(&at);
        }
    }
}
