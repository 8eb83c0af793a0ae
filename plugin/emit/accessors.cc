/* An accessor is a function of one short block, from the standard library or with a reference or a pointer for a result. */
#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/throws.h"
#include "emit/accessors.h"
#include "emit/choices.h"
#include "emit/code.h"
#include "emit/normalize.h"
#include "syntax/markers.h"
#include "syntax/stages.h"
#include "effects/region.h"

static const unsigned MOST_STATEMENTS = 32;

/* Its other subscripts make slices. */
static bool locates_in_valarray(tree function) {
    return class_of(function) && !strcmp(class_name(class_of(function)), "valarray") &&
           is_one_of(name_of(function), "size operator[]") && !AGGREGATE_TYPE_P(TREE_TYPE(TREE_TYPE(function)));
}

static bool is_candidate(tree function) {
    struct function *body = DECL_STRUCT_FUNCTION(function);
    if (!body || !body->cfg || is_stage(function) || DECL_UNINLINABLE(function) || stdarg_p(TREE_TYPE(function)) ||
        DECL_BY_REFERENCE(DECL_RESULT(function)) || is_in_libc_table(function) ||
        (!DECL_DECLARED_INLINE_P(function) && !DECL_COMDAT(function) && !is_from_std(function)))
        return false;
    if (is_from_std(function) && locates_in_valarray(function))
        return true;
    if (const std_function *model = find_std_function(function))
        return is_one_of(class_name(class_of(function) ? class_of(function) : void_type_node), "vector basic_string") &&
               !model->uses.is_empty() && model->uses[0] == STD_LOCATES && !id_equal(DECL_NAME(function), "capacity") &&
               template_argument(class_of(function), 0) != boolean_type_node;
    return is_from_std(function) || POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(function)));
}

static bool is_left_out(const gimple *statement) {
    return is_a<const glabel *>(statement) || is_gimple_debug(statement) || gimple_clobber_p(statement) ||
           gimple_code(statement) == GIMPLE_PREDICT || gimple_code(statement) == GIMPLE_NOP ||
           gimple_call_internal_p(statement, IFN_ASAN_MARK);
}

/* Under _GLIBCXX_ASSERTIONS.  A call of such an accessor stays beside its inlined copy, to make the checks. */
static hash_set<tree> asserting_accessors;

static bool fails_assertion(basic_block block) {
    gimple *last = EDGE_COUNT(block->succs) ? NULL : gsi_stmt(gsi_last_bb(block));
    tree callee = last && is_gimple_call(last) ? gimple_call_fndecl(last) : NULL_TREE;
    return callee && is_from_std(callee) && is_one_of(name_of(callee), "__glibcxx_assert_fail __replacement_assert");
}

/* The block that follows, if the assertions hold; or null. */
static basic_block next_block(basic_block block) {
    if (EDGE_COUNT(block->succs) != 2)
        return single_succ_p(block) ? single_succ(block) : NULL;
    for (unsigned i = 0; i < 2; i++)
        if (fails_assertion(EDGE_SUCC(block, i)->dest))
            return EDGE_SUCC(block, 1 - i)->dest;
    return NULL;
}

/* Lists the statements, if they follow one another with no branch and call nothing but the library. */
static bool list_statements(tree function, vec<gimple *> *statements) {
    struct function *body = DECL_STRUCT_FUNCTION(function);
    unsigned blocks = 0;
    for (basic_block block = ENTRY_BLOCK_PTR_FOR_FN(body); block->index != EXIT_BLOCK; block = next_block(block)) {
        if (!next_block(block) || ++blocks > MOST_STATEMENTS)
            return false;
        for (gimple_stmt_iterator at = gsi_start_bb(block); block->index != ENTRY_BLOCK && !gsi_end_p(at);
             gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
            bool asserts = is_a<gcond *>(statement) ||
                           (callee && asserting_accessors.contains(callee) && !gimple_call_lhs(statement));
            if (asserts)
                asserting_accessors.add(function);
            if (asserts || is_left_out(statement))
                continue;
            bool only_checks = callee && is_from_std(callee) && VOID_TYPE_P(TREE_TYPE(TREE_TYPE(callee))) &&
                               id_equal(DECL_NAME(callee), "_M_range_check");
            if ((!is_gimple_assign(statement) && !is_a<greturn *>(statement) && !only_checks &&
                 !gimple_call_builtin_p(statement, BUILT_IN_EXPECT)) ||
                lookup_stmt_eh_lp_fn(body, statement))
                return false;
            statements->safe_push(statement);
        }
    }
    return statements->length() <= MOST_STATEMENTS;
}

