#include "gcc-compat.h"

#include "effects/ranges/formulas.h"

/* An existing formula with the same value, or UNKNOWN_FORMULA.  */
formula formula_table::simplified(const spar_formula &f) {
    auto is = [this](formula operand, HOST_WIDE_INT number) {
        return is_constant(operand) && (*this)[operand].a == number;
    };
    switch (f.operation) {
    case SPAR_ADD:
        return is(f.a, 0) ? f.b : is(f.b, 0) ? f.a : UNKNOWN_FORMULA;
    case SPAR_SUBTRACT:
        return is(f.b, 0) ? f.a : UNKNOWN_FORMULA;
    case SPAR_MULTIPLY:
        return is(f.b, 1) || is(f.a, 0) ? f.a : UNKNOWN_FORMULA;
    case SPAR_SELECT:
        return f.b == f.c ? f.b : !is_constant(f.a) ? UNKNOWN_FORMULA : is(f.a, 0) ? f.c : f.b;
    case SPAR_WRAP: {
        if (!is_constant(f.a))
            return UNKNOWN_FORMULA;
        HOST_WIDE_INT number = f.c ? sext_hwi((*this)[f.a].a, f.b) : zext_hwi((*this)[f.a].a, f.b);
        return f.c || number >= 0 ? constant(number) : UNKNOWN_FORMULA;
    }
    default:
        return UNKNOWN_FORMULA;
    }
}

/* The runtime's forms are linear, so these operations need a second operand that does not vary.  */
static bool needs_fixed_operand(spar_operation operation) {
    return operation == SPAR_MULTIPLY || operation == SPAR_DIVIDE || operation == SPAR_SHIFT_LEFT ||
           operation == SPAR_SHIFT_RIGHT || operation == SPAR_MASK;
}

formula formula_table::make(spar_operation operation, HOST_WIDE_INT a, HOST_WIDE_INT b, HOST_WIDE_INT c) {
    bool is_data = operation == SPAR_ANY;
    entry made = {.content = {.operation = operation, .a = a, .b = b, .c = c},
                  .varies = is_data || operation == SPAR_COUNTER || operation == SPAR_TRIP,
                  .depends_on_data = is_data};
    const HOST_WIDE_INT operands[] = {a, b, c};
    for (int i = 0; i < spar_operand_count(made.content.operation); i++) {
        if (operands[i] == UNKNOWN_FORMULA)
            return UNKNOWN_FORMULA;
        made.varies |= varies(operands[i]);
        made.depends_on_data |= depends_on_data(operands[i]);
    }
    if ((operation == SPAR_MULTIPLY || operation == SPAR_MASK) && varies(b))
        std::swap(made.content.a, made.content.b);
    if (needs_fixed_operand(operation) && varies(made.content.b))
        return UNKNOWN_FORMULA;
    formula simpler = simplified(made.content);
    if (simpler != UNKNOWN_FORMULA)
        return simpler;

    bool existed;
    formula &slot = by_hash.get_or_insert(iterative_hash_object(made.content, 0) | 2, &existed);
    if (!existed || memcmp(&(*this)[slot], &made.content, sizeof made.content) != 0) {
        slot = length();
        entries.safe_push(made);
    }
    return slot;
}

formula formula_table::address_of(tree static_variable) {
    variables.safe_push(static_variable);
    return make(SPAR_ADDRESS, variables.length() - 1);
}

formula formula_table::load(formula address, HOST_WIDE_INT bytes) {
    if (address != UNKNOWN_FORMULA && (*this)[address].operation == SPAR_ADD && is_constant((*this)[address].b))
        return make(SPAR_LOAD, (*this)[address].a, (*this)[(*this)[address].b].a, bytes);
    return make(SPAR_LOAD, address, 0, bytes);
}
