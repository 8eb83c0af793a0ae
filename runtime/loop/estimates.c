#include "loop/estimates.h"

#include <string.h>

static const struct estimate unknown = {.is_known = false};

static struct estimate between(int64_t low, int64_t high) {
    return (struct estimate){.is_known = true, .low = low, .high = high, .least = low, .most = high};
}

static bool is_point(const struct estimate *value) {
    return value->is_known && value->least == value->most;
}

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static struct estimate scaled(const struct estimate *a, int64_t factor) {
    struct estimate product;
    bool overflows = __builtin_mul_overflow(factor < 0 ? a->high : a->low, factor, &product.low) |
                     __builtin_mul_overflow(factor < 0 ? a->low : a->high, factor, &product.high) |
                     __builtin_mul_overflow(factor < 0 ? a->most : a->least, factor, &product.least) |
                     __builtin_mul_overflow(factor < 0 ? a->least : a->most, factor, &product.most);
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        overflows |= __builtin_mul_overflow(a->stride[d], factor, &product.stride[d]);
    product.is_known = !overflows;
    return product;
}

static struct estimate sum_of(const struct estimate *a, const struct estimate *b) {
    struct estimate sum;
    bool overflows =
        __builtin_add_overflow(a->low, b->low, &sum.low) | __builtin_add_overflow(a->high, b->high, &sum.high) |
        __builtin_add_overflow(a->least, b->least, &sum.least) | __builtin_add_overflow(a->most, b->most, &sum.most);
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        overflows |= __builtin_add_overflow(a->stride[d], b->stride[d], &sum.stride[d]);
    sum.is_known = !overflows;
    return sum;
}

static struct estimate of_argument(const struct estimator *estimator, const struct spar_formula *formula) {
    int unused = 64 - 8 * (int)estimator->test->arguments[formula->a].size;
    uint64_t at_top = estimator->values[formula->a] << unused;
    int64_t value = formula->b ? (int64_t)at_top >> unused : (int64_t)(at_top >> unused);
    return formula->b || value >= 0 ? between(value, value) : unknown;
}

static struct estimate of_counter(const struct estimator *estimator, int64_t level) {
    struct estimate counter = between(0, 0);
    counter.stride[level] = 1;
    counter.most = (int64_t)(estimator->count[level] - 1);
    return counter.most >= 0 ? counter : unknown;
}

static struct estimate of_wrap(const struct estimate *a, int64_t bits, bool is_signed) {
    int64_t most = bits == 64 ? INT64_MAX : (int64_t)((UINT64_C(1) << (bits - is_signed)) - 1);
    int64_t least = is_signed ? -most - 1 : 0;
    if (a->is_known && a->least >= least && a->most <= most)
        return *a;
    return bits == 64 ? unknown : between(least, most);
}

static bool is_true(const struct estimate *value) {
    return value->is_known && (value->least > 0 || value->most < 0);
}

static struct estimate of_select(const struct estimate *a, const struct estimate *b, const struct estimate *c) {
    if (is_true(a) || is_point(a))
        return is_true(a) ? *b : *c;
    return b->is_known && c->is_known ? between(lesser(b->least, c->least), greater(b->most, c->most)) : unknown;
}

static struct estimate of_binary(int64_t operation, const struct estimate *a, const struct estimate *b) {
    bool is_shift = is_point(b) && b->least >= 0 && b->least < 63;
    if (!a->is_known || !b->is_known)
        return operation == SPAR_LESS || operation == SPAR_EQUAL ? between(0, 1) : unknown;
    switch (operation) {
    case SPAR_ADD:
        return sum_of(a, b);
    case SPAR_SUBTRACT: {
        struct estimate negated = scaled(b, -1);
        return negated.is_known ? sum_of(a, &negated) : unknown;
    }
    case SPAR_MULTIPLY:
        return is_point(b) ? scaled(a, b->least) : unknown;
    case SPAR_SHIFT_LEFT:
        return is_shift ? scaled(a, INT64_C(1) << b->least) : unknown;
    case SPAR_SHIFT_RIGHT:
        return is_shift ? between(a->least >> b->least, a->most >> b->least) : unknown;
    case SPAR_DIVIDE:
        return is_point(b) && b->least > 0 ? between(a->least / b->least, a->most / b->least) : unknown;
    case SPAR_MASK:
        if (is_point(a) && is_point(b))
            return between(a->least & b->least, a->least & b->least);
        return b->least >= 0 ? between(0, b->most) : unknown;
    case SPAR_LESS:
        return between(a->most < b->least, a->least < b->most);
    default:
        return between(is_point(a) && is_point(b) && a->least == b->least, a->least <= b->most && b->least <= a->most);
    }
}

static struct estimate of_formula(const struct estimator *estimator, const struct spar_formula *formula) {
    const struct estimate *earlier = estimator->estimates;
    switch (formula->operation) {
    case SPAR_CONSTANT:
        return between(formula->a, formula->a);
    case SPAR_ARGUMENT:
        return of_argument(estimator, formula);
    case SPAR_COUNTER:
        return of_counter(estimator, formula->a);
    case SPAR_TRIP:
    case SPAR_ANY:
        return earlier[formula->a].is_known ? between(0, greater(earlier[formula->a].most, 0)) : unknown;
    case SPAR_WRAP:
        return of_wrap(&earlier[formula->a], formula->b, formula->c);
    case SPAR_SELECT:
        return of_select(&earlier[formula->a], &earlier[formula->b], &earlier[formula->c]);
    default:
        return of_binary(formula->operation, &earlier[formula->a], &earlier[formula->b]);
    }
}

static const struct estimate *estimate_of(struct estimator *estimator, int64_t formula) {
    for (; estimator->done <= formula; estimator->done++)
        estimator->estimates[estimator->done] = of_formula(estimator, &estimator->test->formulas[estimator->done]);
    return &estimator->estimates[formula];
}

bool estimate_reach(struct estimator *estimator, const struct spar_touch *touch, struct reach *reach) {
    const struct estimate *condition = estimate_of(estimator, touch->condition);
    const struct estimate *offset = estimate_of(estimator, touch->offset), *size = estimate_of(estimator, touch->size);
    if (is_point(condition) && !is_true(condition)) {
        *reach = (struct reach){.kind = REACH_NOTHING};
        return true;
    }
    int64_t end;
    if (!offset->is_known || !size->is_known || size->most <= 0 ||
        __builtin_add_overflow(offset->high, size->most, &end))
        return false;
    *reach = (struct reach){.kind = REACH_BYTES,
                            .is_estimate = !is_true(condition) || !is_point(offset),
                            .bytes = {offset->least, (wide)offset->most + size->most - 1},
                            .cell = {.kind = CELL_REGULAR, .begin = offset->low, .end = end}};
    memcpy(reach->cell.stride, offset->stride, sizeof offset->stride);
    return true;
}