namespace {

struct inlining {
    tree callee;
    hash_map<tree, tree> variables;
};

} // namespace

static tree copy_operand(tree *slot, int *walk_subtrees, void *data) {
    inlining *state = static_cast<inlining *>(data);
    if (DECL_P(*slot) && auto_var_in_fn_p(*slot, state->callee)) {
        tree &copy = state->variables.get_or_insert(*slot);
        if (!copy) {
            copy = create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(*slot)));
            TREE_ADDRESSABLE(copy) = TREE_ADDRESSABLE(*slot);
            DECL_NOT_GIMPLE_REG_P(copy) = DECL_NOT_GIMPLE_REG_P(*slot);
        }
        *slot = copy;
    }
    if (!EXPR_P(*slot) && TREE_CODE(*slot) != CONSTRUCTOR) {
        *walk_subtrees = false;
        return NULL_TREE;
    }
    *slot = copy_node(*slot);
    if (EXPR_P(*slot))
        SET_EXPR_LOCATION(*slot, UNKNOWN_LOCATION);
    if (TREE_CODE(*slot) == ADDR_EXPR) {
        walk_tree(&TREE_OPERAND(*slot, 0), copy_operand, data, NULL);
        recompute_tree_invariant_for_addr_expr(*slot);
        *walk_subtrees = false;
    }
    return NULL_TREE;
}

static tree copied(inlining *state, tree operand) {
    walk_tree(&operand, copy_operand, state, NULL);
    return operand;
}

static void insert_before(gcall *call, gimple *statement) {
    gimple_set_location(statement, gimple_location(call));
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_insert_before(&at, statement, GSI_SAME_STMT);
    int pad = lookup_stmt_eh_lp(call);
    if (!pad || !stmt_could_throw_p(cfun, statement))
        return;
    add_stmt_to_eh_lp(statement, pad);
    if (pad > 0) {
        split_block(gimple_bb(statement), statement);
        make_eh_edge(statement);
    }
}

static void assign_before(gcall *call, tree target, tree value) {
    tree type = TREE_TYPE(target);
    if (is_gimple_reg_type(type) && !is_gimple_reg(target) && !is_gimple_val(value)) {
        tree loaded = new_variable(type, NULL);
        insert_before(call, gimple_build_assign(loaded, value));
        value = loaded;
    }
    insert_before(call, gimple_build_assign(target, value));
}

static bool fits(const gcall *call, tree callee) {
    unsigned index = 0;
    for (tree parameter = DECL_ARGUMENTS(callee); parameter; parameter = DECL_CHAIN(parameter), index++)
        if (index == gimple_call_num_args(call) ||
            !useless_type_conversion_p(TREE_TYPE(parameter), TREE_TYPE(gimple_call_arg(call, index))))
            return false;
    tree target = gimple_call_lhs(call);
    return !target || useless_type_conversion_p(TREE_TYPE(target), TREE_TYPE(DECL_RESULT(callee)));
}

