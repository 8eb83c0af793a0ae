#include "gcc-compat.h"

#include "loop/plan/sets.h"
#include "loop/plan/subscripts.h"

#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/options.h>
#include <isl/space.h>
#include <isl/val.h>

set_context::set_context(loop_plan *loop) : isl(isl_ctx_alloc()), loop(loop) {
    isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
}

set_context::~set_context() {
    isl_ctx_free(isl);
}

void set_context::allow(unsigned long operations) {
    isl_ctx_reset_error(isl);
    isl_ctx_reset_operations(isl);
    isl_ctx_set_max_operations(isl, operations);
}

bool set_context::is_spent() const {
    return isl_ctx_last_error(isl) != isl_error_none;
}

static isl_val *power_of_two(isl_ctx *isl, unsigned exponent) {
    return isl_val_2exp(isl_val_int_from_ui(isl, exponent));
}

/* Whether the ones in MASK are one run, from bit *LOW up to bit *HIGH; 64 stands for all the sign's bits.  */
static bool is_run_of_ones(HOST_WIDE_INT mask, unsigned *low, unsigned *high) {
    if (mask == 0)
        return false;
    unsigned HOST_WIDE_INT past = mask + least_bit_hwi(mask);
    *low = ctz_hwi(mask);
    *high = past ? ctz_hwi(past) : 64;
    return pow2_or_zerop(past);
}

/* Whether isl can express F by its operands.  */
static bool is_affine(const formula_table &table, formula f) {
    const spar_formula &content = table[f];
    unsigned low, high;
    switch (content.operation) {
    case SPAR_ARGUMENT:
    case SPAR_COUNTER:
    case SPAR_TRIP:
    case SPAR_ANY:
        return false;
    case SPAR_MULTIPLY:
        return table.is_constant(content.a) || table.is_constant(content.b);
    case SPAR_DIVIDE:
        return table.is_constant(content.b) && table[content.b].a > 0;
    case SPAR_SHIFT_LEFT:
    case SPAR_SHIFT_RIGHT:
        return table.is_constant(content.b) && IN_RANGE(table[content.b].a, 0, 63);
    case SPAR_MASK:
        return table.is_constant(content.b) && is_run_of_ones(table[content.b].a, &low, &high);
    default:
        return true;
    }
}

static bool has_limit(const spar_formula &content) {
    return content.operation == SPAR_TRIP || content.operation == SPAR_ANY;
}

void instance_space::collect(formula f, bitmap seen) {
    const spar_formula &content = table[f];
    if (!bitmap_set_bit(seen, f) || content.operation == SPAR_COUNTER)
        return;
    if (content.operation == SPAR_ARGUMENT)
        arguments.safe_push(f);
    if (!is_affine(table, f) && table.varies(f)) {
        dimensions.safe_push(f);
        is_exact &= has_limit(content);
    }
    const HOST_WIDE_INT operands[] = {content.a, content.b, content.c};
    for (int i = 0; i < spar_operand_count(content.operation) && (is_affine(table, f) || has_limit(content)); i++)
        collect(operands[i], seen);
}

instance_space::instance_space(set_context &context, const vec<formula> &formulas)
    : context(context), table(context.loop->formulas) {
    loop_plan *loop = context.loop;
    for (unsigned d = 0; d < loop->nest->depth; d++)
        dimensions.safe_push(*loop->parameters.get(loop->kernel.counters[d]));
    auto_bitmap seen;
    for (formula f : formulas)
        collect(f, seen);
}

instance_space::~instance_space() {
    for (auto known : values)
        isl_pw_aff_free(known.second);
    for (auto &truth : truths)
        for (auto known : truth)
            isl_set_free(known.second);
}

int instance_space::dimension_of(formula variable) const {
    for (unsigned i = 0; i < dimensions.length(); i++)
        if (dimensions[i] == variable)
            return i;
    return -1;
}

isl_set *instance_space::universe() const {
    return isl_set_universe(isl_space_set_alloc(context.isl, 0, dimensions.length()));
}

isl_pw_aff *instance_space::constant(isl_val *number) const {
    return isl_pw_aff_val_on_domain(universe(), number);
}

