/* Multiplies a formula out, and sorts its terms by their factors that do not vary.  */
#include "gcc-compat.h"

#include "loop/plan/subscripts.h"

namespace {

enum { MOST_FACTORS = 4, MOST_STEPS = 4000, LARGEST_INDEX_STEP = 1 << 16 };

/* coefficient * factors * variable.  */
struct term {
    HOST_WIDE_INT coefficient;
    formula variable; /* UNKNOWN_FORMULA if there is none */
    int factor_count;
    formula factors[MOST_FACTORS]; /* in ascending order */

    bool has_factors_of(const term &other) const {
        return factor_count == other.factor_count && !memcmp(factors, other.factors, factor_count * sizeof *factors);
    }
};

const term ONE = {.coefficient = 1, .variable = UNKNOWN_FORMULA, .factor_count = 0, .factors = {}};

/* After an overflow, or too many steps, `is_good` is false and the terms mean nothing.  */
struct expander {
    const formula_table &table;
    wrapping wraps;
    int steps = 0;
    bool is_good = true;

    term product(term a, const term &b);
    term scaled(const term &a, HOST_WIDE_INT coefficient);
    void add(const term &added, vec<term> *sum);
    bool expand_quotient(const spar_formula &quotient, const term &factor, vec<term> *sum);
    bool expand_operation(formula f, const term &factor, vec<term> *sum);
    void expand(formula f, const term &factor, vec<term> *sum);
};

term expander::product(term a, const term &b) {
    is_good &= !__builtin_mul_overflow(a.coefficient, b.coefficient, &a.coefficient) &&
               a.factor_count + b.factor_count <= MOST_FACTORS;
    if (b.variable != UNKNOWN_FORMULA) {
        gcc_assert(a.variable == UNKNOWN_FORMULA); /* formulas are linear */
        a.variable = b.variable;
    }
    for (int i = 0; is_good && i < b.factor_count; i++) {
        int place = a.factor_count++;
        for (; place > 0 && a.factors[place - 1] > b.factors[i]; place--)
            a.factors[place] = a.factors[place - 1];
        a.factors[place] = b.factors[i];
    }
    return a;
}

term expander::scaled(const term &a, HOST_WIDE_INT coefficient) {
    term number = ONE;
    number.coefficient = coefficient;
    return product(a, number);
}

void expander::add(const term &added, vec<term> *sum) {
    for (unsigned i = 0; i < sum->length(); i++) {
        term &like = (*sum)[i];
        if (like.variable != added.variable || !like.has_factors_of(added))
            continue;
        is_good &= !__builtin_add_overflow(like.coefficient, added.coefficient, &like.coefficient);
        if (like.coefficient == 0)
            sum->ordered_remove(i);
        return;
    }
    if (added.coefficient != 0)
        sum->safe_push(added);
}

/* GCC turns the bytes in a variable-length row back into elements.  Returns whether the division leaves nothing over.  */
bool expander::expand_quotient(const spar_formula &quotient, const term &factor, vec<term> *sum) {
    HOST_WIDE_INT divisor = table.is_constant(quotient.b) ? table[quotient.b].a : -1;
    if (quotient.operation == SPAR_SHIFT_RIGHT)
        divisor = IN_RANGE(divisor, 0, 62) ? HOST_WIDE_INT_1 << divisor : -1;
    if (divisor <= 0 || table.varies(quotient.a))
        return false;
    auto_vec<term, 8> dividend;
    expand(quotient.a, ONE, &dividend);
    for (const term &each : dividend)
        if (each.coefficient % divisor != 0)
            return false;
    for (term each : dividend) {
        each.coefficient /= divisor;
        add(product(factor, each), sum);
    }
    return true;
}

/* Returns false if F cannot be taken apart.  */
bool expander::expand_operation(formula f, const term &factor, vec<term> *sum) {
    const spar_formula &content = table[f];
    switch (content.operation) {
    case SPAR_CONSTANT:
        add(scaled(factor, content.a), sum);
        return true;
    case SPAR_ADD:
    case SPAR_SUBTRACT:
        expand(content.a, factor, sum);
        expand(content.b, scaled(factor, content.operation == SPAR_ADD ? 1 : -1), sum);
        return true;
    case SPAR_MULTIPLY: {
        auto_vec<term, 8> multiplier;
        expand(content.b, factor, &multiplier);
        for (const term &each : multiplier)
            expand(content.a, each, sum);
        return true;
    }
    case SPAR_SHIFT_LEFT:
        if (!table.is_constant(content.b) || !IN_RANGE(table[content.b].a, 0, 62))
            return false;
        expand(content.a, scaled(factor, HOST_WIDE_INT_1 << table[content.b].a), sum);
        return true;
    case SPAR_DIVIDE:
    case SPAR_SHIFT_RIGHT:
        return expand_quotient(content, factor, sum);
    case SPAR_WRAP:
        /* Addresses wrap round as a whole, and no two in one object differ by 2^64.  */
        if (content.b < (wraps == NEVER_WRAPS ? 32 : 64) && !is_idle_wrap(table, f))
            return false;
        expand(content.a, factor, sum);
        return true;
    default:
        return false;
    }
}

/* Adds FACTOR * F to SUM.  */
void expander::expand(formula f, const term &factor, vec<term> *sum) {
    is_good &= ++steps < MOST_STEPS;
    if (!is_good || expand_operation(f, factor, sum))
        return;
    term atom = ONE;
    if (table.varies(f))
        atom.variable = f;
    else
        atom.factors[atom.factor_count++] = f;
    add(product(factor, atom), sum);
}

formula stride_of(formula_table &table, const term &given) {
    formula stride = given.factor_count ? given.factors[0] : table.constant(1);
    for (int i = 1; i < given.factor_count; i++)
        stride = table.make(SPAR_MULTIPLY, stride, given.factors[i]);
    return stride;
}

/* Whether F is how GCC writes an index or an induction: small steps from a start.  */
bool is_induction(const formula_table &table, formula f, int depth) {
    const spar_formula &content = table[f];
    if (!table.varies(f) || content.operation == SPAR_COUNTER || content.operation == SPAR_TRIP)
        return true;
    if (depth == 0)
        return false;
    switch (content.operation) {
    case SPAR_ADD:
    case SPAR_SUBTRACT:
        return is_induction(table, content.a, depth - 1) && is_induction(table, content.b, depth - 1);
    case SPAR_MULTIPLY:
        return (!table.is_constant(content.b) || absu_hwi(table[content.b].a) <= LARGEST_INDEX_STEP) &&
               is_induction(table, content.a, depth - 1);
    case SPAR_WRAP:
        return is_idle_wrap(table, f);
    default:
        return false;
    }
}

} // namespace