static void inline_call(gcall *call, tree callee, const vec<gimple *> &statements) {
    inlining state;
    state.callee = callee;
    if (asserting_accessors.contains(callee)) {
        gcall *check = as_a<gcall *>(gimple_copy(call));
        gimple_call_set_lhs(check, NULL_TREE);
        insert_before(call, check);
    }
    unsigned index = 0;
    for (tree parameter = DECL_ARGUMENTS(callee); parameter; parameter = DECL_CHAIN(parameter))
        assign_before(call, copied(&state, parameter), gimple_call_arg(call, index++));
    for (gimple *original : statements) {
        if (greturn *exit = dyn_cast<greturn *>(original)) {
            if (gimple_call_lhs(call) && gimple_return_retval(exit))
                assign_before(call, gimple_call_lhs(call), copied(&state, gimple_return_retval(exit)));
            continue;
        }
        gimple *statement = gimple_copy(original);
        for (unsigned i = 0; i < gimple_num_ops(statement); i++)
            gimple_set_op(statement, i, copied(&state, gimple_op(statement, i)));
        if (gimple_assign_single_p(statement))
            gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
        insert_before(call, statement);
    }
    basic_block block = gimple_bb(call);
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_remove(&at, true);
    gimple_purge_dead_eh_edges(block);
}

/* Addresses that only went to an accessor */

namespace {

struct forwarding {
    hash_map<tree, unsigned> assignments, reads;
    hash_map<tree, tree> values; /* of the temporaries that the block has given an address or a copy */

    bool is_steady(tree variable) {
        return is_gimple_reg(variable) && assignments.get_or_insert(variable) == (TREE_CODE(variable) != PARM_DECL);
    }
    bool is_temporary(tree variable) {
        return VAR_P(variable) && DECL_ARTIFICIAL(variable) && !DECL_NAME(variable) && is_steady(variable);
    }
    void count();
    void replace_in(gimple *statement);
    void note(gimple *statement);
};

} // namespace

void forwarding::count() {
    assignments.empty();
    reads.empty();
    for (gimple *statement : statements_of(cfun)) {
        auto_vec<mention> names;
        collect_mentions(statement, &names);
        for (const mention &named : names)
            (named.kind == MENTION_READ ? reads : assignments).get_or_insert(named.variable)++;
    }
}

/* The object at that address, as a reference of the given type; or null. */
static tree object_behind(tree address, tree reference) {
    if (TREE_CODE(address) != ADDR_EXPR)
        return build2(MEM_REF, TREE_TYPE(reference), address, TREE_OPERAND(reference, 1));
    tree object = TREE_OPERAND(address, 0);
    if (integer_zerop(TREE_OPERAND(reference, 1)) && useless_type_conversion_p(TREE_TYPE(reference), TREE_TYPE(object)))
        return unshare_expr(object);
    poly_int64 offset;
    tree base = get_addr_base_and_unit_offset(object, &offset);
    if (!base)
        return NULL_TREE;
    offset += int_cst_value(TREE_OPERAND(reference, 1)) +
              (TREE_CODE(base) == MEM_REF ? int_cst_value(TREE_OPERAND(base, 1)) : 0);
    return build2(MEM_REF, TREE_TYPE(reference),
                  TREE_CODE(base) == MEM_REF ? unshare_expr(TREE_OPERAND(base, 0)) : build_fold_addr_expr(base),
                  build_int_cst(TREE_TYPE(TREE_OPERAND(reference, 1)), offset));
}

void forwarding::replace_in(gimple *statement) {
    for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
        tree *whole = gimple_op_ptr(statement, i), *slot = whole;
        if (!*whole)
            continue;
        tree *value = i && DECL_P(*whole) ? values.get(*whole) : NULL;
        if (value &&
            (gimple_assign_single_p(statement) ? is_gimple_reg(gimple_assign_lhs(statement)) || is_gimple_val(*value)
                                               : is_gimple_val(*value)))
            *whole = unshare_expr(*value);
        if (value)
            continue;
        if (TREE_CODE(*slot) == ADDR_EXPR)
            slot = &TREE_OPERAND(*slot, 0);
        while (handled_component_p(*slot))
            slot = &TREE_OPERAND(*slot, 0);
        value = TREE_CODE(*slot) == MEM_REF && !TREE_THIS_VOLATILE(*slot) ? values.get(TREE_OPERAND(*slot, 0)) : NULL;
        tree object = value ? object_behind(*value, *slot) : NULL_TREE;
        if (!object)
            continue;
        *slot = object;
        if (TREE_CODE(*whole) == ADDR_EXPR)
            recompute_tree_invariant_for_addr_expr(*whole);
    }
    if (gimple_assign_single_p(statement))
        gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
}

