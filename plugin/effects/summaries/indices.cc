/* Tells `rows[y]`, which is another element for each y, from `rows[0]`, `rows[y % 2]` and `rows[y - 1]`. */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/points-to/pointers.h"
#include "effects/summaries/writer.h"

static const unsigned MOST_STEPS = 32;

namespace {

struct evaluation {
    body_writer *writer;
    unsigned steps;

    index_form of_operand(tree operand);
    index_form of_variable(tree variable);
    index_form of_statement(gimple *statement);
};

} // namespace

static index_form counter(unsigned mask, HOST_WIDE_INT stride) {
    index_form form = {};
    form.mask = mask;
    form.stride = stride;
    return form;
}

static bool is_small(tree operand) {
    return TREE_CODE(operand) == INTEGER_CST && TYPE_PRECISION(TREE_TYPE(operand)) <= HOST_BITS_PER_WIDE_INT &&
           absu_hwi(int_cst_value(operand)) < FARTHEST_BYTE;
}

static index_form sum(index_form left, index_form right) {
    if (!left.mask || (!left.shift && right.shift))
        std::swap(left, right);
    if (right.mask)
        left.stride = 0;
    left.mask |= right.mask;
    left.constant += right.constant;
    left.is_data |= right.is_data;
    return left;
}

/* Whole steps are kept when the stride becomes unknown: `(y - 1) * width` is the row before y's. */
static index_form without_stride(index_form form) {
    if (form.stride && form.constant / form.stride) {
        form.shift += form.constant / form.stride;
        form.shifted = form.mask;
    }
    form.stride = 0;
    form.constant = 0;
    return form;
}

static index_form scaled(index_form form, HOST_WIDE_INT factor) {
    if (absu_hwi(form.stride) >= FARTHEST_BYTE || absu_hwi(form.constant) >= FARTHEST_BYTE)
        return without_stride(form);
    form.stride *= factor;
    form.constant *= factor;
    return form;
}

/* In a region, what the item has loaded or been given is its own, as in `&table[order[i]]`. */
static index_form data(const body_writer *writer) {
    index_form form = counter(writer->part ? PICKS_NEXT : 0, 0);
    form.is_data = true;
    return form;
}

/* As in `[&](const int &k) { ... }`, whose wrapper is given the number itself. */
static bool is_number_by_reference(tree reference) {
    tree pointer = TREE_CODE(reference) == MEM_REF ? TREE_OPERAND(reference, 0) : NULL_TREE;
    return pointer && TREE_CODE(pointer) == PARM_DECL && TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE &&
           INTEGRAL_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))) && TYPE_READONLY(TREE_TYPE(TREE_TYPE(pointer))) &&
           id_equal(DECL_NAME(current_function_decl), "operator()");
}

index_form evaluation::of_statement(gimple *statement) {
    if (writer->region && !part_of(writer, statement))
        return {};
    if (!is_gimple_assign(statement))
        return data(writer);
    tree first = gimple_assign_rhs1(statement), target = gimple_assign_lhs(statement);
    tree_code code = gimple_assign_rhs_code(statement);
    if (gimple_assign_single_p(statement) && is_number_by_reference(first) && !writer->region)
        return of_variable(TREE_OPERAND(first, 0));
    if (gimple_assign_single_p(statement) && is_memory(first))
        return place_advances(writer, first) ? counter(PICKS_NEXT, 0) : data(writer);
    if (gimple_assign_single_p(statement))
        return of_operand(first);
    if (CONVERT_EXPR_CODE_P(code)) {
        unsigned precision = TYPE_PRECISION(TREE_TYPE(target));
        bool wraps = precision <= 16 && precision < TYPE_PRECISION(TREE_TYPE(first));
        return wraps || !INTEGRAL_TYPE_P(TREE_TYPE(first)) ? index_form() : of_operand(first);
    }
    if (code == NEGATE_EXPR)
        return scaled(of_operand(first), -1);
    tree second = gimple_assign_rhs2(statement);
    switch (code) {
    case PLUS_EXPR:
        return sum(of_operand(first), of_operand(second));
    case MINUS_EXPR:
        return sum(of_operand(first), scaled(of_operand(second), -1));
    case MULT_EXPR:
        if (is_small(second))
            return scaled(of_operand(first), int_cst_value(second));
        return sum(without_stride(of_operand(first)), without_stride(of_operand(second)));
    case LSHIFT_EXPR:
    case EXACT_DIV_EXPR:
        return without_stride(of_operand(first));
    default:
        return {};
    }
}

/* The constant that `i += 2` adds, or 0. */
static HOST_WIDE_INT step_of(gimple *statement, tree variable) {
    bool adds = is_gimple_assign(statement) && gimple_assign_rhs_code(statement) == PLUS_EXPR &&
                gimple_assign_rhs1(statement) == variable && is_small(gimple_assign_rhs2(statement));
    return adds ? int_cst_value(gimple_assign_rhs2(statement)) : 0;
}

/* An inner loop's variable is picked by what its start is. */
index_form evaluation::of_variable(tree variable) {
    if (const HOST_WIDE_INT *step = writer->part ? writer->region->counters.get(variable) : NULL)
        return counter(PICKS_NEXT, *step);
    variable_record *found = writer->variables.get(variable);
    if (!found)
        return {};
    variable_record record = *found;
    if (record.is_evaluating)
        return counter(~0u, 0);
    if (writer->part && register_advances(writer, variable)) {
        HOST_WIDE_INT step = 0;
        for_each_assignment(writer, record, [&](const assignment &each) {
            if (part_of(writer, each.statement))
                step = step_of(each.statement, variable);
        });
        return counter(PICKS_NEXT, step);
    }
    bool picks = record.parameter && record.parameter <= PICKING_PARAMETERS && !writer->region;
    index_form result = picks ? counter(1u << (record.parameter - 1), 1) : index_form();
    bool is_lost = record.parameter && !picks;
    found->is_evaluating = true;
    for_each_assignment(writer, record, [&](const assignment &each) {
        index_form choice = is_lost ? index_form() : of_statement(each.statement);
        is_lost |= !choice.mask;
        result = without_stride(result);
        if (choice.mask != ~0u)
            result = sum(result, without_stride(choice));
    });
    writer->variables.get(variable)->is_evaluating = false;
    return is_lost ? index_form() : result;
}

index_form evaluation::of_operand(tree operand) {
    if (is_small(operand)) {
        index_form constant = {};
        constant.constant = int_cst_value(operand);
        return constant;
    }
    if (!is_gimple_reg(operand) || ++steps > MOST_STEPS)
        return {};
    gimple *definition = only_assignment(writer, operand);
    bool is_counter = writer->part && register_advances(writer, operand);
    return definition && !is_counter ? of_statement(definition) : of_variable(operand);
}

index_form index_of(body_writer *writer, tree operand, tree scale) {
    if (writer->region && !writer->part)
        return {};
    evaluation search = {.writer = writer, .steps = 0};
    index_form form = search.of_operand(operand);
    return is_small(scale) ? scaled(form, int_cst_value(scale)) : without_stride(form);
}