isl_pw_aff *instance_space::parameter(const char *kind, int number) const {
    char name[32];
    snprintf(name, sizeof name, "%s%d", kind, number);
    isl_space *space = isl_space_set_alloc(context.isl, 1, dimensions.length());
    space = isl_space_set_dim_id(space, isl_dim_param, 0, isl_id_alloc(context.isl, name, NULL));
    return isl_pw_aff_var_on_domain(isl_local_space_from_space(space), isl_dim_param, 0);
}

/* F modulo 2^BITS.  */
isl_pw_aff *instance_space::remainder(formula f, unsigned bits) {
    return isl_pw_aff_mod_val(value(f), power_of_two(context.isl, bits));
}

isl_pw_aff *instance_space::translate(formula f) {
    const spar_formula &content = table[f];
    isl_ctx *isl = context.isl;
    if (!is_affine(table, f) && !table.varies(f))
        return parameter("formula", f);
    if (!is_affine(table, f)) {
        gcc_assert(dimension_of(f) >= 0);
        isl_space *space = isl_space_set_alloc(isl, 0, dimensions.length());
        return isl_pw_aff_var_on_domain(isl_local_space_from_space(space), isl_dim_set, dimension_of(f));
    }
    switch (content.operation) {
    case SPAR_CONSTANT:
        return constant(isl_val_int_from_si(isl, content.a));
    case SPAR_ADD:
        return isl_pw_aff_add(value(content.a), value(content.b));
    case SPAR_SUBTRACT:
        return isl_pw_aff_sub(value(content.a), value(content.b));
    case SPAR_MULTIPLY:
        if (table.is_constant(content.b))
            return isl_pw_aff_scale_val(value(content.a), isl_val_int_from_si(isl, table[content.b].a));
        return isl_pw_aff_scale_val(value(content.b), isl_val_int_from_si(isl, table[content.a].a));
    case SPAR_DIVIDE:
        return isl_pw_aff_tdiv_q(value(content.a), value(content.b));
    case SPAR_SHIFT_LEFT:
        return isl_pw_aff_scale_val(value(content.a), power_of_two(isl, table[content.b].a));
    case SPAR_SHIFT_RIGHT:
        return isl_pw_aff_floor(isl_pw_aff_scale_down_val(value(content.a), power_of_two(isl, table[content.b].a)));
    case SPAR_MASK: {
        unsigned low = 0, high = 0;
        is_run_of_ones(table[content.b].a, &low, &high);
        return isl_pw_aff_sub(high < 64 ? remainder(content.a, high) : value(content.a), remainder(content.a, low));
    }
    case SPAR_WRAP: {
        if (is_idle_wrap(table, f))
            return value(content.a);
        isl_pw_aff *bias = constant(content.c ? power_of_two(isl, content.b - 1) : isl_val_zero(isl));
        isl_pw_aff *biased = isl_pw_aff_add(value(content.a), isl_pw_aff_copy(bias));
        return isl_pw_aff_sub(isl_pw_aff_mod_val(biased, power_of_two(isl, content.b)), bias);
    }
    case SPAR_SELECT:
        return isl_pw_aff_union_add(isl_pw_aff_intersect_domain(value(content.b), where(content.a, true)),
                                    isl_pw_aff_intersect_domain(value(content.c), where(content.a, false)));
    default:
        gcc_assert(content.operation == SPAR_LESS || content.operation == SPAR_EQUAL);
        return isl_pw_aff_union_add(isl_pw_aff_val_on_domain(where(f, true), isl_val_one(isl)),
                                    isl_pw_aff_val_on_domain(where(f, false), isl_val_zero(isl)));
    }
}

isl_pw_aff *instance_space::value(formula f) {
    if (!values.get(f)) {
        isl_pw_aff *made = translate(f);
        values.put(f, made);
    }
    return isl_pw_aff_copy(*values.get(f));
}

