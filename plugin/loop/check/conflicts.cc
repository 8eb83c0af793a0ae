/* Each question is whether a set of pairs of instances is empty.  A proof takes a set that holds every conflict, and a
   witness one that holds nothing else.  They differ where a subscript is multiplied by a variable, as in a[i * n + j].  */
#include "gcc-compat.h"

#include "loop/check/conflicts.h"
#include "loop/plan/subscripts.h"

#include <isl/val.h>

enum {
    MOST_QUESTIONS = 400,    /* of each kind, for a loop; each run decides the rest */
    MOST_OPERATIONS = 60000, /* of isl, for a question */
    WORTH_OF_FAILURE = 50,   /* a question that was too hard counts as so many */
    NEAR = 16,               /* iterations */
    FIRST_ITERATIONS = 64,
    LARGE_ARGUMENT = 1000
};

/* A touch in isl's terms.  */
struct conflict_finder::model {
    const touch &made;
    subscripts slot, offset, stored;
    formula size;
    std::unique_ptr<instance_space> space;
    isl_set *domain = NULL;
    auto_vec<formula> limits; /* the arguments that its condition compares with a counter */
    bool is_shown = true;     /* its place follows from the source alone */

    model(formula_table &table, const touch &made, purpose wanted)
        : made(made), slot(table, made.slot, wanted == FOR_PROOF ? MAY_WRAP : NEVER_WRAPS),
          offset(table, made.offset, wanted == FOR_PROOF ? MAY_WRAP : NEVER_WRAPS),
          stored(table, wanted == FOR_VALUES ? made.stored : table.constant(0), NEVER_WRAPS), size(table.constant(0)) {}
    ~model() {
        isl_set_free(domain);
    }
};

conflict_finder::conflict_finder(loop_plan *loop, const parallel_scope &scope)
    : loop(loop), scope(scope), context(loop), proofs_left(MOST_QUESTIONS), searches_left(MOST_QUESTIONS) {}

conflict_finder::~conflict_finder() {
    for (auto &made : models)
        for (auto each : made)
            delete each.second;
}

/* Appends the formulas with this operation that F's value is computed from.  */
static void find_operands(const formula_table &table, formula f, spar_operation operation, vec<formula> *found) {
    auto_bitmap seen;
    walk_formula(table, f, seen, [&](formula each) {
        if (table[each].operation == operation)
            found->safe_push(each);
        return table[each].operation != SPAR_TRIP;
    });
}

static bool has_operand(const formula_table &table, formula f, spar_operation operation) {
    auto_vec<formula> found;
    find_operands(table, f, operation, &found);
    return !found.is_empty();
}

static void find_limits(const formula_table &table, formula condition, vec<formula> *limits) {
    auto is_logic = [&](formula f) {
        return table[f].operation == SPAR_LESS || table[f].operation == SPAR_EQUAL || table[f].operation == SPAR_SELECT;
    };
    auto_bitmap seen;
    walk_formula(table, condition, seen, [&](formula each) {
        if (table[each].operation == SPAR_SELECT || (table[each].operation == SPAR_EQUAL && is_logic(table[each].a)))
            return true;
        if (has_operand(table, each, SPAR_COUNTER))
            find_operands(table, each, SPAR_ARGUMENT, limits);
        return false;
    });
}

static bool is_around(const spar_formula &trip, const touch &made) {
    return made.block && flow_bb_inside_loop_p(get_loop(cfun, trip.b), made.block);
}

/* Not so for `MIN(i, k)`, or for what a loop that has ended leaves behind.  */
static bool is_shown_index(const formula_table &table, formula index, const touch &made) {
    auto_vec<formula> trips;
    find_operands(table, index, SPAR_TRIP, &trips);
    for (formula trip : trips)
        if (!is_around(table[trip], made))
            return false;
    return !has_operand(table, index, SPAR_ARGUMENT);
}

