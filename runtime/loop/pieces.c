/* Pieces are found by replay: each open question is first answered with no, and the next piece repeats the evaluation
   with the last no turned into a yes.  */
#include "loop/pieces.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct piece_value {
    unsigned piece; /* in which the form was worked out */
    struct linear form;
};

struct walk *walk_create(const struct launch *launch, const struct spar_argument *arguments,
                         const struct spar_formula *formulas, int64_t count) {
    struct walk *walk = aligned_alloc(_Alignof(struct walk), sizeof *walk + count * sizeof *walk->values);
    if (!walk)
        return NULL;
    walk->launch = launch;
    walk->arguments = arguments;
    walk->formulas = formulas;
    walk->values = (struct piece_value *)(walk + 1);
    walk->piece = 0;
    for (int64_t i = 0; i < count; i++)
        walk->values[i].piece = 0;
    return walk;
}

static void start_piece(struct walk *walk, int choices_fixed) {
    walk->piece++;
    walk->choices_made = 0;
    walk->choices_fixed = choices_fixed;
    polyhedron_clear(&walk->set);
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        polyhedron_add_variable(&walk->set, (struct interval){0, walk->launch->count[d] - 1}, &walk->counters[d]);
}

void walk_first_piece(struct walk *walk) {
    start_piece(walk, 0);
}

bool walk_next_piece(struct walk *walk) {
    int kept = walk->choices_made;
    while (kept > 0 && walk->choices[kept - 1])
        kept--;
    if (kept == 0)
        return false;
    walk->choices[kept - 1] = true;
    start_piece(walk, kept);
    return true;
}

/* Whether FORM >= LIMIT.  If that varies, the piece is cut in two.  */
static bool at_least(struct walk *walk, const struct linear *form, wide limit) {
    struct polyhedron *set = &walk->set;
    struct interval range = polyhedron_estimate(set, form);
    if (range.low >= limit || range.high < limit)
        return range.low >= limit;
    set->too_hard |= walk->choices_made == MAX_CHOICES;
    if (set->empty || set->too_hard)
        return false;
    if (walk->choices_made >= walk->choices_fixed)
        walk->choices[walk->choices_made] = false;
    bool answer = walk->choices[walk->choices_made++];
    polyhedron_require(set, answer ? 1 : -1, form, answer ? -limit : limit - 1);
    return answer;
}

static bool is_zero(struct walk *walk, const struct linear *form) {
    return at_least(walk, form, 0) && !at_least(walk, form, 1);
}

bool walk_holds(struct walk *walk, int64_t condition) {
    return !is_zero(walk, walk_value(walk, condition));
}

/* The plugin lets only values that are the same in every iteration be factors and divisors.  */
static wide constant_of(struct walk *walk, const struct linear *form) {
    walk->set.too_hard |= !linear_is_constant(form);
    return form->constant;
}

static void scale(struct walk *walk, struct linear *result, wide factor, const struct linear *form, wide constant) {
    linear_set(result, constant);
    polyhedron_accumulate(&walk->set, result, factor, form);
}

static void divide_down(struct walk *walk, struct linear *quotient, const struct linear *dividend, wide divisor) {
    struct polyhedron *set = &walk->set;
    struct interval range = polyhedron_estimate(set, dividend);
    if (floor_divide(range.low, divisor) != floor_divide(range.high, divisor))
        range = polyhedron_range(set, dividend);
    range = (struct interval){floor_divide(range.low, divisor), floor_divide(range.high, divisor)};
    if (range.high - range.low <= 2) {
        while (range.low < range.high && at_least(walk, dividend, (range.low + 1) * divisor))
            range.low++;
        linear_set(quotient, range.low);
        return;
    }
    struct linear remainder = *dividend;
    polyhedron_add_variable(set, range, quotient);
    polyhedron_accumulate(set, &remainder, -divisor, quotient);
    polyhedron_require(set, 1, &remainder, 0);
    polyhedron_require(set, -1, &remainder, divisor - 1);
}

static void divide(struct walk *walk, struct linear *result, const struct linear *dividend, wide divisor) {
    if (divisor == 0) {
        walk->set.empty = true; /* no valid program gets here */
        return;
    }
    int sign = at_least(walk, dividend, 0) ? 1 : -1;
    struct linear magnitude, quotient;
    scale(walk, &magnitude, sign, dividend, 0);
    divide_down(walk, &quotient, &magnitude, divisor < 0 ? -divisor : divisor);
    scale(walk, result, divisor < 0 ? -sign : sign, &quotient, 0);
}

/* The value from LOW to LOW + MODULUS - 1 that is congruent to FORM.  */
static void wrap(struct walk *walk, struct linear *result, const struct linear *form, wide low, wide modulus) {
    struct linear above_low, turns;
    scale(walk, &above_low, 1, form, -low);
    divide_down(walk, &turns, &above_low, modulus);
    scale(walk, result, 1, form, 0);
    polyhedron_accumulate(&walk->set, result, -modulus, &turns);
}

