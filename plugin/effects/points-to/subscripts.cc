/* Tells `rows[i]`, which is another element for each item, from `rows[0]`, `rows[i % 2]` and `rows[i - 1]`.
   Streams are split before SSA form exists, so scalar evolution cannot say. */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/points-to/pointers.h"

static const unsigned MOST_STEPS = 200;
static const HOST_WIDE_INT LARGEST_FACTOR = HOST_WIDE_INT_1 << 30;

namespace {

struct search {
    function_analysis *analysis;
    const annotation *stream;
    unsigned steps;
    auto_vec<gimple *> path;
};

} // namespace

static subscript evaluate(search *state, tree operand, gimple *use);

static subscript invariant() {
    return {.has_rest = true};
}
static subscript changing(hashval_t key) {
    return {.key = key | 1};
}
static subscript repeating() {
    return {.key = 1, .has_rest = true, .repeats = true};
}
static subscript counter() {
    return {.key = COUNTER_KEY, .stride = 1};
}
static bool follows_counter(const search *state) {
    return state->analysis->counter;
}

static subscript data(hashval_t key) {
    subscript result = changing(key);
    result.is_data = true;
    return result;
}

static bool is_constant(const subscript &value) {
    return !value.key && !value.has_rest && !value.repeats;
}

/* Before SSA form, gimple_assign_load_p also holds for a copy of a register. */
static bool is_load(const gimple *statement) {
    return gimple_assign_load_p(statement) && !is_gimple_reg(gimple_assign_rhs1(statement));
}

static bool small_constant(tree operand, HOST_WIDE_INT *value) {
    if (TREE_CODE(operand) != INTEGER_CST || TYPE_PRECISION(TREE_TYPE(operand)) > HOST_BITS_PER_WIDE_INT)
        return false;
    *value = int_cst_value(operand);
    return absu_hwi(*value) < LARGEST_FACTOR;
}

static subscript mixed(const subscript &a, const subscript &b, unsigned how) {
    subscript result = invariant();
    if (a.key || b.key)
        result = changing(iterative_hash_hashval_t(a.key + a.constant, b.key + b.constant + how));
    result.is_inner = a.is_inner || b.is_inner;
    result.has_rest |= result.is_inner;
    result.repeats = a.repeats || b.repeats;
    result.is_data = a.is_data || b.is_data;
    return result;
}

static subscript sum(subscript a, const subscript &b) {
    if (b.key && !a.key)
        return sum(b, a);
    if (b.key) {
        a.key = iterative_hash_hashval_t(a.key, b.key) | 1;
        a.stride = 0;
    }
    a.constant += b.constant;
    a.has_rest |= b.has_rest;
    a.is_inner |= b.is_inner;
    a.repeats |= b.repeats;
    a.is_data |= b.is_data;
    return a;
}

static subscript product(subscript a, const subscript &b) {
    if (is_constant(a) && !is_constant(b))
        return product(b, a);
    if (is_constant(b) && absu_hwi(a.stride) < LARGEST_FACTOR && absu_hwi(a.constant) < LARGEST_FACTOR &&
        absu_hwi(b.constant) < LARGEST_FACTOR) {
        a.stride *= b.constant;
        a.constant *= b.constant;
        return a;
    }
    if (b.key && !a.key)
        return product(b, a);
    if (!a.key || b.key || b.is_inner || b.repeats)
        return mixed(a, b, MULT_EXPR);
    if (a.stride)
        a.shift += a.constant / a.stride;
    a.has_rest |= !a.stride ? a.constant != 0 : a.constant % a.stride != 0;
    a.stride = a.constant = 0;
    return a;
}

static subscript negated(const subscript &value) {
    return product(value, {.constant = -1});
}

static bool stream_writes(search *state, const effect &read) {
    vec<effect> *writes = state->analysis->writes.get(state->stream);
    HOST_WIDE_INT distance;
    for (unsigned i = 0; writes && i < writes->length(); i++)
        if (may_share((*writes)[i].base, (*writes)[i].bytes, read.base, read.bytes, false, &distance))
            return true;
    return false;
}

