/* One touch that holds many, such as those to the members of `cell[i]`, so that one question about it answers for them all.  */
#include "gcc-compat.h"

#include "loop/plan/subscripts.h"
#include "loop/plan/touches.h"

namespace {

enum { DEEPEST = 12, LARGEST = 1 << 24 };

struct span {
    HOST_WIDE_INT low, high;

    bool is_small() const {
        return low >= -LARGEST && high <= LARGEST;
    }
};

const span ENDLESS = {.low = HOST_WIDE_INT_MIN, .high = HOST_WIDE_INT_MAX};

/* The values that F may have, whatever the arguments.  */
span span_of(const formula_table &table, formula f, int depth = DEEPEST) {
    const spar_formula &content = table[f];
    if (content.operation == SPAR_CONSTANT)
        return {.low = content.a, .high = content.a};
    if (depth == 0 || spar_operand_count(content.operation) == 0)
        return ENDLESS;
    auto operand = [&](HOST_WIDE_INT which) { return span_of(table, which, depth - 1); };
    switch (content.operation) {
    case SPAR_TRIP:
    case SPAR_ANY:
        return {.low = 0, .high = operand(content.a).high};
    case SPAR_MASK: {
        span mask = operand(content.b);
        return mask.low >= 0 ? span{.low = 0, .high = mask.high} : ENDLESS;
    }
    case SPAR_WRAP: {
        span value = operand(content.a);
        bool fits = value.is_small() && (content.c || value.low >= 0) &&
                    (content.b >= 32 || MAX(value.high, -value.low) >> (content.b - 1) == 0);
        return fits ? value : ENDLESS;
    }
    case SPAR_LESS:
    case SPAR_EQUAL:
        return {.low = 0, .high = 1};
    case SPAR_SELECT: {
        span yes = operand(content.b), no = operand(content.c);
        return {.low = MIN(yes.low, no.low), .high = MAX(yes.high, no.high)};
    }
    case SPAR_ADD:
    case SPAR_MULTIPLY: {
        span a = operand(content.a), b = operand(content.b);
        if (!a.is_small() || !b.is_small())
            return ENDLESS;
        if (content.operation == SPAR_ADD)
            return {.low = a.low + b.low, .high = a.high + b.high};
        return b.low == b.high && b.low >= 0 ? span{.low = a.low * b.low, .high = a.high * b.low} : ENDLESS;
    }
    default:
        return ENDLESS;
    }
}

/* Adds the terms of INDEX that have a small span to NEARBY, and returns the sum of the others.  */
formula take_small_terms(formula_table &table, formula index, span *nearby) {
    const spar_formula content = table[index];
    span own = span_of(table, index);
    if (own.is_small()) {
        *nearby = {.low = nearby->low + own.low, .high = nearby->high + own.high};
        return table.constant(0);
    }
    if (content.operation != SPAR_ADD)
        return index;
    formula first = take_small_terms(table, content.a, nearby);
    return table.make(SPAR_ADD, first, take_small_terms(table, content.b, nearby));
}

/* The same for an offset.  Both sides of a choice must leave the same.  */
formula take_nearby(formula_table &table, formula offset, span *nearby, int depth = DEEPEST) {
    formula rest = table.constant(0);
    for (const subscript &part : subscripts(table, offset, MAY_WRAP)) {
        formula term = table.make(SPAR_MULTIPLY, part.index, part.stride);
        if (table.is_constant(part.index) && !table.is_constant(part.stride))
            term = table.make(SPAR_MULTIPLY, part.stride, part.index); /* as span_of takes it */
        rest = table.make(SPAR_ADD, rest, take_small_terms(table, term, nearby));
    }
    const spar_formula content = table[rest];
    if (content.operation != SPAR_SELECT || depth == 0)
        return rest;
    span yes = *nearby;
    span no = yes;
    formula common = take_nearby(table, content.b, &yes, depth - 1);
    if (common != take_nearby(table, content.c, &no, depth - 1))
        return rest;
    *nearby = {.low = MIN(yes.low, no.low), .high = MAX(yes.high, no.high)};
    return common;
}

} // namespace

bool find_envelope(formula_table &table, const vec<const touch *> &touches, touch *envelope) {
    formula common = UNKNOWN_FORMULA;
    span all = {.low = HOST_WIDE_INT_MAX, .high = HOST_WIDE_INT_MIN};
    for (const touch *each : touches) {
        span nearby = {.low = 0, .high = 0}, size = span_of(table, each->size);
        formula rest = take_nearby(table, each->offset, &nearby);
        if (each->group() != group_of_argument(touches[0]->argument) || !size.is_small() ||
            table.depends_on_data(rest) || (common != UNKNOWN_FORMULA && rest != common))
            return false;
        common = rest;
        all = {.low = MIN(all.low, nearby.low), .high = MAX(all.high, nearby.high + size.high)};
    }
    if (common == UNKNOWN_FORMULA)
        return false;
    *envelope = new_touch(table);
    envelope->argument = touches[0]->argument;
    envelope->flags = SPAR_TOUCH_READS | SPAR_TOUCH_WRITES;
    envelope->condition = table.constant(1);
    envelope->offset = table.make(SPAR_ADD, common, table.constant(all.low));
    envelope->size = table.constant(all.high - all.low);
    return true;
}