static void up_to(struct walk *walk, struct linear *result, const struct linear *limit) {
    polyhedron_add_variable(&walk->set, (struct interval){0, polyhedron_estimate(&walk->set, limit).high}, result);
    struct linear slack = *limit;
    polyhedron_accumulate(&walk->set, &slack, -1, result);
    polyhedron_require(&walk->set, 1, &slack, 0);
}

static void mask(struct walk *walk, struct linear *result, const struct linear *form, wide bits) {
    if (linear_is_constant(form)) {
        linear_set(result, form->constant & bits);
        return;
    }
    /* Each run of ones is a remainder of a quotient.  */
    linear_set(result, 0);
    for (wide rest = bits; rest != 0;) {
        wide lowest = rest & -rest, past = (rest + lowest) & -(rest + lowest);
        struct linear shifted = *form, run;
        if (lowest > 1)
            divide_down(walk, &shifted, form, lowest);
        if (past != 0)
            wrap(walk, &run, &shifted, 0, past / lowest);
        polyhedron_accumulate(&walk->set, result, lowest, past != 0 ? &run : &shifted);
        rest &= rest + lowest;
    }
}

static wide argument_value(const struct walk *walk, int64_t index, bool is_signed) {
    const uint64_t *bytes = &walk->launch->arguments[index].value;
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } as;
    memcpy(&as, bytes, sizeof as);
    int64_t size = walk->arguments[index].size;
    wide value = size == 1 ? as.u8 : size == 2 ? as.u16 : size == 4 ? as.u32 : as.u64;
    wide modulus = (wide)1 << 8 * size;
    return is_signed && value >= modulus / 2 ? value - modulus : value;
}

static wide power_of_two(struct walk *walk, const struct linear *exponent) {
    return (wide)1 << (constant_of(walk, exponent) & 63);
}

static void evaluate_binary(struct walk *walk, const struct spar_formula *formula, struct linear *result) {
    const struct linear *a = walk_value(walk, formula->a), *b = walk_value(walk, formula->b);
    struct linear difference;
    switch (formula->operation) {
    case SPAR_ADD:
    case SPAR_SUBTRACT:
        scale(walk, result, 1, a, 0);
        polyhedron_accumulate(&walk->set, result, formula->operation == SPAR_ADD ? 1 : -1, b);
        break;
    case SPAR_MULTIPLY:
        scale(walk, result, constant_of(walk, b), a, 0);
        break;
    case SPAR_DIVIDE:
        divide(walk, result, a, constant_of(walk, b));
        break;
    case SPAR_SHIFT_LEFT:
        scale(walk, result, power_of_two(walk, b), a, 0);
        break;
    case SPAR_SHIFT_RIGHT:
        divide_down(walk, result, a, power_of_two(walk, b));
        break;
    case SPAR_MASK:
        mask(walk, result, a, constant_of(walk, b));
        break;
    case SPAR_LESS:
    case SPAR_EQUAL:
        scale(walk, &difference, 1, b, 0);
        polyhedron_accumulate(&walk->set, &difference, -1, a);
        linear_set(result,
                   formula->operation == SPAR_LESS ? at_least(walk, &difference, 1) : is_zero(walk, &difference));
        break;
    default:
        assert(!"an operation that no loop has");
    }
}

static void evaluate(struct walk *walk, const struct spar_formula *formula, struct linear *result) {
    linear_set(result, 0);
    switch (formula->operation) {
    case SPAR_CONSTANT:
        linear_set(result, formula->a);
        break;
    case SPAR_ARGUMENT:
        linear_set(result, argument_value(walk, formula->a, formula->b));
        break;
    case SPAR_COUNTER:
        scale(walk, result, 1, &walk->counters[formula->a], 0);
        break;
    case SPAR_TRIP:
    case SPAR_ANY:
        up_to(walk, result, walk_value(walk, formula->a));
        break;
    case SPAR_WRAP: {
        wide modulus = (wide)1 << formula->b;
        wrap(walk, result, walk_value(walk, formula->a), formula->c ? -modulus / 2 : 0, modulus);
        break;
    }
    case SPAR_SELECT:
        scale(walk, result, 1, walk_value(walk, walk_holds(walk, formula->a) ? formula->b : formula->c), 0);
        break;
    default:
        evaluate_binary(walk, formula, result);
    }
}

const struct linear *walk_value(struct walk *walk, int64_t formula) {
    struct piece_value *value = &walk->values[formula];
    if (value->piece != walk->piece) {
        evaluate(walk, &walk->formulas[formula], &value->form);
        value->piece = walk->piece;
    }
    return &value->form;
}
