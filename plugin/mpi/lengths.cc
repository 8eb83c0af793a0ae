#include "gcc-compat.h"

#include "emit/formulas.h"
#include "emit/records.h"
#include "mpi/lengths.h"

static tree field_of(tree reference) {
    if (TREE_CODE(reference) == COMPONENT_REF)
        reference = TREE_OPERAND(reference, 1);
    return TREE_CODE(reference) == FIELD_DECL ? reference : NULL_TREE;
}

static formula add_number(formula_table *table, formula base, HOST_WIDE_INT number) {
    return table->make(SPAR_ADD, base, table->constant(number));
}

formula field_address(formula_table *table, spar_length_argument argument, tree field) {
    return add_number(table, table->make(SPAR_ARGUMENT, argument), int_byte_position(field));
}

/* A FIELD_DECL alone is a sibling of the member that has the length. */
static formula address_formula(formula_table *table, tree reference, const variable_finder *finder) {
    if (tree field = field_of(reference)) {
        if (TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST)
            return UNKNOWN_FORMULA;
        if (field == reference)
            return field_address(table, SPAR_LENGTH_HOLDER, field);
        return add_number(table, address_formula(table, TREE_OPERAND(reference, 0), finder), int_byte_position(field));
    }
    if (TREE_CODE(reference) == INDIRECT_REF)
        return length_formula(table, TREE_OPERAND(reference, 0), finder);
    if (TREE_CODE(reference) == ARRAY_REF) {
        formula array = address_formula(table, TREE_OPERAND(reference, 0), finder);
        formula index = length_formula(table, TREE_OPERAND(reference, 1), finder);
        formula size = length_formula(table, TYPE_SIZE_UNIT(TREE_TYPE(reference)), finder);
        return table->make(SPAR_ADD, array, table->make(SPAR_MULTIPLY, index, size));
    }
    if (!DECL_P(reference))
        return UNKNOWN_FORMULA;
    formula found = finder ? finder->address_of(reference, table) : UNKNOWN_FORMULA;
    if (found == UNKNOWN_FORMULA && VAR_P(reference) && is_global_var(reference) && !DECL_THREAD_LOCAL_P(reference))
        return table->address_of(reference);
    return found;
}

static formula load_formula(formula_table *table, tree reference, const variable_finder *finder) {
    tree type = TREE_TYPE(reference), field = field_of(reference);
    if (!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type))
        return UNKNOWN_FORMULA;
    formula address = address_formula(table, reference, finder);
    if (address == UNKNOWN_FORMULA)
        return UNKNOWN_FORMULA;
    bool is_bit_field = field && DECL_BIT_FIELD_TYPE(field);
    HOST_WIDE_INT skipped = is_bit_field ? int_bit_position(field) % BITS_PER_UNIT : 0;
    HOST_WIDE_INT bits = is_bit_field ? tree_to_shwi(DECL_SIZE(field)) : int_size_in_bytes(type) * BITS_PER_UNIT;
    if (skipped + bits > HOST_BITS_PER_WIDE_INT || BYTES_BIG_ENDIAN)
        return UNKNOWN_FORMULA;
    formula value = table->load(address, CEIL(skipped + bits, BITS_PER_UNIT));
    if (skipped)
        value = table->make(SPAR_SHIFT_RIGHT, value, table->constant(skipped));
    if (bits < HOST_BITS_PER_WIDE_INT && (is_bit_field || !TYPE_UNSIGNED(type)))
        value = table->make(SPAR_WRAP, value, bits, !TYPE_UNSIGNED(type));
    return value;
}

/* GCC writes `n - 1` for an unsigned n as a sum that wraps, and a formula's sums do not. */
static HOST_WIDE_INT addend_of(const_tree constant) {
    return TYPE_PRECISION(TREE_TYPE(constant)) >= INT_TYPE_SIZE ? int_cst_value(constant) : TREE_INT_CST_LOW(constant);
}

static formula binary_formula(formula_table *table, tree expression, const variable_finder *finder) {
    tree right = TREE_OPERAND(expression, 1);
    formula a = length_formula(table, TREE_OPERAND(expression, 0), finder);
    formula b = length_formula(table, right, finder);
    switch (TREE_CODE(expression)) {
    case PLUS_EXPR:
        return TREE_CODE(right) == INTEGER_CST ? add_number(table, a, addend_of(right)) : table->make(SPAR_ADD, a, b);
    case POINTER_PLUS_EXPR:
        return table->make(SPAR_ADD, a, b);
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
        return table->make(SPAR_SUBTRACT, a, b);
    case MULT_EXPR:
        return table->make(SPAR_MULTIPLY, a, b);
    case TRUNC_DIV_EXPR:
    case EXACT_DIV_EXPR:
        return table->make(SPAR_DIVIDE, a, b);
    case TRUNC_MOD_EXPR:
        return table->make(SPAR_SUBTRACT, a, table->make(SPAR_MULTIPLY, table->make(SPAR_DIVIDE, a, b), b));
    case LSHIFT_EXPR:
        return table->make(SPAR_SHIFT_LEFT, a, b);
    case RSHIFT_EXPR:
        return table->make(SPAR_SHIFT_RIGHT, a, b);
    case BIT_AND_EXPR:
        return table->make(SPAR_MASK, a, b);
    case MIN_EXPR:
        return table->select(table->make(SPAR_LESS, a, b), a, b);
    case MAX_EXPR:
        return table->select(table->make(SPAR_LESS, a, b), b, a);
    default:
        return UNKNOWN_FORMULA;
    }
}

formula length_formula(formula_table *table, tree expression, const variable_finder *finder) {
    switch (TREE_CODE(expression)) {
    case INTEGER_CST:
        return table->constant(TREE_INT_CST_LOW(expression));
    case C_MAYBE_CONST_EXPR:
        return length_formula(table, C_MAYBE_CONST_EXPR_EXPR(expression), finder);
    case ADDR_EXPR:
        return address_formula(table, TREE_OPERAND(expression, 0), finder);
    case NOP_EXPR:
    case CONVERT_EXPR:
    case SAVE_EXPR:
    case NON_LVALUE_EXPR:
        return length_formula(table, TREE_OPERAND(expression, 0), finder);
    case NEGATE_EXPR: {
        formula operand = length_formula(table, TREE_OPERAND(expression, 0), finder);
        return table->make(SPAR_SUBTRACT, table->constant(0), operand);
    }
    default:
        return BINARY_CLASS_P(expression) ? binary_formula(table, expression, finder)
                                          : load_formula(table, expression, finder);
    }
}

tree define_length(const formula_table &table, formula value) {
    if (value == UNKNOWN_FORMULA)
        return null_pointer_node;
    formula_writer writer(table);
    writer.place_of(value);
    tree length = build_struct_constant({size_int(writer.written.length()), build_struct_constant(writer.written)});
    return pointer_to_variable(define_constant("spar_length", length));
}

tree describe_length(tree expression, const variable_finder *finder) {
    formula_table table;
    return define_length(table, expression ? length_formula(&table, expression, finder) : UNKNOWN_FORMULA);
}