void forwarding::note(gimple *statement) {
    tree target = gimple_assign_single_p(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
    if (!target || !POINTER_TYPE_P(TREE_TYPE(target)) || !is_temporary(target))
        return;
    tree value = gimple_assign_rhs1(statement), root = value;
    poly_int64 offset;
    if (TREE_CODE(value) == ADDR_EXPR && !is_gimple_min_invariant(value)) {
        root = get_addr_base_and_unit_offset(TREE_OPERAND(value, 0), &offset);
        root = root && TREE_CODE(root) == MEM_REF ? TREE_OPERAND(root, 0) : NULL_TREE;
    }
    if (root && (TREE_CODE(root) == ADDR_EXPR || is_steady(root)))
        values.put(target, value);
}

static void forward_addresses() {
    forwarding state;
    state.count();
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        if (!single_pred_p(block) || single_pred(block) != block->prev_bb)
            state.values.empty();
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            if ((!is_gimple_assign(gsi_stmt(at)) && !is_gimple_call(gsi_stmt(at))) || is_marker(gsi_stmt(at)))
                continue;
            state.replace_in(gsi_stmt(at));
            state.note(gsi_stmt(at));
        }
    }
    state.count();
    for (gimple *statement : statements_of(cfun)) {
        tree target = gimple_assign_single_p(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
        if (!target || !state.is_temporary(target) || state.reads.get(target) || gimple_assign_load_p(statement))
            continue;
        gimple_stmt_iterator at = gsi_for_stmt(statement);
        gsi_remove(&at, true);
    }
}

/* As in vector::size: `if (size < 0) __builtin_unreachable()`.  */
static bool drop_hints() {
    bool has_changed = false;
    for (gimple *statement : statements_of(cfun)) {
        basic_block block = gimple_bb(statement);
        for (unsigned i = 0; is_a<gcond *>(statement) && EDGE_COUNT(block->succs) == 2 && i < 2; i++) {
            if (!gimple_seq_unreachable_p(bb_seq(EDGE_SUCC(block, i)->dest)))
                continue;
            remove_edge(EDGE_SUCC(block, i));
            single_succ_edge(block)->flags = EDGE_FALLTHRU;
            gimple_stmt_iterator at = gsi_for_stmt(statement);
            gsi_remove(&at, true);
            has_changed = true;
        }
    }
    return has_changed;
}

void inline_accessors(tree function) {
    static hash_set<tree> done;
    if (done.add(function))
        return;
    push_cfun(DECL_STRUCT_FUNCTION(function));
    replace_ssa_names();
    bool has_changed = is_from_std(function) && drop_hints();
    for (gimple *statement : statements_of(cfun)) {
        tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
        cgraph_node *node = callee ? cgraph_node::get(callee) : NULL;
        callee = node ? node->ultimate_alias_target()->decl : NULL_TREE;
        if (!callee || callee == function || !gimple_bb(statement) || !is_candidate(callee))
            continue;
        inline_accessors(callee);
        auto_vec<gimple *> statements;
        if (!list_statements(callee, &statements) || !fits(as_a<gcall *>(statement), callee))
            continue;
        inline_call(as_a<gcall *>(statement), callee, statements);
        has_changed = true;
    }
    has_changed |= replace_choices();
    if (has_changed) {
        forward_addresses();
        repair_function();
    }
    pop_cfun();
}