isl_set *instance_space::translate_condition(formula condition, bool holds) {
    const spar_formula &content = table[condition];
    switch (content.operation) {
    case SPAR_LESS:
        return (holds ? isl_pw_aff_lt_set : isl_pw_aff_ge_set)(value(content.a), value(content.b));
    case SPAR_EQUAL:
        if (table.is_constant(content.b) && table[content.b].a == 0)
            return where(content.a, !holds);
        return (holds ? isl_pw_aff_eq_set : isl_pw_aff_ne_set)(value(content.a), value(content.b));
    case SPAR_SELECT:
        return isl_set_coalesce(isl_set_union(isl_set_intersect(where(content.a, true), where(content.b, holds)),
                                              isl_set_intersect(where(content.a, false), where(content.c, holds))));
    default:
        return (holds ? isl_pw_aff_non_zero_set : isl_pw_aff_zero_set)(value(condition));
    }
}

isl_set *instance_space::where(formula condition, bool holds) {
    if (!truths[holds].get(condition)) {
        isl_set *made = translate_condition(condition, holds);
        truths[holds].put(condition, made);
    }
    return isl_set_copy(*truths[holds].get(condition));
}

/* The points where LOW <= FUNCTION <= HIGH.  */
static isl_set *within(isl_pw_aff *function, isl_pw_aff *low, isl_pw_aff *high) {
    isl_set *above = isl_pw_aff_ge_set(isl_pw_aff_copy(function), low);
    return isl_set_intersect(above, isl_pw_aff_le_set(function, high));
}

/* What the types say of the arguments, and the loops of the variables.  */
isl_set *instance_space::bounds() {
    isl_ctx *isl = context.isl;
    const loop_nest *nest = context.loop->nest;
    isl_set *points = universe();
    for (formula argument : arguments) {
        tree type = TREE_TYPE(context.loop->kernel.arguments[table[argument].a].parameter);
        isl_val *end = power_of_two(isl, TYPE_PRECISION(type) - !TYPE_UNSIGNED(type));
        isl_val *low = TYPE_UNSIGNED(type) ? isl_val_zero(isl) : isl_val_neg(isl_val_copy(end));
        points = isl_set_intersect(points, within(value(argument), constant(low), constant(isl_val_sub_ui(end, 1))));
    }
    for (unsigned i = 0; i < dimensions.length(); i++) {
        const spar_formula &content = table[dimensions[i]];
        isl_pw_aff *limit;
        if (i < nest->depth && tree_fits_uhwi_p(nest->levels[i].count))
            limit = constant(isl_val_sub_ui(isl_val_int_from_ui(isl, tree_to_uhwi(nest->levels[i].count)), 1));
        else if (i < nest->depth)
            limit = constant(isl_val_sub_ui(power_of_two(isl, TYPE_PRECISION(TREE_TYPE(nest->levels[i].index))), 1));
        else if (has_limit(content))
            limit = value(content.a);
        else
            continue;
        points = isl_set_intersect(points, within(value(dimensions[i]), constant(isl_val_zero(isl)), limit));
    }
    return points;
}

isl_set *instance_space::domain(formula condition) {
    return isl_set_coalesce(isl_set_detect_equalities(isl_set_intersect(bounds(), where(condition, true))));
}

isl_set *instance_pair::domain(isl_set *first_domain, isl_set *second_domain) const {
    return isl_set_add_dims(isl_set_flat_product(first_domain, second_domain), isl_dim_set, spare);
}

isl_pw_aff *instance_pair::of_first(formula f) const {
    return isl_pw_aff_add_dims(first.value(f), isl_dim_in, second.variables().length() + spare);
}

isl_pw_aff *instance_pair::of_second(formula f) const {
    isl_pw_aff *moved = isl_pw_aff_insert_dims(second.value(f), isl_dim_in, 0, first.variables().length());
    return isl_pw_aff_add_dims(moved, isl_dim_in, spare);
}

isl_space *instance_pair::space() const {
    return isl_space_set_alloc(first.context.isl, 0, first.variables().length() + second.variables().length() + spare);
}

isl_pw_aff *instance_pair::spare_variable(unsigned index) const {
    unsigned position = first.variables().length() + second.variables().length() + index;
    return isl_pw_aff_var_on_domain(isl_local_space_from_space(space()), isl_dim_set, position);
}

isl_pw_aff *instance_pair::constant(HOST_WIDE_INT number) const {
    return isl_pw_aff_val_on_domain(isl_set_universe(space()), isl_val_int_from_si(first.context.isl, number));
}
