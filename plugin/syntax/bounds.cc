/* The front end keeps the bounds in an attribute, whose form changed in GCC 16. */
#include "gcc-compat.h"

#include "syntax/bounds.h"

static tree specification_of(const_tree parameter) {
    tree attribute = lookup_attribute("arg spec", DECL_ATTRIBUTES(parameter));
    return attribute ? TREE_VALUE(attribute) : NULL_TREE;
}

#if BUILDING_GCC_VERSION < 16000

/* A string spells the bounds as "[...]", the outermost last: digits, '*', or '$' for the first of the expressions that
   follow the string. */
tree outermost_bound(const_tree parameter) {
    tree specification = specification_of(parameter);
    if (!specification)
        return NULL_TREE;
    const char *text = TREE_STRING_POINTER(TREE_VALUE(specification)), *end = strchr(text, ']');
    if (!end || end == text)
        return NULL_TREE;
    if (end[-1] == '$')
        return TREE_CHAIN(specification) ? TREE_VALUE(TREE_CHAIN(specification)) : NULL_TREE;
    const char *digits = end;
    while (ISDIGIT(digits[-1]))
        digits--;
    return digits == end ? NULL_TREE : build_int_cst(long_integer_type_node, strtol(digits, NULL, 10));
}

bool has_unspecified_bound(const_tree parameter) {
    tree specification = specification_of(parameter);
    return specification && strchr(TREE_STRING_POINTER(TREE_VALUE(specification)), '*');
}

#else

/* The attribute's second argument is the array's type as written. */
static tree written_type(const_tree parameter) {
    tree specification = specification_of(parameter);
    return specification ? TREE_VALUE(TREE_CHAIN(specification)) : TREE_TYPE(parameter);
}

static tree last_index(const_tree array) {
    return TYPE_DOMAIN(array) ? TYPE_MAX_VALUE(TYPE_DOMAIN(array)) : NULL_TREE;
}

/* [*] has the last index `(0, 0)`. */
static bool is_unspecified(const_tree array) {
    return last_index(array) && TREE_CODE(last_index(array)) == COMPOUND_EXPR;
}

static tree without_conversions(tree value) {
    while (CONVERT_EXPR_P(value))
        value = TREE_OPERAND(value, 0);
    return value;
}

/* The last index of [n] is `SAVE_EXPR <n> + -1`, with conversions; a bound that cannot change has no SAVE_EXPR. */
tree outermost_bound(const_tree parameter) {
    tree array = written_type(parameter);
    if (TREE_CODE(array) != ARRAY_TYPE || is_unspecified(array))
        return NULL_TREE;
    if (!last_index(array))
        return COMPLETE_TYPE_P(array) ? build_zero_cst(long_integer_type_node) : NULL_TREE;
    tree sum = without_conversions(last_index(array));
    if (TREE_CODE(sum) == PLUS_EXPR && integer_minus_onep(TREE_OPERAND(sum, 1))) {
        tree saved = without_conversions(TREE_OPERAND(sum, 0));
        if (TREE_CODE(saved) == SAVE_EXPR)
            return TREE_OPERAND(saved, 0);
    }
    return fold_build2(PLUS_EXPR, long_integer_type_node, fold_convert(long_integer_type_node, last_index(array)),
                       build_one_cst(long_integer_type_node));
}

bool has_unspecified_bound(const_tree parameter) {
    for (tree array = written_type(parameter); TREE_CODE(array) == ARRAY_TYPE; array = TREE_TYPE(array))
        if (is_unspecified(array))
            return true;
    return false;
}

#endif
