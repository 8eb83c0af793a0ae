#include "gcc-compat.h"

#include "syntax/shapes.h"
#include "roots.h"
#include "syntax/bounds.h"

static hash_map<const_tree, tree> parameter_lengths;

/* By member, or by the name of a global: a later declaration replaces the one that had the attribute. */
static hash_map<tree, tree> stated_lengths;

struct stated_parameter {
    tree function_name, list, parameter, count;
};
static vec<stated_parameter> stated_parameters;

void state_length(tree decl, tree count) {
    stated_lengths.put(keep(VAR_P(decl) ? DECL_NAME(decl) : decl), count);
}

void state_parameter_length(tree function, tree list, tree parameter, tree count) {
    stated_parameters.safe_push({keep(DECL_NAME(function)), keep(list), parameter, count});
}

/* A copy of `expression` with replace(d) for each declaration d. */
template <typename replacer> static tree substituted(tree expression, replacer replace) {
    if (expression && DECL_P(expression))
        return replace(expression);
    if (!expression || !EXPR_P(expression))
        return expression;
    expression = copy_node(expression);
    int operands = TREE_CODE(expression) == COMPONENT_REF ? 1 : TREE_OPERAND_LENGTH(expression);
    for (int i = 0; i < operands; i++)
        TREE_OPERAND(expression, i) = substituted(TREE_OPERAND(expression, i), replace);
    return expression;
}

tree stated_length(tree reference) {
    bool is_member = TREE_CODE(reference) == COMPONENT_REF;
    if (!is_member && !(VAR_P(reference) && DECL_NAME(reference) && DECL_FILE_SCOPE_P(reference)))
        return NULL_TREE;
    tree *count = stated_lengths.get(is_member ? TREE_OPERAND(reference, 1) : DECL_NAME(reference));
    if (!count)
        return NULL_TREE;
    return substituted(*count, [&](tree decl) {
        if (TREE_CODE(decl) != FIELD_DECL)
            return decl;
        return build3(COMPONENT_REF, TREE_TYPE(decl), unshare_expr(TREE_OPERAND(reference, 0)), decl, NULL_TREE);
    });
}

static void record_stated_parameter(tree function, const stated_parameter &stated) {
    if (stated.function_name != DECL_NAME(function) ||
        list_length(stated.list) != list_length(DECL_ARGUMENTS(function)))
        return;
    auto in_definition = [&](tree decl) {
        for (tree from = stated.list, to = DECL_ARGUMENTS(function); from; from = DECL_CHAIN(from), to = DECL_CHAIN(to))
            if (from == decl)
                return to;
        return decl;
    };
    parameter_lengths.put(keep(in_definition(stated.parameter)), keep(substituted(stated.count, in_definition)));
}

void record_parameter_lengths(tree function) {
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter)) {
        tree bound = outermost_bound(parameter);
        if (!bound || error_operand_p(bound) || TREE_SIDE_EFFECTS(bound))
            continue;
        parameter_lengths.put(keep(parameter), keep(fold_convert(long_integer_type_node, unshare_expr(bound))));
    }
    for (const stated_parameter &stated : stated_parameters)
        record_stated_parameter(function, stated);
}

shape parameter_shape(const_tree parameter) {
    tree *length = parameter_lengths.get(parameter);
    return {NULL_TREE, length ? *length : NULL_TREE, NULL_TREE, NULL_TREE};
}

/* By the function's name. */
static hash_map<tree, vec<declared_parameter>> signatures;

static declared_parameter declare(tree parameter, tree list) {
    declared_parameter result = {parameter, list, NULL_TREE, false};
    if (has_unspecified_bound(parameter))
        return result;
    tree count = outermost_bound(parameter);
    for (const stated_parameter &stated : stated_parameters)
        if (stated.parameter == parameter)
            count = stated.count, result.is_stated = true;
    if (!count || error_operand_p(count) || !POINTER_TYPE_P(TREE_TYPE(parameter)))
        return result;
    for (tree row = TREE_TYPE(TREE_TYPE(parameter)); TREE_CODE(row) == ARRAY_TYPE && int_size_in_bytes(row) < 0;
         row = TREE_TYPE(row)) {
        if (!TYPE_DOMAIN(row) || !TYPE_MAX_VALUE(TYPE_DOMAIN(row)))
            return result;
        tree length = build2(PLUS_EXPR, sizetype, TYPE_MAX_VALUE(TYPE_DOMAIN(row)), size_one_node);
        count = build2(MULT_EXPR, sizetype, count, length);
    }
    result.count = keep(substituted(count, [](tree decl) { return decl; })); /* gimplification changes the original */
    return result;
}

void record_signature(tree function, tree list) {
    if (list_length(list) != type_num_arguments(TREE_TYPE(function)))
        return;
    vec<declared_parameter> &known = signatures.get_or_insert(keep(DECL_NAME(function)));
    unsigned index = 0;
    for (tree parameter = list; parameter; parameter = DECL_CHAIN(parameter), index++) {
        declared_parameter declared = declare(keep(parameter), list);
        if (index == known.length())
            known.safe_push(declared);
        else if (declared.count ? declared.is_stated || !known[index].is_stated : !known[index].count)
            known[index] = declared;
    }
}

declared_parameter parameter_of(const_tree function, unsigned index) {
    vec<declared_parameter> *known = function && DECL_NAME(function) ? signatures.get(DECL_NAME(function)) : NULL;
    return known && index < known->length() ? (*known)[index] : declared_parameter{};
}

tree argument_length(const gcall *call, unsigned index) {
    declared_parameter declared = parameter_of(gimple_call_fndecl(call), index);
    return substituted(declared.count, [&](tree decl) {
        unsigned place = 0;
        for (tree parameter = declared.list; parameter; parameter = DECL_CHAIN(parameter), place++)
            if (parameter == decl && place < gimple_call_num_args(call))
                return gimple_call_arg(call, place);
        return decl;
    });
}

tree member_length(tree member) {
    tree *count = stated_lengths.get(member);
    return count ? *count : NULL_TREE;
}

tree bytes_in_elements(tree type, tree count) {
    tree element = TREE_TYPE(type);
    tree size = VOID_TYPE_P(element) ? size_one_node : unshare_expr(TYPE_SIZE_UNIT(element));
    return fold_build2(MULT_EXPR, size_type_node, fold_convert(size_type_node, unshare_expr(count)),
                       fold_convert(size_type_node, size));
}

tree variable_length_pointer(tree variable) {
    if (!VAR_P(variable) || !DECL_HAS_VALUE_EXPR_P(variable))
        return NULL_TREE;
    tree place = DECL_VALUE_EXPR(variable);
    return TREE_CODE(place) == INDIRECT_REF ? TREE_OPERAND(place, 0) : NULL_TREE;
}
