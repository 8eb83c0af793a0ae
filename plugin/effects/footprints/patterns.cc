#include "gcc-compat.h"

#include "effects/footprints/patterns.h"

static const unsigned MOST_TERMS = 8;

namespace {

struct term {
    tree counter; /* null for one that stands for the values of a narrow integer */
    tree stride, count;
};

/* rest + offset + item_stride * item + the sum of each term's stride * counter. */
struct linear {
    tree rest = size_zero_node, item_stride = size_zero_node;
    HOST_WIDE_INT offset = 0;
    term terms[MOST_TERMS] = {};
    unsigned term_count = 0;
    bool is_lost = false, is_open = false, may_overrun = false, varies = false, is_data = false;

    bool is_scalar() const {
        return !term_count && !is_open && integer_zerop(item_stride);
    }
    tree first() const {
        return size_binop(PLUS_EXPR, rest, size_int(offset));
    }
};

} // namespace

static tree signed_operation(tree_code code, tree first, tree second) {
    return fold_convert(sizetype,
                        fold_build2(code, ssizetype, fold_convert(ssizetype, first), fold_convert(ssizetype, second)));
}

/* How far the term goes past its start; `side` is MAX_EXPR, or MIN_EXPR for how far before it. */
static tree reach_of(const term &step, tree_code side) {
    tree last = signed_operation(MAX_EXPR, size_binop(MINUS_EXPR, step.count, size_one_node), size_zero_node);
    return signed_operation(side, size_binop(MULT_EXPR, step.stride, last), size_zero_node);
}

static void take_flags(linear *to, const linear &from) {
    to->is_lost |= from.is_lost;
    to->is_open |= from.is_open;
    to->may_overrun |= from.may_overrun;
    to->varies |= from.varies;
    to->is_data |= from.is_data;
}

static void add_term(linear *sum, const term &added) {
    for (unsigned i = 0; added.counter && i < sum->term_count; i++)
        if (sum->terms[i].counter && tree_int_cst_equal(sum->terms[i].counter, added.counter)) {
            sum->terms[i].stride = size_binop(PLUS_EXPR, sum->terms[i].stride, added.stride);
            return;
        }
    if (sum->term_count == MOST_TERMS)
        sum->is_open = true;
    else
        sum->terms[sum->term_count++] = added;
}

static linear sum_of(linear first, const linear &second) {
    first.rest = size_binop(PLUS_EXPR, first.rest, second.rest);
    first.item_stride = size_binop(PLUS_EXPR, first.item_stride, second.item_stride);
    first.offset = uint64_t(first.offset) + uint64_t(second.offset);
    for (unsigned i = 0; i < second.term_count; i++)
        add_term(&first, second.terms[i]);
    take_flags(&first, second);
    return first;
}

static linear scaled(linear value, tree factor) {
    if (TREE_CODE(factor) == INTEGER_CST) {
        value.offset = uint64_t(value.offset) * TREE_INT_CST_LOW(factor);
    } else {
        value.rest = value.first();
        value.offset = 0;
    }
    value.rest = size_binop(MULT_EXPR, value.rest, factor);
    value.item_stride = size_binop(MULT_EXPR, value.item_stride, factor);
    for (unsigned i = 0; i < value.term_count; i++)
        value.terms[i].stride = size_binop(MULT_EXPR, value.terms[i].stride, factor);
    return value;
}

static bool is_inner(tree node) {
    return TREE_CODE(node) == RANGE_EXPR && !is_item_counter(node);
}

static bool is_items_data(tree node) {
    return TREE_CODE(node) == SAVE_EXPR || (TREE_CODE(node) == MEM_REF && has_node(node, is_item_counter));
}