static tree variable_or_member(tree reference) {
    return TREE_CODE(reference) == COMPONENT_REF ? TREE_OPERAND(reference, 1)
           : DECL_P(reference)                   ? reference
                                                 : NULL_TREE;
}

static bool wraps_round(definitions *flow, gimple *assignment) {
    for (unsigned depth = 0; assignment && is_gimple_assign(assignment) && depth < 4; depth++) {
        tree_code code = gimple_assign_rhs_code(assignment);
        if (code == TRUNC_MOD_EXPR || code == BIT_AND_EXPR || code == BIT_XOR_EXPR || code == INTEGER_CST)
            return true;
        if (gimple_num_ops(assignment) > 2)
            break;
        assignment = single_definition(flow, gimple_assign_rhs1(assignment), assignment);
    }
    return false;
}

static void find_wrapping_stores(function_analysis *analysis) {
    analysis->has_wrapping_stores = true;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            tree target = gimple_get_lhs(gsi_stmt(at));
            if (target && !is_gimple_reg(target) && variable_or_member(target) &&
                wraps_round(&analysis->flow, gsi_stmt(at)))
                analysis->wrapping_stores.get_or_insert(variable_or_member(target)).safe_push(gsi_stmt(at));
        }
}

/* Like the position in a ring of buffers. */
static bool starts_again(search *state, tree reference) {
    function_analysis *analysis = state->analysis;
    if (!analysis->has_wrapping_stores)
        find_wrapping_stores(analysis);
    vec<gimple *> *stores =
        variable_or_member(reference) ? analysis->wrapping_stores.get(variable_or_member(reference)) : NULL;
    for (unsigned i = 0; stores && i < stores->length(); i++)
        if (stream_of(&analysis->flow, (*stores)[i]) == state->stream)
            return true;
    return false;
}

/* A load changes with the item if its address or its contents do.  Loads of one place get one key. */
static subscript loaded(search *state, gimple *load) {
    tree reference = gimple_assign_rhs1(load);
    if (starts_again(state, reference))
        return repeating();
    if (!state->stream && !follows_counter(state))
        return changing(1);
    subscript result = invariant();
    auto_vec<mention> names;
    collect_mentions(load, &names);
    hashval_t place = 0;
    for (const mention &named : names) {
        if (named.variable == gimple_assign_lhs(load))
            continue;
        if (is_gimple_reg(named.variable))
            result = mixed(result, evaluate(state, named.variable, load), 0);
        else
            place = DECL_UID(named.variable);
    }
    if (!state->stream)
        return result.key || result.is_inner ? repeating() : result;
    bool is_written = false;
    for (const effect &read : effects_of(state->analysis->plain, load).accesses)
        is_written |= stream_writes(state, read);
    if (TREE_CODE(reference) == COMPONENT_REF)
        place += DECL_UID(TREE_OPERAND(reference, 1));
    if (!is_written && !result.key)
        return result;
    return mixed(result, data(place * 2), 0);
}

static subscript assigned_by(search *state, gimple *statement) {
    if (!is_gimple_assign(statement))
        return follows_counter(state) ? repeating() : data(htab_hash_pointer(statement));
    if (is_load(statement))
        return loaded(state, statement);
    tree_code code = gimple_assign_rhs_code(statement);
    subscript first = evaluate(state, gimple_assign_rhs1(statement), statement);
    if (gimple_assign_single_p(statement))
        return first;
    if (CONVERT_EXPR_CODE_P(code)) {
        unsigned precision = TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(statement)));
        first.repeats |=
            first.key && precision <= 16 && precision < TYPE_PRECISION(TREE_TYPE(gimple_assign_rhs1(statement)));
        return first;
    }
    if (code == NEGATE_EXPR)
        return negated(first);
    subscript second =
        gimple_num_ops(statement) > 2 ? evaluate(state, gimple_assign_rhs2(statement), statement) : invariant();
    if (code == PLUS_EXPR || code == POINTER_PLUS_EXPR)
        return sum(first, second);
    if (code == MINUS_EXPR || code == POINTER_DIFF_EXPR)
        return sum(first, negated(second));
    if (code == MULT_EXPR)
        return product(first, second);
    subscript result = mixed(first, second, code);
    result.repeats |= result.key && code != LSHIFT_EXPR && code != EXACT_DIV_EXPR && code != BIT_NOT_EXPR;
    return result;
}

