#include "gcc-compat.h"

#include "emit/records.h"
#include "mpi/terms.h"

static void add_term(term_list *terms, spar_term_kind kind, tree operand) {
    add_words(&terms->words, {word(kind), operand});
    terms->depth += kind >= SPAR_TERM_ADD ? -1 : kind <= SPAR_TERM_CONTEXT;
    terms->deepest = MAX(terms->deepest, terms->depth);
}

void add_term(term_list *terms, spar_term_kind kind, HOST_WIDE_INT operand) {
    add_term(terms, kind, word(operand));
}

static void apply(term_list *terms, spar_term_kind operation, HOST_WIDE_INT number) {
    add_term(terms, SPAR_TERM_NUMBER, number);
    add_term(terms, operation);
}

static tree field_of(tree reference) {
    if (TREE_CODE(reference) == COMPONENT_REF)
        reference = TREE_OPERAND(reference, 1);
    return TREE_CODE(reference) == FIELD_DECL ? reference : NULL_TREE;
}

static bool add_address_terms(tree reference, const variable_finder *finder, term_list *terms) {
    if (tree field = field_of(reference)) {
        if (TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST)
            return false;
        if (field == reference)
            return add_term(terms, SPAR_TERM_HOLDER, int_byte_position(field)), true;
        return add_address_terms(TREE_OPERAND(reference, 0), finder, terms) &&
               (apply(terms, SPAR_TERM_ADD, int_byte_position(field)), true);
    }
    if (TREE_CODE(reference) == INDIRECT_REF)
        return add_value_terms(TREE_OPERAND(reference, 0), finder, terms);
    if (TREE_CODE(reference) == ARRAY_REF)
        return add_address_terms(TREE_OPERAND(reference, 0), finder, terms) &&
               add_value_terms(
                   build2(MULT_EXPR, sizetype, TREE_OPERAND(reference, 1), TYPE_SIZE_UNIT(TREE_TYPE(reference))),
                   finder, terms) &&
               (add_term(terms, SPAR_TERM_ADD), true);
    if (!DECL_P(reference))
        return false;
    if (finder && finder->add_address(reference, terms))
        return true;
    if (!VAR_P(reference) || !is_global_var(reference) || DECL_THREAD_LOCAL_P(reference))
        return false;
    return add_term(terms, SPAR_TERM_NUMBER, pointer_to_variable(reference)), true;
}

static bool add_load(tree reference, const variable_finder *finder, term_list *terms) {
    tree type = TREE_TYPE(reference), field = field_of(reference);
    if ((!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type)) || !add_address_terms(reference, finder, terms))
        return false;
    bool is_bit_field = field && DECL_BIT_FIELD_TYPE(field);
    HOST_WIDE_INT skipped = is_bit_field ? int_bit_position(field) % BITS_PER_UNIT : 0;
    HOST_WIDE_INT bits = is_bit_field ? tree_to_shwi(DECL_SIZE(field)) : int_size_in_bytes(type) * BITS_PER_UNIT;
    if (skipped + bits > HOST_BITS_PER_WIDE_INT || BYTES_BIG_ENDIAN)
        return false;
    add_term(terms, SPAR_TERM_LOAD, CEIL(skipped + bits, BITS_PER_UNIT));
    if (is_bit_field)
        apply(terms, SPAR_TERM_SHIFT_RIGHT, skipped), apply(terms, SPAR_TERM_AND, zext_hwi(-1, bits));
    if (!TYPE_UNSIGNED(type) && bits < HOST_BITS_PER_WIDE_INT)
        add_term(terms, SPAR_TERM_SIGNED, bits);
    return true;
}

static spar_term_kind operation_of(tree_code code) {
    switch (code) {
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
        return SPAR_TERM_ADD;
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
        return SPAR_TERM_SUBTRACT;
    case MULT_EXPR:
        return SPAR_TERM_MULTIPLY;
    case TRUNC_DIV_EXPR:
    case EXACT_DIV_EXPR:
        return SPAR_TERM_DIVIDE;
    case TRUNC_MOD_EXPR:
        return SPAR_TERM_REMAINDER;
    case LSHIFT_EXPR:
        return SPAR_TERM_SHIFT_LEFT;
    case RSHIFT_EXPR:
        return SPAR_TERM_SHIFT_RIGHT;
    case BIT_AND_EXPR:
        return SPAR_TERM_AND;
    case MIN_EXPR:
        return SPAR_TERM_MIN;
    case MAX_EXPR:
        return SPAR_TERM_MAX;
    default:
        return SPAR_TERM_END;
    }
}

/* GCC writes `n - 1` for an unsigned n as a sum that wraps, and the terms do not wrap. */
static HOST_WIDE_INT addend_of(const_tree constant) {
    return TYPE_PRECISION(TREE_TYPE(constant)) >= INT_TYPE_SIZE ? int_cst_value(constant) : TREE_INT_CST_LOW(constant);
}

bool add_value_terms(tree expression, const variable_finder *finder, term_list *terms) {
    tree_code code = TREE_CODE(expression);
    if (terms->deepest >= SPAR_DEEPEST_LENGTH - 2)
        return false;
    if (code == INTEGER_CST)
        return add_term(terms, SPAR_TERM_NUMBER, TREE_INT_CST_LOW(expression)), true;
    if (code == C_MAYBE_CONST_EXPR)
        return add_value_terms(C_MAYBE_CONST_EXPR_EXPR(expression), finder, terms);
    if (code == ADDR_EXPR)
        return add_address_terms(TREE_OPERAND(expression, 0), finder, terms);
    if (CONVERT_EXPR_CODE_P(code) || code == SAVE_EXPR || code == NON_LVALUE_EXPR)
        return add_value_terms(TREE_OPERAND(expression, 0), finder, terms);
    if (code == NEGATE_EXPR)
        return add_value_terms(TREE_OPERAND(expression, 0), finder, terms) &&
               (apply(terms, SPAR_TERM_MULTIPLY, -1), true);
    if (operation_of(code) == SPAR_TERM_END)
        return add_load(expression, finder, terms);
    tree right = TREE_OPERAND(expression, 1);
    if (!add_value_terms(TREE_OPERAND(expression, 0), finder, terms))
        return false;
    if (code == PLUS_EXPR && TREE_CODE(right) == INTEGER_CST)
        return apply(terms, SPAR_TERM_ADD, addend_of(right)), true;
    return add_value_terms(right, finder, terms) && (add_term(terms, operation_of(code)), true);
}

tree finish_terms(term_list *terms) {
    add_words(&terms->words, {word(SPAR_TERM_END), word(0)});
    return pointer_to_words("spar_length", terms->words);
}