conflict_finder::model *conflict_finder::model_of(const touch &made, purpose wanted) {
    if (model **known = models[wanted].get(&made))
        return *known;
    formula_table &table = loop->formulas;
    model *result = new model(table, made, wanted);
    models[wanted].put(&made, result);
    if (wanted == FOR_PROOF)
        result->size = subscripts(table, made.size, MAY_WRAP).sum(table);
    else /* a length has nothing to do with the strides, so only the first byte counts */
        result->size = table.is_constant(made.size) ? made.size : table.constant(1);
    auto_vec<formula> formulas;
    formulas.safe_splice(scope.levels);
    formulas.safe_push(made.condition);
    formulas.safe_push(result->size);
    for (const subscripts *parts : {&result->slot, &result->offset, &result->stored})
        for (const subscript &part : *parts) {
            formulas.safe_push(part.index);
            formulas.safe_push(part.stride);
            result->is_shown &= is_shown_index(table, part.index, made);
        }
    result->space.reset(new instance_space(context, formulas));
    result->is_shown &= result->space->is_exact && !made.has(SPAR_TOUCH_BY_DATA);
    find_limits(table, made.condition, &result->limits);
    if (wanted == FOR_PROOF || result->is_shown)
        result->domain = result->space->domain(made.condition);
    return result;
}

void conflict_finder::forget(const touch &made) {
    for (auto &known : models) {
        if (model **own = known.get(&made))
            delete *own;
        known.remove(&made);
    }
}

bool conflict_finder::begin_question(int *allowance) {
    if (context.is_spent()) {
        proofs_left -= WORTH_OF_FAILURE;
        searches_left -= WORTH_OF_FAILURE;
    }
    context.allow(MOST_OPERATIONS);
    return --*allowance >= 0;
}

/* Takes the set over.  */
static isl_bool is_empty(isl_set *points) {
    isl_bool answer = isl_set_is_empty(points);
    isl_set_free(points);
    return answer;
}

static isl_set *both_of(isl_set *a, isl_set *b) {
    return isl_set_intersect(a, b);
}

static isl_pw_aff *times(isl_pw_aff *function, const instance_pair &both, HOST_WIDE_INT factor) {
    return isl_pw_aff_scale_val(function, isl_val_int_from_si(both.first.context.isl, factor));
}

/* Where -BELOW <= FUNCTION <= ABOVE.  */
static isl_set *within(isl_pw_aff *function, isl_pw_aff *below, isl_pw_aff *above) {
    isl_set *upper = isl_pw_aff_le_set(isl_pw_aff_copy(function), above);
    return both_of(upper, isl_pw_aff_ge_set(function, isl_pw_aff_neg(below)));
}

static isl_set *is_near(const instance_pair &both, formula variable, HOST_WIDE_INT distance) {
    return within(both.difference(variable, variable), both.constant(distance), both.constant(distance));
}

/* Calls VISIT with each stride of either list, and with the two indices that go with it.  */
template <typename visitor>
static void for_each_stride(formula_table &table, const subscripts &first, const subscripts &second, visitor visit) {
    auto partner = [&](const subscripts &list, formula stride) {
        const subscript *found = list.find(stride);
        return found ? *found : subscript{.stride = stride, .index = table.constant(0), .unit = 0};
    };
    for (const subscript &each : first)
        visit(each, partner(second, each.stride));
    for (const subscript &each : second)
        if (!first.find(each.stride))
            visit(partner(first, each.stride), each);
}

/* Proofs */

namespace {

/* Adds up the distance between two places.  A product of variables is a spare dimension, of which only this is known:
   it is 0 if the index is, and otherwise at least one stride away from 0.  */
struct distance_builder {
    formula_table &table;
    const instance_pair &both;
    isl_set *points;
    unsigned spares_used;

