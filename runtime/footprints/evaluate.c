#include "footprints/evaluate.h"

#include <stdlib.h>
#include <sys/param.h>
#include <dlfcn.h>

enum { MOST_SLOPES = 7 };

/* It tells one item's place in an array from another's. */
enum { IS_FROM_PARAMETER = 2 * AREA_IS_LOOKED_UP };

/* `start`, plus each slope's stride times its counter.  Arithmetic wraps, but a value that has slopes is taken not to. */
struct linear {
    uint64_t start;
    unsigned flags;
    int32_t array; /* the FOOT_ARRAY that an address is known to stay in; or 0 */
    int slope_count;
    struct slope {
        int32_t counter; /* a term; or -1 - level */
        uint64_t stride;
    } slopes[MOST_SLOPES];
};

struct evaluation {
    const struct term *terms;
    struct linear *values;
};

static void set(struct linear *value, uint64_t start, unsigned flags) {
    value->start = start;
    value->flags = flags;
    value->array = 0;
    value->slope_count = 0;
}

static void add_slope(struct linear *sum, struct slope added) {
    int i = 0;
    while (i < sum->slope_count && sum->slopes[i].counter != added.counter)
        i++;
    if (i < sum->slope_count)
        sum->slopes[i].stride += added.stride;
    else if (i == MOST_SLOPES)
        sum->flags |= AREA_IS_OPEN;
    else
        sum->slopes[sum->slope_count++] = added;
    if (i < sum->slope_count && !sum->slopes[i].stride)
        sum->slopes[i] = sum->slopes[--sum->slope_count];
}

static void add_multiple(struct linear *sum, const struct linear *added, uint64_t factor) {
    sum->start += added->start * factor;
    sum->flags |= added->flags;
    for (int i = 0; factor && i < added->slope_count; i++)
        add_slope(sum, (struct slope){.counter = added->slopes[i].counter, .stride = added->slopes[i].stride * factor});
}

static bool is_number(const struct linear *value) {
    return !value->slope_count && !(value->flags & (AREA_IS_OPEN | AREA_VARIES));
}

/* The flags of something that depends on the value in no linear way. */
static unsigned flags_of_function(const struct linear *value) {
    unsigned flags = value->flags;
    for (int i = 0; i < value->slope_count; i++)
        flags |= value->slopes[i].counter < 0 ? AREA_VARIES : AREA_IS_OPEN;
    return flags & AREA_IS_OPEN ? flags | AREA_IS_LOST : flags;
}

static int width(int bits) {
    return bits ? abs(bits) : 64;
}

static uint64_t wrapped(uint64_t number, int bits) {
    int unused = 64 - width(bits);
    return bits < 0 ? (uint64_t)((int64_t)(number << unused) >> unused) : number << unused >> unused;
}

static uint64_t operate(const struct term *term, uint64_t first, uint64_t second) {
    bool is_signed = term->bits < 0, is_less = is_signed ? (int64_t)first < (int64_t)second : first < second;
    bool can_divide = second && (!is_signed || (int64_t)second != -1);
    switch (term->code) {
    case FOOT_SHIFT_LEFT:
        return first << second % 64;
    case FOOT_SHIFT_RIGHT:
        return is_signed ? (uint64_t)((int64_t)first >> second % 64) : first >> second % 64;
    case FOOT_DIVIDE:
        return !can_divide ? -first : is_signed ? (uint64_t)((int64_t)first / (int64_t)second) : first / second;
    case FOOT_REMAINDER:
        return !can_divide ? 0 : is_signed ? (uint64_t)((int64_t)first % (int64_t)second) : first % second;
    case FOOT_MINIMUM:
        return is_less ? first : second;
    case FOOT_MAXIMUM:
        return is_less ? second : first;
    case FOOT_AND:
        return first & second;
    case FOOT_OR:
        return first | second;
    case FOOT_XOR:
        return first ^ second;
    default:
        return first * second;
    }
}

