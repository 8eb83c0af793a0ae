#include "gcc-compat.h"

#include "analysis/shapes.h"
#include "roots.h"

static hash_map<const_tree, tree> parameter_lengths;

/* The front end spells a parameter's bounds as "[...]", the outermost last: digits, or '$' for the first of
   the expressions that follow the string. */
static tree outermost_bound(tree specification) {
    const char *text = TREE_STRING_POINTER(TREE_VALUE(specification)), *end = strchr(text, ']');
    if (!end || end == text) return NULL_TREE;
    if (end[-1] == '$') return TREE_CHAIN(specification) ? TREE_VALUE(TREE_CHAIN(specification)) : NULL_TREE;
    const char *digits = end;
    while (ISDIGIT(digits[-1])) digits--;
    return digits == end ? NULL_TREE : build_int_cst(long_integer_type_node, strtol(digits, NULL, 10));
}

void record_parameter_lengths(tree function) {
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter)) {
        tree attribute = lookup_attribute("arg spec", DECL_ATTRIBUTES(parameter));
        tree bound = attribute && TREE_VALUE(attribute) ? outermost_bound(TREE_VALUE(attribute)) : NULL_TREE;
        if (!bound || error_operand_p(bound) || TREE_SIDE_EFFECTS(bound)) continue;
        parameter_lengths.put(keep(parameter), keep(fold_convert(long_integer_type_node, unshare_expr(bound))));
    }
}

shape parameter_shape(const_tree parameter) {
    tree *length = parameter_lengths.get(parameter);
    return {NULL_TREE, length ? *length : NULL_TREE, NULL_TREE};
}

tree bytes_in_elements(tree type, tree count) {
    tree element = TREE_TYPE(type);
    tree size = VOID_TYPE_P(element) ? size_one_node : unshare_expr(TYPE_SIZE_UNIT(element));
    return fold_build2(MULT_EXPR, size_type_node, fold_convert(size_type_node, unshare_expr(count)),
                       fold_convert(size_type_node, size));
}

tree variable_length_pointer(tree variable) {
    if (!VAR_P(variable) || !DECL_HAS_VALUE_EXPR_P(variable)) return NULL_TREE;
    tree place = DECL_VALUE_EXPR(variable);
    return TREE_CODE(place) == INDIRECT_REF ? TREE_OPERAND(place, 0) : NULL_TREE;
}