    isl_pw_aff *product(isl_pw_aff *index, isl_pw_aff *stride, HOST_WIDE_INT unit);
    isl_pw_aff *distance(const subscripts &first, const subscripts &second);
};

isl_pw_aff *distance_builder::product(isl_pw_aff *index, isl_pw_aff *stride, HOST_WIDE_INT unit) {
    unsigned spare = spares_used++;
    isl_set *cases =
        both_of(isl_pw_aff_zero_set(isl_pw_aff_copy(index)), isl_pw_aff_zero_set(both.spare_variable(spare)));
    for (int index_sign : {-1, 1})
        for (int stride_sign : {-1, 1}) {
            isl_pw_aff *least = times(isl_pw_aff_copy(stride), both, stride_sign * unit);
            isl_set *signs = both_of(isl_pw_aff_pos_set(times(isl_pw_aff_copy(index), both, index_sign)),
                                     isl_pw_aff_nonneg_set(isl_pw_aff_copy(least)));
            isl_pw_aff *magnitude = times(both.spare_variable(spare), both, index_sign * stride_sign);
            cases = isl_set_union(cases, both_of(signs, isl_pw_aff_ge_set(magnitude, least)));
        }
    isl_pw_aff_free(index);
    isl_pw_aff_free(stride);
    points = both_of(points, cases);
    return both.spare_variable(spare);
}

isl_pw_aff *distance_builder::distance(const subscripts &first, const subscripts &second) {
    isl_pw_aff *sum = both.constant(0);
    for_each_stride(table, first, second, [&](const subscript &a, const subscript &b) {
        isl_pw_aff *part = both.difference(a.index, b.index);
        if (a.stride != table.constant(1)) {
            isl_pw_aff *stride = a.unit ? both.of_first(a.stride) : both.of_second(b.stride);
            bool is_fixed = table.is_constant(a.index) && table.is_constant(b.index);
            part = is_fixed ? isl_pw_aff_mul(part, stride) : product(part, stride, gcd(a.unit, b.unit));
        }
        sum = isl_pw_aff_add(sum, part);
    });
    return sum;
}

} // namespace

/* As for `a[i]` and `a[i]`, which is most of what is asked.  */
static bool is_one_element_each(const formula_table &table, const parallel_scope &scope, const subscripts &offset,
                                const touch &first, const touch &second) {
    const subscript *plain = NULL;
    for (const subscript &part : offset)
        if (table.varies(part.index) && (plain || !table.is_constant(part.stride)))
            return false;
        else if (table.varies(part.index))
            plain = &part;
    if (!plain || scope.levels.length() != 1 || first.offset != second.offset || first.size != second.size ||
        !table.is_constant(first.size))
        return false;
    const spar_formula &step = table[plain->index];
    return step.operation == SPAR_MULTIPLY && step.a == scope.levels[0] &&
           absu_hwi(table[step.b].a) >= absu_hwi(table[first.size].a);
}

bool conflict_finder::are_apart(const touch &first, const touch &second) {
    formula_table &table = loop->formulas;
    if (is_one_element_each(table, scope, subscripts(table, first.offset, MAY_WRAP), first, second))
        return true;
    if (!begin_question(&proofs_left))
        return false;
    model *a = model_of(first, FOR_PROOF), *b = model_of(second, FOR_PROOF);
    unsigned products = 0;
    auto count_product = [&](const subscript &x, const subscript &y) {
        products += !table.is_constant(x.stride) && !(table.is_constant(x.index) && table.is_constant(y.index));
    };
    for_each_stride(table, a->slot, b->slot, count_product);
    for_each_stride(table, a->offset, b->offset, count_product);
    instance_pair both = {.first = *a->space, .second = *b->space, .spare = products};

    isl_set *differ = isl_set_empty(both.space());
    for (unsigned i = scope.fixed_count; i < scope.levels.length(); i++)
        differ = isl_set_union(differ, isl_pw_aff_non_zero_set(both.difference(scope.levels[i], scope.levels[i])));
    for (unsigned i = 0; i < scope.fixed_count; i++)
        differ = both_of(differ, is_near(both, scope.levels[i], 0));
    distance_builder builder = {.table = table, .both = both, .points = differ, .spares_used = 0};
    isl_set *meet = isl_pw_aff_zero_set(builder.distance(a->slot, b->slot));
    meet = both_of(meet, within(builder.distance(a->offset, b->offset),
                                isl_pw_aff_sub(both.of_first(a->size), both.constant(1)),
                                isl_pw_aff_sub(both.of_second(b->size), both.constant(1))));
    isl_set *instances = both.domain(isl_set_copy(a->domain), isl_set_copy(b->domain));
    return is_empty(both_of(both_of(meet, builder.points), instances)) == isl_bool_true;
}