/* The largest that the value gets in its inner loops. */
static int64_t largest(const struct evaluation *state, const struct linear *value, unsigned *flags) {
    uint64_t most = value->start;
    *flags |= value->flags & ~AREA_IS_LOST;
    for (const struct slope *slope = value->slopes; slope < value->slopes + value->slope_count; slope++) {
        if (slope->counter < 0) {
            *flags |= AREA_VARIES;
            continue;
        }
        int64_t count = largest(state, &state->values[state->terms[slope->counter].first], flags);
        most += (int64_t)slope->stride > 0 && count > 0 ? slope->stride * (count - 1) : 0;
    }
    return (int64_t)most;
}

static void load(const struct term *term, const struct linear *address, struct linear *result) {
    if (!is_number(address))
        set(result, 0, flags_of_function(address) | AREA_IS_DATA | (address->slope_count ? AREA_IS_LOOKED_UP : 0));
    else if (address->start >= FIRST_MADE_UP_ADDRESS || !address->start)
        set(result, 0, AREA_IS_OPEN | AREA_IS_LOST);
    else
        set(result, spar_peek(address->start, (width(term->bits) + 7) / 8, false), address->flags);
}

/* A constant that is added keeps its sign, as in `i + (unsigned)-1`. */
static void add_operand(struct linear *sum, const struct linear *added, uint64_t factor, int bits) {
    add_multiple(sum, added, factor);
    if (is_number(added))
        sum->start += (wrapped(added->start, -width(bits)) - added->start) * factor;
}

static void evaluate_term(const struct evaluation *state, int32_t number) {
    const struct term *term = &state->terms[number];
    const struct linear *first = &state->values[term->first], *second = &state->values[term->second];
    struct linear *result = &state->values[number];
    set(result, 0, 0);
    switch (term->code) {
    case FOOT_UNKNOWN:
        result->flags = AREA_IS_OPEN | AREA_IS_LOST;
        return;
    case FOOT_VARYING:
        result->flags = AREA_VARIES | AREA_IS_DATA;
        return;
    case FOOT_CONSTANT:
    case FOOT_ADDRESS:
        result->start = term->number;
        break;
    case FOOT_COUNTER:
        largest(state, first, &result->flags);
        result->flags &= ~IS_FROM_PARAMETER;
        if (!(result->flags & AREA_IS_OPEN))
            add_slope(result, (struct slope){.counter = number, .stride = 1});
        return;
    case FOOT_LOAD:
        load(term, first, result);
        break;
    case FOOT_CONVERT:
        if (!is_number(first) && width(term->bits) < MIN(32, width(state->terms[term->first].bits))) {
            result->flags = flags_of_function(first);
            return;
        }
        __attribute__((fallthrough));
    case FOOT_ARRAY:
        add_multiple(result, first, 1);
        result->array = term->code == FOOT_ARRAY && !(first->flags & AREA_IS_OPEN) ? number : first->array;
        break;
    case FOOT_OFFSET:
        add_multiple(result, first, 1);
        add_multiple(result, second, 1);
        result->flags = (result->flags & ~AREA_IS_LOST) | (first->flags & AREA_IS_LOST);
        result->array = second->flags & IS_FROM_PARAMETER ? 0 : first->array;
        break;
    case FOOT_ADD:
    case FOOT_SUBTRACT:
        add_operand(result, first, 1, term->bits);
        add_operand(result, second, term->code == FOOT_ADD ? 1 : -1, term->bits);
        break;
    default:
        if (is_number(first) && is_number(second)) {
            set(result, operate(term, first->start, second->start), first->flags | second->flags);
        } else if (term->code == FOOT_MULTIPLY && is_number(first)) {
            add_multiple(result, second, first->start);
        } else if (term->code <= FOOT_SHIFT_LEFT && is_number(second)) {
            add_multiple(result, first, operate(term, 1, second->start));
        } else {
            result->flags = flags_of_function(first) | flags_of_function(second);
            if (result->flags & AREA_IS_OPEN)
                result->flags &= ~IS_FROM_PARAMETER;
        }
    }
    if (is_number(result))
        result->start = wrapped(result->start, term->bits);
}

