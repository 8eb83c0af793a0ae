/* Recognises the updates that can be made later: those of an integer whose order does not matter, and sums.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "effects/region.h"
#include "emit/ssa.h"
#include "loop/plan/updates.h"

static const int DEEPEST_VALUE = 16;

static bool are_alike(tree a, tree b, int depth) {
    if (a == b || (a && b && operand_equal_p(a, b, 0)))
        return true;
    if (!a || !b || TREE_CODE(a) != TREE_CODE(b) || depth == 0)
        return false;
    if (EXPR_P(a)) {
        for (int i = 0; i < TREE_OPERAND_LENGTH(a); i++)
            if (!are_alike(TREE_OPERAND(a, i), TREE_OPERAND(b, i), depth - 1))
                return false;
        return true;
    }
    if (TREE_CODE(a) != SSA_NAME || !types_compatible_p(TREE_TYPE(a), TREE_TYPE(b)))
        return false;
    gimple *one = SSA_NAME_DEF_STMT(a), *other = SSA_NAME_DEF_STMT(b);
    if (!is_gimple_assign(one) || !is_gimple_assign(other) || gimple_has_volatile_ops(one) ||
        gimple_assign_rhs_code(one) != gimple_assign_rhs_code(other))
        return false;
    /* Two loads agree if no store between them can change the place.  */
    if (gimple_vuse(one) != gimple_vuse(other)) {
        if (!gimple_vuse(one) || !gimple_vuse(other))
            return false;
        auto reaches = [](gimple *later, gimple *earlier) {
            tree state = gimple_vuse(later);
            for (int steps = 0; state != gimple_vuse(earlier); steps++) {
                gimple *store = SSA_NAME_DEF_STMT(state);
                if (steps == DEEPEST_VALUE || !gimple_vuse(store) ||
                    stmt_may_clobber_ref_p(store, gimple_assign_rhs1(later)))
                    return false;
                state = gimple_vuse(store);
            }
            return true;
        };
        if (!reaches(one, other) && !reaches(other, one))
            return false;
    }
    for (unsigned i = 1; i < gimple_num_ops(one); i++)
        if (!are_alike(gimple_op(one, i), gimple_op(other, i), depth - 1))
            return false;
    return true;
}

bool are_computed_alike(tree a, tree b) {
    return are_alike(a, b, DEEPEST_VALUE);
}

static bool is_whole_integer(tree reference) {
    tree type = TREE_TYPE(reference);
    HOST_WIDE_INT size = int_size_in_bytes(type);
    return INTEGRAL_TYPE_P(type) && size <= 8 && pow2p_hwi(size) && !TREE_THIS_VOLATILE(reference) &&
           (TYPE_PRECISION(type) == size * BITS_PER_UNIT || TREE_CODE(type) == BOOLEAN_TYPE) &&
           TREE_CODE(reference) != BIT_FIELD_REF && !contains_bitfld_component_ref_p(reference) &&
           !reverse_storage_order_for_component_p(reference) && get_object_alignment(reference) >= size * BITS_PER_UNIT;
}

/* The assignment that gives VALUE to its only user, or null.  */
static gassign *private_definition(tree value) {
    if (TREE_CODE(value) != SSA_NAME)
        return NULL;
    unsigned users = 0;
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, value)
        users += !is_gimple_debug(USE_STMT(use)) && !is_note(USE_STMT(use), NOTE_LOADED);
    return users == 1 ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : NULL;
}

static bool is_order(tree_code operation) {
    return operation == MIN_EXPR || operation == MAX_EXPR;
}

/* A wider type has the same low bits for arithmetic, but not for a comparison, nor once it is made a _Bool.  */
static bool keeps_meaning(tree_code operation, tree type, tree element) {
    if (!INTEGRAL_TYPE_P(type))
        return false;
    if (is_order(operation) || TREE_CODE(element) == BOOLEAN_TYPE)
        return TYPE_PRECISION(type) == TYPE_PRECISION(element) && TYPE_SIGN(type) == TYPE_SIGN(element);
    return TYPE_PRECISION(type) >= TYPE_PRECISION(element);
}