bool is_idle_wrap(const formula_table &table, formula wrap) {
    const int deepest = 6;
    const spar_formula &content = table[wrap];
    return content.c && content.b >= 32 && !flag_wrapv && table.varies(content.a) &&
           is_induction(table, content.a, deepest);
}

subscripts::subscripts(formula_table &table, formula offset, wrapping wraps) {
    expander state = {.table = table, .wraps = wraps};
    auto_vec<term, 8> terms;
    state.expand(offset, ONE, &terms);
    if (!state.is_good) {
        safe_push({.stride = table.constant(1), .index = offset, .unit = 1});
        return;
    }
    for (const term &each : terms) {
        formula stride = stride_of(table, each), part = table.constant(each.coefficient);
        if (each.variable != UNKNOWN_FORMULA)
            part = table.make(SPAR_MULTIPLY, each.variable, part);
        subscript *same = const_cast<subscript *>(find(stride));
        if (!same)
            same = safe_push({.stride = stride, .index = table.constant(0), .unit = 0});
        same->index = table.make(SPAR_ADD, same->index, part);
        same->unit = each.coefficient == HOST_WIDE_INT_MIN ? 1 : gcd(same->unit, each.coefficient);
    }
}

const subscript *subscripts::find(formula stride) const {
    for (const subscript &each : *this)
        if (each.stride == stride)
            return &each;
    return NULL;
}

formula subscripts::sum(formula_table &table) const {
    formula total = table.constant(0);
    for (const subscript &each : *this)
        total = table.make(SPAR_ADD, total, table.make(SPAR_MULTIPLY, each.index, each.stride));
    return total;
}