/* Steps past the last widen the bytes. */
static void add_step(struct spar_pattern *pattern, int index, struct spar_step step) {
    if (index < SPAR_PATTERN_STEPS) {
        pattern->steps[index] = step;
        return;
    }
    ptrdiff_t reach = (ptrdiff_t)((size_t)step.stride * (size_t)(MAX(step.count, 1) - 1));
    pattern->start += MIN(reach, 0);
    pattern->bytes = (ptrdiff_t)((size_t)pattern->bytes + (reach < 0 ? -(size_t)reach : (size_t)reach));
}

static struct area area_of(const struct evaluation *state, const struct linear *address, const struct linear *size) {
    struct area area = {.pattern.start = address->start, .flags = address->flags};
    area.pattern.bytes = largest(state, size, &area.flags);
    if (size->flags & AREA_IS_OPEN)
        area.pattern.bytes = 1;
    for (int i = 0; i < SPAR_PATTERN_STEPS; i++)
        area.pattern.steps[i].count = 1;
    int steps = 0;
    for (const struct slope *slope = address->slopes; slope < address->slopes + address->slope_count; slope++) {
        if (slope->counter < 0) {
            area.strides[-1 - slope->counter] = (ptrdiff_t)slope->stride;
            continue;
        }
        ptrdiff_t count = largest(state, &state->values[state->terms[slope->counter].first], &area.flags);
        add_step(&area.pattern, steps++, (struct spar_step){.stride = (ptrdiff_t)slope->stride, .count = count});
    }
    area.pattern.item_stride = area.strides[0];
    area.flags &= ~IS_FROM_PARAMETER;
    return area;
}

void evaluate_footprints(const struct linked_footprints *footprints, const size_t *values, int levels,
                         struct area *areas) {
    struct linear results[footprints->terms.count];
    struct evaluation state = {.terms = footprints->terms.items, .values = results};
    for (int32_t i = 0; i < (int32_t)footprints->terms.count; i++) {
        int64_t parameter = state.terms[i].number;
        if (state.terms[i].code != FOOT_PARAMETER) {
            evaluate_term(&state, i);
            continue;
        }
        set(&results[i], parameter < levels ? 0 : wrapped(values[parameter], state.terms[i].bits), IS_FROM_PARAMETER);
        if (parameter < levels)
            add_slope(&results[i], (struct slope){.counter = -1 - (int32_t)parameter, .stride = 1});
    }
    LIST_EACH (touch, &footprints->touches) {
        int32_t array = results[touch->address].array;
        *areas = area_of(&state, &results[touch->address], &results[touch->size]);
        if (areas->flags & AREA_IS_OPEN && array) {
            *areas = area_of(&state, &results[array], &results[state.terms[array].second]);
            areas->flags |= AREA_IS_ARRAY;
        }
        areas->base = results[touch->base].start;
        if (!levels && areas->flags & AREA_VARIES)
            areas->flags |= AREA_IS_LOST;
        areas++;
    }
    LIST_EACH (root, &footprints->roots)
        *areas++ = area_of(&state, &results[root->address], &(struct linear){.start = 1});
}

static bool is_unplaced(const struct area *area) {
    return !(area->flags & AREA_IS_LOST) && area->pattern.start >= FIRST_MADE_UP_ADDRESS / 2;
}

static bool may_be_static(const struct area *area) {
    return !is_unplaced(area) &&
           (area->flags & AREA_VARIES || dladdr((const void *)area->pattern.start, &(Dl_info){0}));
}

bool may_be_unplaced_global(const struct linked_footprints *footprints, const struct area *first,
                            const struct area *second) {
    return footprints->has_unplaced_globals &&
           ((is_unplaced(first) && may_be_static(second)) || (is_unplaced(second) && may_be_static(first)));
}