bool conflict_finder::are_all_apart(const vec<const touch *> &touches) {
    touch envelope;
    if (!find_envelope(loop->formulas, touches, &envelope))
        return false;
    bool is_apart = are_apart(envelope, envelope);
    forget(envelope);
    return is_apart;
}

/* The first byte of the row, in place of what the touch reaches there.  */
static touch start_of_row(formula_table &table, touch made) {
    made.flags &= ~SPAR_TOUCH_BY_DATA;
    made.offset = table.constant(0);
    made.size = table.constant(1);
    return made;
}

bool conflict_finder::has_own_rows(const touch &made) {
    touch start = start_of_row(loop->formulas, made);
    start.condition = loop->formulas.constant(1);
    bool is_apart = are_apart(start, start);
    forget(start);
    return is_apart;
}

/* Witnesses */

static bool moves(const formula_table &table, formula counter, const touch &made) {
    auto_vec<formula> counters;
    find_operands(table, made.slot, SPAR_COUNTER, &counters);
    find_operands(table, made.offset, SPAR_COUNTER, &counters);
    return counters.contains(counter);
}

/* Where each subscript is the same in both, but for the plain one, which only has to overlap.  */
static isl_set *same_subscripts(formula_table &table, const instance_pair &both, const subscripts &first,
                                const subscripts &second, HOST_WIDE_INT first_size, HOST_WIDE_INT second_size) {
    isl_set *points = isl_set_universe(both.space());
    for_each_stride(table, first, second, [&](const subscript &a, const subscript &b) {
        bool is_plain = a.stride == table.constant(1);
        points = both_of(points, within(both.difference(a.index, b.index), both.constant(is_plain ? first_size - 1 : 0),
                                        both.constant(is_plain ? second_size - 1 : 0)));
    });
    return points;
}

/* Along one level, or one step along several.  A level whose count is known has no such bound.  */
static isl_set *near_iterations(const instance_pair &both, const vec<formula> &levels,
                                const vec<formula> &short_levels) {
    isl_set *points = isl_set_universe(both.space());
    for (formula level : short_levels)
        points = both_of(points, is_near(both, level, 1));
    for (formula level : short_levels) {
        isl_set *along = isl_set_universe(both.space());
        for (formula other : levels)
            along = both_of(along, is_near(both, other, other == level ? NEAR : 0));
        points = isl_set_union(points, along);
    }
    return points;
}

/* An inner loop that may be short is taken to run twice.  */
static isl_set *early_trips(const formula_table &table, instance_space &space, const touch &made, isl_set *points) {
    for (formula variable : space.variables()) {
        const spar_formula &content = table[variable];
        if (content.operation == SPAR_TRIP && is_around(content, made) &&
            !(table.is_constant(content.a) && made.is_exact))
            points = isl_set_upper_bound_si(points, isl_dim_set, space.dimension_of(variable), 1);
    }
    return points;
}

