#include "gcc-compat.h"

#include "effects/region.h"
#include "effects/updates.h"

/* Statements, from a store back to the load. */
static const unsigned LONGEST_UPDATE = 12;

namespace {

struct update_reader {
    statements_of statements;
    tree target;
    hash_set<gimple *> *readers;

    update_reader(function *body, tree target, hash_set<gimple *> *readers)
        : statements(body), target(target), readers(readers) {}

    gimple *definition_of(tree value);
    bool is_used_once(tree temporary);
    bool are_equal(tree first, tree second, unsigned depth);
    bool compute_alike(gimple *one, gimple *other, unsigned depth);
    bool is_old_value(tree value, gimple *user, unsigned depth);
    bool folds_into_old_value(tree_code operation, tree value, gimple *user, unsigned depth);
    bool is_truth_of_old_value(tree value);
    tree_code operator_of_short_circuit(tree result);
    tree_code operator_of(gimple *statement, unsigned depth);
    tree_code operator_of_choice(gcond *test, gassign *if_true, gassign *if_false);
    tree_code operator_of_both_arms(gcond *test);
    tree_code operator_of_branches(gimple *store);
};

} // namespace

static bool is_temporary(tree value) {
    return TREE_CODE(value) == SSA_NAME || (VAR_P(value) && DECL_ARTIFICIAL(value) && !is_global_var(value));
}

/* The only statement that assigns a temporary, or null. */
gimple *update_reader::definition_of(tree value) {
    if (!is_temporary(value))
        return NULL;
    gimple *found = NULL;
    for (gimple *statement : statements) {
        if (gimple_get_lhs(statement) != value)
            continue;
        if (found)
            return NULL;
        found = statement;
    }
    return found;
}

static tree find_operand(tree *slot, int *, void *wanted) {
    return *slot == wanted ? *slot : NULL_TREE;
}

bool update_reader::is_used_once(tree temporary) {
    unsigned users = 0;
    for (gimple *statement : statements)
        for (unsigned i = 0; i < gimple_num_ops(statement) && !is_gimple_debug(statement); i++)
            if (gimple_get_lhs(statement) != temporary &&
                walk_tree(gimple_op_ptr(statement, i), find_operand, temporary, NULL))
                users++;
    return users == 1;
}

/* The two sides of `a[k] = a[k] + 1` have temporaries of their own, so those are looked through. */
bool update_reader::are_equal(tree first, tree second, unsigned depth) {
    if (first == second || (first && second && operand_equal_p(first, second, 0)))
        return true;
    if (!first || !second || TREE_CODE(first) != TREE_CODE(second) || depth > LONGEST_UPDATE)
        return false;
    if (EXPR_P(first)) {
        for (int i = 0; i < TREE_OPERAND_LENGTH(first); i++)
            if (!are_equal(TREE_OPERAND(first, i), TREE_OPERAND(second, i), depth + 1))
                return false;
        return true;
    }
    return compute_alike(definition_of(first), definition_of(second), depth + 1);
}

bool update_reader::compute_alike(gimple *one, gimple *other, unsigned depth) {
    if (!one || !other || !is_gimple_assign(one) || !is_gimple_assign(other) ||
        gimple_assign_rhs_code(one) != gimple_assign_rhs_code(other))
        return false;
    for (unsigned i = 1; i < gimple_num_ops(one); i++)
        if (!are_equal(gimple_op(one, i), gimple_op(other, i), depth))
            return false;
    return true;
}

/* A conversion between an integer and a real would round at each step, so it is none of these. */
static bool is_copy(const gimple *statement) {
    return gimple_assign_single_p(statement) ||
           (is_gimple_assign(statement) && CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(statement)));
}

bool update_reader::is_old_value(tree value, gimple *user, unsigned depth) {
    if (are_equal(value, target, 0)) {
        readers->add(user);
        return true;
    }
    gimple *definition = depth < LONGEST_UPDATE ? definition_of(value) : NULL;
    return definition && is_copy(definition) && is_used_once(value) &&
           is_old_value(gimple_assign_rhs1(definition), definition, depth + 1);
}

/* The old value itself, or the first part of `sum + a + b`. */
bool update_reader::folds_into_old_value(tree_code operation, tree value, gimple *user, unsigned depth) {
    if (is_old_value(value, user, depth))
        return true;
    gimple *definition = definition_of(value);
    return definition && is_used_once(value) && operator_of(definition, depth + 1) == operation;
}