enum dependence { INDEPENDENT, BY_ADDITION, BY_LOAD, OTHERWISE };

static bool returns_inside_argument(const gimple *statement) {
    const gcall *call = dyn_cast<const gcall *>(statement);
    return call && is_in_libc_table(gimple_call_fndecl(call)) &&
           (call_description(call).result.inside & argument_bit(0));
}

static bool takes_next_token(const gimple *statement) {
    return returns_inside_argument(statement) && integer_zerop(gimple_call_arg(statement, 0));
}

/* How what `statement` assigns depends on `variable`; for an addition, *step gets the amount or 0. */
static dependence dependence_on(definitions *flow, tree variable, gimple *statement, HOST_WIDE_INT *step,
                                unsigned depth = 0) {
    *step = 0;
    if (!statement || depth > 8 || !(is_gimple_assign(statement) || is_gimple_call(statement)))
        return INDEPENDENT;
    if (takes_next_token(statement))
        return depth ? INDEPENDENT : BY_LOAD;
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names) {
        if (named.kind != MENTION_READ || !is_gimple_reg(named.variable))
            continue;
        dependence inner = BY_ADDITION;
        HOST_WIDE_INT inner_step = 0, added = 0;
        bool is_direct = named.variable == variable;
        if (!is_direct) {
            auto_vec<definition, 4> sources;
            reaching_definitions(flow, named.variable, statement, &sources);
            gimple *source = sources.length() == 1 ? sources[0].statement : NULL;
            if (stream_of(flow, source) != stream_of(flow, statement))
                continue;
            inner = dependence_on(flow, variable, source, &inner_step, depth + 1);
        }
        if (inner == INDEPENDENT)
            continue;
        if (is_gimple_call(statement))
            return returns_inside_argument(statement) && named.variable == gimple_call_arg(statement, 0) &&
                           inner != OTHERWISE
                       ? BY_ADDITION
                       : OTHERWISE;
        if (is_load(statement))
            return BY_LOAD;
        tree_code code = gimple_assign_rhs_code(statement);
        *step = inner_step;
        if (gimple_assign_single_p(statement) || CONVERT_EXPR_CODE_P(code))
            return inner;
        if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR)
            return OTHERWISE;
        bool is_known = !inner_step && small_constant(gimple_assign_rhs2(statement), &added);
        *step = !is_known ? 0 : code == MINUS_EXPR ? -added : added;
        if (code == MINUS_EXPR && named.variable != gimple_assign_rhs1(statement))
            return OTHERWISE;
        return inner;
    }
    return INDEPENDENT;
}

static bool in_inner_loop(const gimple *statement, const annotation *stream, definitions *flow) {
    class loop *loop = gimple_bb(statement)->loop_father;
    if (!loop || !loop_outer(loop) || !loop->header)
        return false;
    if (!stream)
        return true;
    const annotation **around = loop_outer(loop)->header ? flow->streams.get(loop_outer(loop)->header) : NULL;
    return around && *around == stream;
}

/* A variable whose assignments in the stream all move it on from its value for the item before. */
static dependence progress_of(function_analysis *analysis, const annotation *stream, tree variable,
                              HOST_WIDE_INT *step) {
    dependence result = INDEPENDENT;
    unsigned count = 0;
    bool is_inner = false;
    for (gimple *assignment : assignments_of(&analysis->flow, variable)) {
        if (stream_of(&analysis->flow, assignment) != stream)
            continue;
        result = dependence_on(&analysis->flow, variable, assignment, step);
        if (result == INDEPENDENT || result == OTHERWISE)
            return result;
        is_inner |= in_inner_loop(assignment, stream, &analysis->flow);
        count++;
    }
    if (count > 1 || is_inner)
        *step = 0;
    return result;
}

