#include "gcc-compat.h"

#include "stream/plan/terms.h"
#include "syntax/variants.h"

/* Any more are added up within the item.  They would make frames large, and the sink the bottleneck. */
static const unsigned MOST_TERMS = 64;

static const unsigned DEEPEST_CALL = 6;

namespace {

/* Of a temporary. */
struct occurrences {
    gimple *definition;
    unsigned count; /* the definition, and the uses */
};

struct update_finder {
    tree handle;
    tree_code operation;
    hash_map<tree, occurrences> temporaries;
    hash_set<gimple *> loads; /* that are the start of an update */
};

struct term_count {
    tree type = NULL_TREE; /* in which the operations are done */
    unsigned most = 0;
};

} // namespace

static bool is_temporary(tree operand) {
    return operand &&
           (TREE_CODE(operand) == SSA_NAME || (VAR_P(operand) && DECL_ARTIFICIAL(operand) && is_gimple_reg(operand)));
}

static bool is_variable(const update_finder *finder, tree reference) {
    if (!POINTER_TYPE_P(TREE_TYPE(finder->handle)))
        return reference == finder->handle;
    return TREE_CODE(reference) == MEM_REF && TREE_OPERAND(reference, 0) == finder->handle &&
           integer_zerop(TREE_OPERAND(reference, 1)) &&
           types_compatible_p(TREE_TYPE(reference), TREE_TYPE(TREE_TYPE(finder->handle)));
}

static bool is_address(const update_finder *finder, tree operand) {
    if (POINTER_TYPE_P(TREE_TYPE(finder->handle)))
        return operand == finder->handle;
    return TREE_CODE(operand) == ADDR_EXPR && TREE_OPERAND(operand, 0) == finder->handle;
}

static void count_temporaries(update_finder *finder, gimple *statement) {
    for (unsigned i = 0; i < gimple_num_ops(statement) && !is_gimple_debug(statement); i++) {
        tree operand = gimple_op(statement, i);
        if (!is_temporary(operand))
            continue;
        occurrences &seen = finder->temporaries.get_or_insert(operand);
        seen.count++;
        if (i == 0 && is_gimple_assign(statement))
            seen.definition = statement;
    }
}

/* Whether `value` is the variable's with some terms applied, and nothing else uses the steps.  Adds those terms. */
static bool follow_update(update_finder *finder, tree value, vec<term> *terms) {
    const occurrences *seen = is_temporary(value) ? finder->temporaries.get(value) : NULL;
    if (!seen || seen->count != 2 || !seen->definition || !SCALAR_FLOAT_TYPE_P(TREE_TYPE(value)))
        return false;
    gassign *step = as_a<gassign *>(seen->definition);
    tree_code code = gimple_assign_rhs_code(step);
    tree left = gimple_assign_rhs1(step), right = gimple_assign_rhs2(step);
    if (gimple_assign_single_p(step) && is_variable(finder, left)) {
        finder->loads.add(step);
        return true;
    }
    if (CONVERT_EXPR_CODE_P(code) || (gimple_assign_single_p(step) && is_temporary(left)))
        return follow_update(finder, left, terms);
    bool subtracts = code == MINUS_EXPR && finder->operation == PLUS_EXPR;
    if (code != finder->operation && !subtracts)
        return false;
    bool is_left = follow_update(finder, left, terms);
    if (!is_left && (subtracts || !follow_update(finder, right, terms)))
        return false;
    terms->safe_push({.operation = step, .operand = is_left ? right : left, .is_subtracted = subtracts});
    return true;
}

static tree variable_type(const update_finder *finder) {
    tree type = TREE_TYPE(finder->handle);
    return POINTER_TYPE_P(type) ? TREE_TYPE(type) : type;
}

/* The sink rounds after each term.  `sum = sum + a + b` does not, if it is worked out in a wider type. */
static bool note_store(update_finder *finder, gassign *store, updates *found) {
    unsigned first = found->terms.length();
    if (!follow_update(finder, gimple_assign_rhs1(store), &found->terms))
        return false;
    unsigned count = found->terms.length() - first;
    for (unsigned i = first; i < first + count; i++) {
        int precision = TYPE_PRECISION(TREE_TYPE(found->terms[i].operand)), own = TYPE_PRECISION(variable_type(finder));
        if (precision < own || (count > 1 && precision != own) ||
            gimple_bb(found->terms[i].operation) != gimple_bb(store))
            return false;
    }
    found->stores.safe_push(store);
    found->term_counts.safe_push(count);
    return true;
}

static bool note_call(const update_finder *finder, gcall *call, updates *found) {
    auto_vec<mention> names;
    collect_mentions(call, &names);
    unsigned mentions = 0, before = found->passings.length();
    for (const mention &named : names)
        mentions += named.variable == finder->handle;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (is_address(finder, gimple_call_arg(call, i)))
            found->passings.safe_push({.call = call, .argument = i});
    return mentions == 1 && found->passings.length() == before + 1;
}