bool update_reader::is_truth_of_old_value(tree value) {
    gassign *test = safe_dyn_cast<gassign *>(definition_of(value));
    return test && gimple_assign_rhs_code(test) == NE_EXPR && integer_zerop(gimple_assign_rhs2(test)) &&
           is_old_value(gimple_assign_rhs1(test), test, 0);
}

/* In `ok = ok && test`, a branch on the old value leads straight to the arm that sets `result` to 0. */
tree_code update_reader::operator_of_short_circuit(tree result) {
    for (gimple *arm : statements) {
        if (gimple_get_lhs(arm) != result || !gimple_assign_single_p(arm))
            continue;
        bool is_and = integer_zerop(gimple_assign_rhs1(arm));
        if (!is_and && !integer_onep(gimple_assign_rhs1(arm)))
            continue;
        for (edge step : predecessors(gimple_bb(arm))) {
            gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(step->src)));
            if (test && gimple_cond_code(test) == NE_EXPR && integer_zerop(gimple_cond_rhs(test)) &&
                (step->flags & (is_and ? EDGE_FALSE_VALUE : EDGE_TRUE_VALUE)) &&
                is_old_value(gimple_cond_lhs(test), test, 0))
                return is_and ? TRUTH_ANDIF_EXPR : TRUTH_ORIF_EXPR;
        }
    }
    return ERROR_MARK;
}

static tree_code operator_called(const gimple *call) {
    for (built_in_function code : {BUILT_IN_FMAX, BUILT_IN_FMAXF, BUILT_IN_FMAXL})
        if (gimple_call_builtin_p(call, code))
            return MAX_EXPR;
    for (built_in_function code : {BUILT_IN_FMIN, BUILT_IN_FMINF, BUILT_IN_FMINL})
        if (gimple_call_builtin_p(call, code))
            return MIN_EXPR;
    return ERROR_MARK;
}

tree_code update_reader::operator_of(gimple *statement, unsigned depth) {
    if (depth > LONGEST_UPDATE)
        return ERROR_MARK;
    if (is_copy(statement)) {
        tree value = gimple_assign_rhs1(statement);
        gimple *definition = definition_of(value);
        if (!is_temporary(value) || !is_used_once(value))
            return ERROR_MARK;
        return definition ? operator_of(definition, depth + 1) : operator_of_short_circuit(value);
    }
    bool is_call = is_gimple_call(statement);
    if (!is_call && !is_gimple_assign(statement))
        return ERROR_MARK;
    tree_code code = is_call ? operator_called(statement) : gimple_assign_rhs_code(statement);
    tree_code operation = code == MINUS_EXPR ? PLUS_EXPR : code;
    if (!associative_tree_code(operation))
        return ERROR_MARK;
    tree left = is_call ? gimple_call_arg(statement, 0) : gimple_assign_rhs1(statement);
    tree right = is_call ? gimple_call_arg(statement, 1) : gimple_assign_rhs2(statement);
    if ((code == BIT_AND_EXPR || code == BIT_IOR_EXPR) && is_truth_of_old_value(left) != is_truth_of_old_value(right))
        return code == BIT_AND_EXPR ? TRUTH_ANDIF_EXPR : TRUTH_ORIF_EXPR;
    bool is_on_left = folds_into_old_value(operation, left, statement, depth);
    bool is_on_right = folds_into_old_value(operation, right, statement, depth);
    return is_on_left != is_on_right && (is_on_left || code != MINUS_EXPR) ? operation : ERROR_MARK;
}