/* How many values from 0 up an expression can have; 0 if they are not few. */
static uint64_t count_values(tree expression) {
    const unsigned NARROW = 16;
    tree type = TREE_TYPE(expression);
    tree limit = BINARY_CLASS_P(expression) ? TREE_OPERAND(expression, 1) : NULL_TREE;
    if (limit && tree_fits_uhwi_p(limit) && TREE_CODE(expression) == TRUNC_MOD_EXPR)
        return tree_to_uhwi(limit);
    if (limit && tree_fits_uhwi_p(limit) && TREE_CODE(expression) == BIT_AND_EXPR && tree_to_uhwi(limit) < 1 << NARROW)
        return tree_to_uhwi(limit) + 1;
    return TYPE_UNSIGNED(type) && TYPE_PRECISION(type) <= CHAR_TYPE_SIZE ? uint64_t(1) << TYPE_PRECISION(type) : 0;
}

/* An expression that is not looked into. */
static linear atom(tree expression) {
    linear result;
    if (has_node(expression, is_inner)) {
        result.is_lost = !INTEGRAL_TYPE_P(TREE_TYPE(expression));
        uint64_t count = result.is_lost ? 0 : count_values(expression);
        result.is_open = !count;
        result.may_overrun = true;
        if (count)
            add_term(&result, {.counter = NULL_TREE, .stride = size_one_node, .count = size_int(count)});
    } else if (has_node(expression, is_items_value)) {
        result.varies = true;
        result.is_data = has_node(expression, is_items_data);
    } else {
        result.rest = fold_convert(sizetype, rewritten(expression, without_size));
    }
    return result;
}

static linear linear_of(tree expression);

/* A count that depends on outer counters is taken at its largest. */
static linear counting(tree counter) {
    linear result, count = linear_of(TREE_OPERAND(counter, 1));
    result.is_open = count.is_open;
    if (result.is_open)
        return result;
    take_flags(&result, count);
    result.varies |= !integer_zerop(count.item_stride);
    result.may_overrun |= may_end_early(counter);
    tree most = count.first();
    for (unsigned i = 0; i < count.term_count; i++) {
        most = size_binop(PLUS_EXPR, most, reach_of(count.terms[i], MAX_EXPR));
        result.may_overrun |= !integer_zerop(count.terms[i].stride);
    }
    add_term(&result, {.counter = TREE_OPERAND(counter, 0), .stride = size_one_node, .count = most});
    return result;
}

static linear product_of(tree expression) {
    linear first = linear_of(TREE_OPERAND(expression, 0)), second = linear_of(TREE_OPERAND(expression, 1));
    if (!second.is_scalar())
        std::swap(first, second);
    if (!second.is_scalar())
        return atom(expression);
    first = scaled(first, second.first());
    take_flags(&first, second);
    return first;
}

static bool is_narrowing(tree conversion) {
    unsigned precision = TYPE_PRECISION(TREE_TYPE(conversion));
    return precision < INT_TYPE_SIZE && precision < TYPE_PRECISION(TREE_TYPE(TREE_OPERAND(conversion, 0)));
}

/* Integers that count are taken not to wrap. */
static linear linear_of(tree expression) {
    linear result;
    tree_code code = TREE_CODE(expression);
    if (code == INTEGER_CST) {
        result.offset = int_cst_value(expression);
        return result;
    }
    if (is_item_counter(expression)) {
        result.item_stride = size_one_node;
        return result;
    }
    if (code == RANGE_EXPR && !is_unknown(expression))
        return counting(expression);
    bool is_wide = POINTER_TYPE_P(TREE_TYPE(expression)) || TYPE_PRECISION(TREE_TYPE(expression)) == POINTER_SIZE;
    if (!is_wide && !has_node(expression, [](tree node) { return TREE_CODE(node) == RANGE_EXPR; }))
        return atom(expression);
    switch (code) {
    CASE_CONVERT:
        return is_narrowing(expression) ? atom(expression) : linear_of(TREE_OPERAND(expression, 0));
    case WITH_SIZE_EXPR:
        return linear_of(TREE_OPERAND(expression, 0));
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
        return sum_of(linear_of(TREE_OPERAND(expression, 0)), linear_of(TREE_OPERAND(expression, 1)));
    case MINUS_EXPR:
        return sum_of(linear_of(TREE_OPERAND(expression, 0)),
                      scaled(linear_of(TREE_OPERAND(expression, 1)), size_int(-1)));
    case NEGATE_EXPR:
        return scaled(linear_of(TREE_OPERAND(expression, 0)), size_int(-1));
    case MULT_EXPR:
        return product_of(expression);
    case LSHIFT_EXPR:
        if (!tree_fits_uhwi_p(TREE_OPERAND(expression, 1)) ||
            tree_to_uhwi(TREE_OPERAND(expression, 1)) >= INT_TYPE_SIZE)
            return atom(expression);
        return scaled(linear_of(TREE_OPERAND(expression, 0)),
                      size_int(1l << tree_to_uhwi(TREE_OPERAND(expression, 1))));
    default:
        return atom(expression);
    }
}

