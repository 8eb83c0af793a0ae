#include "gcc-compat.h"

#include "emit/abi.h"
#include "emit/formulas.h"

tree formula_writer::place_of(formula f) {
    gcc_assert(f != UNKNOWN_FORMULA);
    if (int *place = places.get(f))
        return abi_number(*place);
    const spar_formula &content = table[f];
    const HOST_WIDE_INT given[] = {content.a, content.b, content.c};
    tree operands[ARRAY_SIZE(given)];
    for (int i = 0; i < int(ARRAY_SIZE(given)); i++)
        operands[i] = i < spar_operand_count(content.operation) ? place_of(given[i]) : abi_number(given[i]);
    if (content.operation == SPAR_ADDRESS)
        operands[0] = pointer_to_variable(table.variable_of(f));
    places.put(f, written.length());
    written.safe_push(abi_constant<spar_formula>({
        {&spar_formula::operation, abi_number(content.operation)},
        {&spar_formula::a, operands[0]},
        {&spar_formula::b, operands[1]},
        {&spar_formula::c, operands[2]},
    }));
    return abi_number(written.length() - 1);
}
