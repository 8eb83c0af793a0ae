#include "gcc-compat.h"

#include "cxx/classes.h"
#include "syntax/iterators.h"

/* A call whose result has a constructor is an AGGR_INIT_EXPR, with the operands of a CALL_EXPR. */
enum { CALLEE = 1, FIRST_ARGUMENT = 3 };

tree operator_call(tree expression, const char *names) {
    STRIP_NOPS(expression);
    if (TREE_CODE(expression) == TARGET_EXPR)
        return operator_call(TARGET_EXPR_INITIAL(expression), names);
    if (TREE_CODE(expression) == INDIRECT_REF)
        return operator_call(TREE_OPERAND(expression, 0), names);
    bool is_call = TREE_CODE(expression) == CALL_EXPR || TREE_CODE(expression) == AGGR_INIT_EXPR;
    tree callee = is_call ? TREE_OPERAND(expression, CALLEE) : NULL_TREE;
    if (!callee || TREE_CODE(callee = tree_strip_nop_conversions(callee)) != ADDR_EXPR)
        return NULL_TREE;
    return is_one_of(name_of(TREE_OPERAND(callee, 0)), names) ? expression : NULL_TREE;
}

static tree argument_of(tree call, int index) {
    return TREE_OPERAND(call, FIRST_ARGUMENT + index);
}

tree operand_of(tree call, int index) {
    tree argument = argument_of(call, index);
    tree type = TREE_TYPE(TREE_TYPE(argument));
    if (!POINTER_TYPE_P(TREE_TYPE(argument)))
        return argument;
    STRIP_NOPS(argument);
    return TREE_CODE(argument) == ADDR_EXPR ? tree_strip_any_location_wrapper(TREE_OPERAND(argument, 0))
                                            : build1(INDIRECT_REF, type, argument);
}

/* Zero unless it is a constant of a likely size. */
static HOST_WIDE_INT constant_amount(tree amount) {
    amount = folded_expression(amount);
    HOST_WIDE_INT value = TREE_CODE(amount) == INTEGER_CST ? int_cst_value(amount) : 0;
    return IN_RANGE(value, -INT_MAX, INT_MAX) ? value : 0;
}

/* Of `pointer = pointer + bytes`. */
static HOST_WIDE_INT elements_added(tree pointer, tree sum) {
    STRIP_NOPS(sum);
    if (TREE_CODE(sum) != POINTER_PLUS_EXPR || tree_strip_nop_conversions(TREE_OPERAND(sum, 0)) != pointer)
        return 0;
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(TREE_TYPE(pointer)));
    HOST_WIDE_INT bytes = constant_amount(TREE_OPERAND(sum, 1));
    return size > 0 && bytes % size == 0 ? bytes / size : 0;
}

static tree stepped_object(tree increment, HOST_WIDE_INT *step) {
    if (tree call = operator_call(increment, "operator++ operator-- operator+= operator-=")) {
        *step = operator_call(call, "operator+= operator-=") ? constant_amount(argument_of(call, 1)) : 1;
        if (operator_call(call, "operator-- operator-="))
            *step = -*step;
        return operand_of(call, 0);
    }
    switch (TREE_CODE(increment)) {
    case PREINCREMENT_EXPR:
    case POSTINCREMENT_EXPR:
        *step = 1;
        break;
    case PREDECREMENT_EXPR:
    case POSTDECREMENT_EXPR:
        *step = -1;
        break;
    case MODIFY_EXPR:
        *step = elements_added(TREE_OPERAND(increment, 0), TREE_OPERAND(increment, 1));
        break;
    default:
        return NULL_TREE;
    }
    return TREE_OPERAND(increment, 0);
}

tree stepped_iterator(tree increment, HOST_WIDE_INT *step) {
    HOST_WIDE_INT unused;
    tree iterator = stepped_object(increment, step ? step : &unused);
    return iterator && DECL_P(iterator) && !INTEGRAL_TYPE_P(TREE_TYPE(iterator)) ? iterator : NULL_TREE;
}

static tree member_named(tree object, const char *names) {
    for (tree field = TYPE_FIELDS(TREE_TYPE(object)); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && DECL_NAME(field) && is_one_of(name_of(field), names))
            return build3(COMPONENT_REF, TREE_TYPE(field), object, field, NULL_TREE);
    return NULL_TREE;
}