bool is_cursor(function_analysis *analysis, tree variable, HOST_WIDE_INT *stride) {
    if (TREE_CODE(variable) == SSA_NAME || DECL_ARTIFICIAL(variable))
        return false;
    dependence progress = progress_of(analysis, current_stream(analysis), variable, stride);
    if (progress == BY_LOAD)
        *stride = 0;
    return progress == BY_ADDITION || progress == BY_LOAD;
}

/* Several assignments meet: an inner loop's counter, or a choice. */
static subscript merged(search *state, tree variable, const vec<definition> &found) {
    definitions *flow = &state->analysis->flow;
    auto_vec<gimple *> starts;
    bool is_inner = false;
    for (const definition &source : found) {
        HOST_WIDE_INT step;
        bool counts = source.statement && in_inner_loop(source.statement, state->stream, flow) &&
                      dependence_on(flow, variable, source.statement, &step) != INDEPENDENT;
        if (counts)
            is_inner = true;
        else
            starts.safe_push(source.statement);
    }
    subscript result = invariant();
    if (starts.length() == 1 && starts[0] && is_inner) {
        result = assigned_by(state, starts[0]);
    } else if (starts.length() == 1 && is_inner && variable == state->analysis->counter) {
        result = counter();
    } else if (state->stream) {
        result = data(DECL_UID(variable) * 2);
        for (gimple *start : starts) {
            if (stream_of(flow, start) != state->stream)
                continue;
            subscript choice = assigned_by(state, start);
            result.repeats |= choice.repeats || !choice.key;
        }
    } else {
        result.repeats = true;
    }
    /* Counting on from the item's own number runs into the next item's. */
    if (is_inner && absu_hwi(result.stride) == 1 && result.key == COUNTER_KEY)
        result.key = COUNTER_RANGE_KEY;
    result.repeats |= is_inner && absu_hwi(result.stride) == 1 && state->stream;
    result.is_inner |= is_inner;
    result.has_rest |= is_inner;
    return result;
}

static subscript evaluate(search *state, tree operand, gimple *use) {
    HOST_WIDE_INT value;
    if (small_constant(operand, &value))
        return {.constant = value};
    if (!is_gimple_reg(operand))
        return invariant();
    if (state->path.contains(use) && state->path.last() != use)
        return follows_counter(state) ? repeating() : data(1);
    if (++state->steps > MOST_STEPS)
        return repeating();

    definitions *flow = &state->analysis->flow;
    auto_vec<definition, 4> found;
    reaching_definitions(flow, operand, use, &found);
    unsigned inside = 0, carried = 0;
    for (const definition &source : found) {
        inside += source.statement && stream_of(flow, source.statement) == state->stream;
        carried += source.carried;
    }
    if (!inside && operand == state->analysis->counter)
        return counter();
    if (!inside)
        return state->stream || follows_counter(state) ? invariant() : changing(1);

    HOST_WIDE_INT step;
    if (state->stream && TREE_CODE(operand) != SSA_NAME &&
        progress_of(state->analysis, state->stream, operand, &step) == BY_ADDITION) {
        subscript result = changing(DECL_UID(operand) * 2);
        result.stride = step;
        if (carried == inside) {
            result.constant = -step;
            result.shift = step ? 0 : -1;
        } else if (carried && step)
            result.repeats = true; /* some items leave it as it is */
        return result;
    }
    state->path.safe_push(use);
    subscript result = found.length() == 1 ? assigned_by(state, found[0].statement) : merged(state, operand, found);
    state->path.pop();
    if (carried == inside && result.key)
        result.shift--;
    return result;
}

subscript subscript_of(function_analysis *analysis, tree operand, tree scale) {
    search state = {.analysis = analysis, .stream = current_stream(analysis), .steps = 0, .path = {}};
    subscript index = evaluate(&state, operand, analysis->statement);
    return product(index, evaluate(&state, scale, analysis->statement));
}