/* Follows VALUE back through conversions and OPERATION alone, to the load of TARGET.  */
static gassign *find_old_value(tree value, tree_code operation, tree target, int depth) {
    gassign *step = private_definition(value);
    if (!step || depth == 0 || !keeps_meaning(operation, TREE_TYPE(value), TREE_TYPE(target)))
        return NULL;
    tree first = gimple_assign_rhs1(step);
    if (gimple_assign_load_p(step))
        return types_compatible_p(TREE_TYPE(first), TREE_TYPE(target)) && are_computed_alike(first, target) ? step
                                                                                                            : NULL;
    tree_code code = gimple_assign_rhs_code(step);
    if (CONVERT_EXPR_CODE_P(code) || (operation == PLUS_EXPR && code == MINUS_EXPR) ||
        (operation == BIT_XOR_EXPR && code == BIT_NOT_EXPR) || (operation == MULT_EXPR && code == NEGATE_EXPR))
        return find_old_value(first, operation, target, depth - 1);
    if (code != operation)
        return NULL;
    gassign *load = find_old_value(first, operation, target, depth - 1);
    return load ? load : find_old_value(gimple_assign_rhs2(step), operation, target, depth - 1);
}

/* Whether the branch before the store decides nothing else.  */
static bool is_all_that_branch_does(gassign *store) {
    basic_block block = gimple_bb(store);
    if (!single_pred_p(block) || !single_succ_p(block) || !find_edge(single_pred(block), single_succ(block)))
        return false;
    for (gphi_iterator at = gsi_start_phis(single_succ(block)); !gsi_end_p(at); gsi_next(&at))
        if (!virtual_operand_p(gimple_phi_result(at.phi())) &&
            !operand_equal_p(PHI_ARG_DEF_FROM_EDGE(at.phi(), single_succ_edge(block)),
                             PHI_ARG_DEF_FROM_EDGE(at.phi(), find_edge(single_pred(block), single_succ(block))), 0))
            return false;
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
        if (gsi_stmt(at) != store && (!is_gimple_assign(gsi_stmt(at)) || gimple_vdef(gsi_stmt(at))))
            return false;
    return true;
}

/* `if (v > x) x = v`.  The store's block only works out again what the test has.  */
static commuting_update read_guarded_update(gassign *store) {
    commuting_update update;
    gcond *guard = is_all_that_branch_does(store)
                       ? safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(single_pred(gimple_bb(store)))))
                       : NULL;
    if (!guard)
        return update;
    tree target = gimple_assign_lhs(store), old = gimple_cond_lhs(guard), given = gimple_cond_rhs(guard);
    tree_code test = gimple_cond_code(guard);
    if (single_pred_edge(gimple_bb(store))->flags & EDGE_FALSE_VALUE)
        test = invert_tree_comparison(test, false);
    if (!are_computed_alike(given, gimple_assign_rhs1(store))) {
        std::swap(old, given);
        test = swap_tree_comparison(test);
    }
    bool raises = test == LT_EXPR || test == LE_EXPR, lowers = test == GT_EXPR || test == GE_EXPR;
    gassign *load = private_definition(old);
    if ((!raises && !lowers) || !load || !gimple_assign_load_p(load) ||
        !types_compatible_p(TREE_TYPE(old), TREE_TYPE(target)) ||
        !are_computed_alike(gimple_assign_rhs1(load), target) || !are_computed_alike(given, gimple_assign_rhs1(store)))
        return update;
    update.operation = raises ? MAX_EXPR : MIN_EXPR;
    update.load = load;
    update.store = store;
    update.guard = guard;
    return update;
}