/* For `a < b ? a : b` and its kin, where one of the two is the old value.  A missing arm keeps that. */
tree_code update_reader::operator_of_choice(gcond *test, gassign *if_true, gassign *if_false) {
    tree_code code = gimple_cond_code(test);
    bool is_less = code == LT_EXPR || code == LE_EXPR;
    tree left = gimple_cond_lhs(test);
    tree right = gimple_cond_rhs(test);
    if (!is_less && code != GT_EXPR && code != GE_EXPR)
        return ERROR_MARK;
    if (!is_old_value(left, test, 0)) {
        std::swap(left, right);
        is_less = !is_less;
        if (!is_old_value(left, test, 0))
            return ERROR_MARK;
    }
    auto keeps = [&](gassign *arm) {
        return !arm || (gimple_assign_single_p(arm) && is_old_value(gimple_assign_rhs1(arm), arm, 0));
    };
    auto replaces = [&](gassign *arm) {
        return arm && ((gimple_assign_single_p(arm) && are_equal(gimple_assign_rhs1(arm), right, 0)) ||
                       compute_alike(arm, definition_of(right), 0));
    };
    if (keeps(if_true) && replaces(if_false))
        return is_less ? MIN_EXPR : MAX_EXPR;
    if (keeps(if_false) && replaces(if_true))
        return is_less ? MAX_EXPR : MIN_EXPR;
    return ERROR_MARK;
}

/* The test that alone leads to `arm`, if the arm does nothing but work out and make one assignment, its last. */
static gcond *test_before(basic_block arm, gassign **assignment) {
    *assignment = safe_dyn_cast<gassign *>(gsi_stmt(gsi_last_nondebug_bb(arm)));
    if (!single_pred_p(arm) || !*assignment)
        return NULL;
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(arm); gsi_stmt(at) != *assignment;
         gsi_next_nondebug(&at))
        if (!is_gimple_assign(gsi_stmt(at)) || !is_temporary(gimple_assign_lhs(gsi_stmt(at))))
            return NULL;
    return safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(single_pred(arm))));
}

static bool is_true_arm(basic_block arm) {
    return single_pred_edge(arm)->flags & EDGE_TRUE_VALUE;
}

/* For a choice whose arms both assign the target. */
tree_code update_reader::operator_of_both_arms(gcond *test) {
    edge branches[2];
    gassign *stores[2];
    extract_true_false_edges_from_block(gimple_bb(test), &branches[0], &branches[1]);
    for (int arm : {0, 1})
        if (test_before(branches[arm]->dest, &stores[arm]) != test ||
            !are_equal(gimple_assign_lhs(stores[arm]), target, 0))
            return ERROR_MARK;
    return operator_of_choice(test, stores[0], stores[1]);
}

tree_code update_reader::operator_of_branches(gimple *store) {
    if (!is_gimple_assign(store))
        return ERROR_MARK;
    basic_block block = gimple_bb(store);
    tree value = gimple_assign_rhs1(store);
    gassign *first;
    gassign *second;
    if (gcond *test = test_before(block, &first)) {
        if (first != store)
            return ERROR_MARK;
        tree_code operation = operator_of_both_arms(test);
        return operation == ERROR_MARK && is_true_arm(block) ? operator_of_choice(test, first, NULL) : operation;
    }

    /* Before GCC 16, each arm of `x = v > x ? v : x` assigns a temporary. */
    if (!gimple_assign_single_p(store) || EDGE_COUNT(block->preds) != 2 || !is_temporary(value) || !is_used_once(value))
        return ERROR_MARK;
    gcond *test = test_before(EDGE_PRED(block, 0)->src, &first);
    if (!test || test != test_before(EDGE_PRED(block, 1)->src, &second) || gimple_assign_lhs(first) != value ||
        gimple_assign_lhs(second) != value)
        return ERROR_MARK;
    if (!is_true_arm(gimple_bb(first)))
        std::swap(first, second);
    return operator_of_choice(test, first, second);
}

static tree_code update_operator(function *body, gimple *store, hash_set<gimple *> *readers) {
    tree target = gimple_get_lhs(store);
    if (!target || POINTER_TYPE_P(TREE_TYPE(target)) || AGGREGATE_TYPE_P(TREE_TYPE(target)))
        return ERROR_MARK;
    update_reader reader(body, target, readers);
    tree_code operation = reader.operator_of(store, 0);
    return operation != ERROR_MARK ? operation : reader.operator_of_branches(store);
}

void update_list::add_write(function *body, gimple *statement) {
    operations.safe_push(update_operator(body, statement, &parts));
}

void update_list::add_read(gimple *statement) {
    reads.safe_push(statement);
}

tree_code update_list::operation() {
    for (gimple *read : reads)
        if (!parts.contains(read))
            return ERROR_MARK;
    for (tree_code each : operations)
        if (each != operations[0])
            return ERROR_MARK;
    return operations.is_empty() ? ERROR_MARK : operations[0];
}