/* The array that an open access stays in, if nothing known tells the items' places in it apart; or null. */
static tree enclosing_array(tree address) {
    for (; address != base_of(address); address = TREE_OPERAND(address, 0)) {
        if (TREE_CODE(address) == WITH_SIZE_EXPR && !linear_of(address).is_open)
            return address;
        if (TREE_CODE(address) != POINTER_PLUS_EXPR)
            continue;
        linear offset = linear_of(TREE_OPERAND(address, 1));
        if (!integer_zerop(offset.rest) || !integer_zerop(offset.item_stride) || offset.varies)
            break;
    }
    return NULL_TREE;
}

static pattern build_pattern(linear place, const linear &size) {
    pattern result = {};
    result.bytes = size.is_open ? size_one_node : size.first();
    for (unsigned i = 0; !size.is_open && i < size.term_count; i++)
        result.bytes = size_binop(PLUS_EXPR, result.bytes, reach_of(size.terms[i], MAX_EXPR));
    take_flags(&place, size);
    for (unsigned i = 0; i < place.term_count; i++) {
        const term &step = place.terms[i];
        if (result.step_count < SPAR_PATTERN_STEPS) {
            result.steps[result.step_count++] = {step.stride, step.count};
            continue;
        }
        tree before = reach_of(step, MIN_EXPR);
        place.rest = size_binop(PLUS_EXPR, place.rest, before);
        result.bytes = size_binop(PLUS_EXPR, result.bytes, size_binop(MINUS_EXPR, reach_of(step, MAX_EXPR), before));
    }
    result.start = place.rest;
    result.offset = place.offset;
    result.item_stride = place.item_stride;
    result.is_lost = place.is_lost;
    result.is_open = place.is_open;
    result.may_overrun = place.may_overrun;
    result.varies = place.varies || !integer_zerop(size.item_stride);
    result.is_data = place.is_data;
    return result;
}

pattern pattern_of(const footprint &made) {
    pattern result = build_pattern(linear_of(made.address), linear_of(made.size));
    result.is_in_list = has_node(made.address, [](tree node) { return TREE_CODE(node) == LIST_EXPR; });
    if (result.is_in_list) {
        result.is_open = true;
        result.is_lost |= TREE_CODE(base_of(made.address)) != LIST_EXPR;
        return result;
    }
    tree array = result.is_open || result.may_overrun ? enclosing_array(made.address) : NULL_TREE;
    return array ? build_pattern(linear_of(array), linear_of(TREE_OPERAND(array, 1))) : result;
}

bool are_parallel(const pattern &first, const pattern &second) {
    if (first.step_count != second.step_count || !operand_equal_p(first.start, second.start, 0) ||
        !operand_equal_p(first.item_stride, second.item_stride, 0))
        return false;
    for (unsigned i = 0; i < first.step_count; i++)
        if (!operand_equal_p(first.steps[i].stride, second.steps[i].stride, 0) ||
            !operand_equal_p(first.steps[i].count, second.steps[i].count, 0))
            return false;
    return true;
}