commuting_update read_commuting_update(gimple *statement) {
    commuting_update update;
    if (!gimple_assign_single_p(statement) || !gimple_store_p(statement) ||
        !is_whole_integer(gimple_assign_lhs(statement)))
        return update;
    gassign *store = as_a<gassign *>(statement);
    tree target = gimple_assign_lhs(store);
    for (tree_code operation : {BIT_IOR_EXPR, BIT_AND_EXPR, BIT_XOR_EXPR, PLUS_EXPR, MULT_EXPR, MIN_EXPR, MAX_EXPR}) {
        update.load = find_old_value(gimple_assign_rhs1(store), operation, target, DEEPEST_VALUE);
        if (!update.load)
            continue;
        update.operation = operation;
        update.store = store;
        return update;
    }
    return read_guarded_update(store);
}

tree type_for_update(const commuting_update &update) {
    tree type = TREE_TYPE(gimple_assign_lhs(update.store));
    return build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)),
                                          !is_order(update.operation) || TYPE_UNSIGNED(type));
}

static tree identity_for(tree_code operation, tree type) {
    if (is_order(operation))
        return wide_int_to_tree(type, operation == MIN_EXPR ? wi::max_value(type) : wi::min_value(type));
    return operation == BIT_AND_EXPR ? build_all_ones_cst(type) : build_int_cst(type, operation == MULT_EXPR);
}

/* With the identity as its old value, an update stores its operand.  */
tree isolate_operand(const commuting_update &update) {
    tree old = gimple_assign_lhs(update.load);
    gimple_stmt_iterator at = gsi_for_stmt(update.load);
    gsi_replace(&at, gimple_build_assign(old, identity_for(update.operation, TREE_TYPE(old))), false);
    if (update.guard) {
        bool is_on_true = single_pred_edge(gimple_bb(update.store))->flags & EDGE_TRUE_VALUE;
        (is_on_true ? gimple_cond_make_true : gimple_cond_make_false)(update.guard);
        update_stmt(update.guard);
    }
    return gimple_assign_rhs1(update.store);
}

static bool is_float_or_double(tree type) {
    return TYPE_MAIN_VARIANT(type) == float_type_node || TYPE_MAIN_VARIANT(type) == double_type_node;
}

/* Looks through a conversion between those two.  */
static gassign *unconverted_definition(tree value) {
    gassign *step = private_definition(value);
    bool converts = step && gimple_assign_cast_p(step) && is_float_or_double(TREE_TYPE(gimple_assign_rhs1(step)));
    return converts ? private_definition(gimple_assign_rhs1(step)) : step;
}

ordered_sum read_ordered_sum(gimple *store) {
    ordered_sum sum;
    tree target = gimple_assign_single_p(store) && gimple_store_p(store) ? gimple_assign_lhs(store) : NULL_TREE;
    if (!target || !is_float_or_double(TREE_TYPE(target)) || TREE_THIS_VOLATILE(target) ||
        reverse_storage_order_for_component_p(target) || get_object_alignment(target) < TYPE_ALIGN(float_type_node))
        return sum;
    gassign *step = unconverted_definition(gimple_assign_rhs1(store));
    tree_code code = step ? gimple_assign_rhs_code(step) : ERROR_MARK;
    if ((code != PLUS_EXPR && code != MINUS_EXPR) ||
        TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(step))) < TYPE_PRECISION(TREE_TYPE(target)))
        return sum;
    sum.subtracts = code == MINUS_EXPR;
    for (unsigned old = 1; old <= (sum.subtracts ? 1 : 2) && !sum.load; old++) {
        gassign *load = unconverted_definition(gimple_op(step, old));
        if (!load || !gimple_assign_load_p(load) || !are_computed_alike(gimple_assign_rhs1(load), target) ||
            !types_compatible_p(TREE_TYPE(gimple_assign_rhs1(load)), TREE_TYPE(target)))
            continue;
        sum.load = load;
        sum.store = as_a<gassign *>(store);
        sum.term = gimple_op(step, 3 - old);
    }
    return sum;
}