bool find_updates(const vec<basic_block> &blocks, tree handle, tree_code operation, updates *found) {
    update_finder finder;
    finder.handle = handle;
    finder.operation = operation;
    auto_vec<gimple *> users;
    for (basic_block block : blocks)
        for_each_statement(block, [&](gimple *statement) {
            count_temporaries(&finder, statement);
            if (!is_marker(statement) && statement_names(statement, handle))
                users.safe_push(statement);
        });
    auto_vec<gimple *> others;
    for (gimple *user : users) {
        if (gimple_assign_single_p(user) && is_variable(&finder, gimple_assign_lhs(user))) {
            if (!note_store(&finder, as_a<gassign *>(user), found))
                return false;
        } else if (gcall *call = dyn_cast<gcall *>(user)) {
            if (!note_call(&finder, call, found))
                return false;
        } else if (!is_a<gcond *>(user) || !POINTER_TYPE_P(TREE_TYPE(handle))) {
            others.safe_push(user);
        }
    }
    for (gimple *other : others)
        if (!finder.loads.contains(other))
            return false;
    return true;
}

void list_item_blocks(stream_plan *plan, vec<basic_block> *blocks) {
    for (unsigned part = 0; part < epilogue_of(plan); part++)
        blocks->safe_splice(plan->parts[part]->blocks);
}

void list_function_blocks(tree function, vec<basic_block> *blocks) {
    basic_block block;
    FOR_EACH_BB_FN (block, DECL_STRUCT_FUNCTION(function))
        blocks->safe_push(block);
}

/* A fallback gets its choice of variant only later, and a copy would miss that. */
static bool may_be_copied(tree function) {
    cgraph_node *node = function ? cgraph_node::get(function) : NULL;
    if (!node || !node->has_gimple_body_p() || node->get_availability() < AVAIL_AVAILABLE || holds_markers(node) ||
        lookup_attribute("target_clones", DECL_ATTRIBUTES(function)) || !tree_versionable_function_p(function))
        return false;
    for (const declared_variant &given : declared_variants())
        if (given.fallback_name == DECL_NAME(function))
            return false;
    return true;
}

/* Rounding a sum or product of two floats to double first changes nothing, so those two types may be mixed. */
static bool note_type(term_count *count, tree type) {
    type = TYPE_MAIN_VARIANT(type);
    bool is_mixed = count->type && count->type != type;
    for (tree each : {type, count->type})
        if (is_mixed && each != float_type_node && each != double_type_node)
            return false;
    count->type = is_mixed ? double_type_node : type;
    return true;
}

/* `plan` is null for a callee's blocks. */
static bool count_terms(stream_plan *plan, const vec<basic_block> &blocks, tree handle, const clause *given,
                        unsigned depth, term_count *count) {
    updates found;
    if (depth > DEEPEST_CALL || !find_updates(blocks, handle, given->operation, &found))
        return false;
    auto repeats = [&](gimple *statement) {
        basic_block block = gimple_bb(statement);
        return plan ? is_in_inner_loop(plan, block) : block->loop_father && loop_outer(block->loop_father);
    };
    for (const term &each : found.terms) {
        if (!note_type(count, TREE_TYPE(each.operand)))
            return false;
        count->most += repeats(each.operation) ? MOST_TERMS : 1;
    }
    for (const updates::passing &passed : found.passings) {
        tree callee = gimple_call_fndecl(passed.call);
        tree parameter = may_be_copied(callee) ? chain_index(passed.argument, DECL_ARGUMENTS(callee)) : NULL_TREE;
        if (!parameter || TREE_ADDRESSABLE(parameter) || !POINTER_TYPE_P(TREE_TYPE(parameter)) ||
            TYPE_MAIN_VARIANT(TREE_TYPE(TREE_TYPE(parameter))) != TYPE_MAIN_VARIANT(TREE_TYPE(given->variable)))
            return false;
        auto_vec<basic_block> body;
        list_function_blocks(callee, &body);
        if (!count_terms(NULL, body, parameter, given, depth + 1, count))
            return false;
        count->most += repeats(passed.call) ? MOST_TERMS : 0;
    }
    return true;
}

void plan_fold(stream_plan *plan, stream_variable *variable) {
    const clause *given = variable->given;
    tree type = TREE_TYPE(variable->decl);
    if (variable->role != ROLE_COPY || given->kind != CLAUSE_REDUCE || given->merge || variable->has_elements ||
        !FLOAT_TYPE_P(type) || (given->operation != PLUS_EXPR && given->operation != MULT_EXPR) || is_unordered(plan))
        return;
    variable->is_folded = true;
    auto_vec<basic_block> blocks;
    list_item_blocks(plan, &blocks);
    term_count count;
    if (!SCALAR_FLOAT_TYPE_P(type) || !count_terms(plan, blocks, variable->decl, given, 0, &count) || !count.type)
        return;
    if (count.most == 1 && count.type == TYPE_MAIN_VARIANT(type))
        return; /* the share is the term */
    variable->term_type = count.type;
    variable->most_terms = MIN(count.most, MOST_TERMS);
}