/* The integer in an iterator of std::views::iota, or in its end; or null. */
static tree counted_value(tree iterator) {
    tree view = TYPE_CONTEXT(TYPE_MAIN_VARIANT(TREE_TYPE(iterator)));
    if (!view || !TYPE_P(view) || strcmp(class_name(view), "iota_view"))
        return NULL_TREE;
    tree value = member_named(iterator, "_M_value _M_bound");
    bool is_word = value && TREE_CODE(TREE_TYPE(value)) == INTEGER_TYPE &&
                   TYPE_PRECISION(TREE_TYPE(value)) <= TYPE_PRECISION(ptrdiff_type_node);
    return is_word ? value : NULL_TREE;
}

iterator_state state_of(tree iterator) {
    tree type = TREE_TYPE(iterator);
    tree pointer = pointer_in_iterator(iterator);
    if (pointer || TREE_CODE(type) != RECORD_TYPE || !is_from_std(type))
        return {.place = pointer, .is_backwards = false};
    tree base = strcmp(class_name(type), "reverse_iterator") ? NULL_TREE : member_named(iterator, "current");
    if (!base)
        return {.place = counted_value(iterator), .is_backwards = false};
    iterator_state state = state_of(base);
    state.is_backwards = !state.is_backwards;
    return state;
}

/* C++20 writes `a != b` as `!(a == b)`, and `a < b` as `(a <=> b) < 0`. */
static tree comparing_call(tree test, HOST_WIDE_INT step) {
    if (TREE_CODE(test) == TRUTH_NOT_EXPR)
        return operator_call(TREE_OPERAND(test, 0), "operator==");
    tree call = operator_call(test, step > 0 ? "operator!= operator<" : "operator!= operator>");
    tree ordering = call ? operator_call(argument_of(call, 0), "operator<=>") : NULL_TREE;
    return ordering ? ordering : call;
}

tree end_state(tree test, tree iterator, HOST_WIDE_INT step) {
    for (int side = 0; side < 2 && COMPARISON_CLASS_P(test); side++) {
        tree_code code = side ? swap_tree_comparison(TREE_CODE(test)) : TREE_CODE(test);
        if (tree_strip_nop_conversions(TREE_OPERAND(test, side)) == iterator &&
            (code == NE_EXPR || code == (step > 0 ? LT_EXPR : GT_EXPR)))
            return TREE_OPERAND(test, 1 - side);
    }
    tree call = comparing_call(test, step);
    if (!call || operand_of(call, 0) != iterator || TREE_CODE(TREE_TYPE(operand_of(call, 1))) != RECORD_TYPE)
        return NULL_TREE;
    return state_of(operand_of(call, 1)).place;
}

/* Names */

static bool is_of_range_loop(tree node) {
    return VAR_P(node) && DECL_ARTIFICIAL(node) && !strncmp(name_of(node), "__for_", strlen("__for_"));
}

static tree find_initial_value(tree *slot, int *, void *variable) {
    return TREE_CODE(*slot) == INIT_EXPR && TREE_OPERAND(*slot, 0) == variable ? TREE_OPERAND(*slot, 1) : NULL_TREE;
}

/* Follows `__for_begin = __for_range.begin()` and `__for_range = values` back to the first name of the program's. */
static tree find_range(tree *slot, int *, void *) {
    if (is_of_range_loop(*slot)) {
        tree value = DECL_INITIAL(*slot);
        if (!value)
            value = walk_tree_without_duplicates(&DECL_SAVED_TREE(current_function_decl), find_initial_value, *slot);
        return walk_tree_without_duplicates(&value, find_range, NULL);
    }
    tree named = TREE_CODE(*slot) == COMPONENT_REF ? TREE_OPERAND(*slot, 1) : *slot;
    bool holds_data = VAR_P(named) || TREE_CODE(named) == PARM_DECL || TREE_CODE(named) == FIELD_DECL;
    return holds_data && DECL_NAME(named) && !is_from_std(named) ? named : NULL_TREE;
}

const char *name_of_range(tree iterator) {
    tree named = find_range(&iterator, NULL, NULL);
    return named ? name_of(named) : "range";
}