isl_set *conflict_finder::witnesses(const instance_pair &both, model *first, model *second, witness_kind kind) {
    formula_table &table = loop->formulas;
    bool has_limits = !first->limits.is_empty() || !second->limits.is_empty(), are_counts_known = true;
    isl_set *differ = isl_set_empty(both.space()), *points = isl_set_universe(both.space());
    auto_vec<formula> short_levels;
    for (unsigned d = 0; d < loop->nest->depth; d++) {
        formula level = scope.levels[d];
        bool is_counted = TREE_CODE(loop->nest->levels[d].count) == INTEGER_CST;
        are_counts_known &= is_counted;
        if (!is_counted || has_limits)
            short_levels.safe_push(level);
        if (moves(table, level, first->made) == (kind == ELSEWHERE))
            differ = isl_set_union(differ, isl_pw_aff_non_zero_set(both.difference(level, level)));
        else if (kind == AT_ONE_PLACE)
            points = both_of(points, is_near(both, level, 0));
        /* The limit may be what the count comes from, and `i >= n - 1` then holds once: look only far below it.  */
        if (has_limits && !is_counted && TREE_CODE(loop->nest->levels[d].first) != INTEGER_CST && !may_guess)
            points = both_of(points, isl_set_empty(both.space()));
        else if (has_limits && !is_counted)
            points = both_of(points, isl_pw_aff_lt_set(both.of_first(level), both.constant(FIRST_ITERATIONS)));
    }
    for (model *each : {first, second})
        for (formula limit : each->limits)
            if (!are_counts_known)
                points = both_of(points, isl_pw_aff_ge_set(each == first ? both.of_first(limit) : both.of_second(limit),
                                                           both.constant(LARGE_ARGUMENT)));
    points = both_of(points, same_subscripts(table, both, first->slot, second->slot, 1, 1));
    points = both_of(points, same_subscripts(table, both, first->offset, second->offset, table[first->size].a,
                                             table[second->size].a));
    points = both_of(both_of(points, differ), near_iterations(both, scope.levels, short_levels));
    return both_of(points, both.domain(early_trips(table, both.first, first->made, isl_set_copy(first->domain)),
                                       early_trips(table, both.second, second->made, isl_set_copy(second->domain))));
}

static bool has_level_for(const formula_table &table, const parallel_scope &scope, const touch &made,
                          witness_kind kind) {
    for (formula level : scope.levels)
        if (moves(table, level, made) == (kind == ELSEWHERE))
            return true;
    return false;
}

bool conflict_finder::has_witness(const touch &first, const touch &second, witness_kind kind) {
    gcc_assert(scope.fixed_count == 0);
    if (!has_level_for(loop->formulas, scope, first, kind) || !begin_question(&searches_left))
        return false;
    model *a = model_of(first, FOR_WITNESS), *b = model_of(second, FOR_WITNESS);
    instance_pair both = {.first = *a->space, .second = *b->space, .spare = 0};
    return a->is_shown && b->is_shown && is_empty(witnesses(both, a, b, kind)) == isl_bool_false;
}

bool conflict_finder::shows_shared_row(const touch &made) {
    touch start = start_of_row(loop->formulas, made);
    if (loop->formulas.depends_on_data(start.condition))
        start.condition = loop->formulas.constant(1);
    bool is_shown = has_witness(start, start, ELSEWHERE);
    forget(start);
    return is_shown;
}

bool conflict_finder::stores_different_values(const touch &store, witness_kind kind) {
    formula_table &table = loop->formulas;
    if (table.depends_on_data(store.stored) || !has_level_for(table, scope, store, kind) ||
        !begin_question(&searches_left))
        return false;
    model *made = model_of(store, FOR_VALUES);
    if (!made->is_shown)
        return false;
    instance_pair both = {.first = *made->space, .second = *made->space, .spare = 0};
    isl_set *points = witnesses(both, made, made, kind);
    for (formula variable : made->space->variables())
        if (table[variable].operation == SPAR_TRIP)
            points = both_of(points, is_near(both, variable, 0));
    points = isl_set_subtract(points, same_subscripts(table, both, made->stored, made->stored, 1, 1));
    return is_empty(points) == isl_bool_false;
}
