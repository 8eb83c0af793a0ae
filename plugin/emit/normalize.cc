#include "gcc-compat.h"

#include "emit/code.h"
#include "emit/normalize.h"
#include "syntax/markers.h"

static tree replace_ssa_name(tree *slot, int *, void *data) {
    if (TREE_CODE(*slot) != SSA_NAME)
        return NULL_TREE;
    tree &variable = (*static_cast<vec<tree> *>(data))[SSA_NAME_VERSION(*slot)];
    if (!variable)
        variable = create_tmp_reg(TREE_TYPE(*slot));
    *slot = variable;
    return NULL_TREE;
}

void replace_ssa_names() {
    auto_vec<tree> variables;
    variables.safe_grow_cleared(num_ssa_names);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            for (unsigned i = 0; i < gimple_num_ops(statement); i++)
                walk_tree(gimple_op_ptr(statement, i), replace_ssa_name, &variables, NULL);
            if (gimple_assign_single_p(statement))
                gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
        }
    }
    for (unsigned i = 1; i < variables.length(); i++)
        if (variables[i])
            release_ssa_name(ssa_name(i));
}

static edge normal_successor(basic_block block) {
    edge out, found = NULL;
    edge_iterator iterator;
    FOR_EACH_EDGE (out, iterator, block->succs) {
        if (out->flags & EDGE_EH)
            continue;
        if (found)
            return NULL;
        found = out;
    }
    return found;
}

static bool is_cleanup_selector(const_tree variable) {
    return variable && VAR_P(variable) && DECL_ARTIFICIAL(variable) && !strncmp(name_of(variable), "finally_tmp", 11);
}

/* Where `test`, which ends `block`, leads after `selection`; null if it tests something else. */
static edge selected_edge(basic_block block, gimple *test, gassign *selection) {
    tree value = gimple_assign_rhs1(selection);
    if (gimple_op(test, 0) != gimple_assign_lhs(selection))
        return NULL;
    if (is_a<gcond *>(test))
        value = fold_build2(gimple_cond_code(test), boolean_type_node, value, gimple_cond_rhs(test));
    return find_taken_edge(block, value);
}

/* GCC may run one copy of a scope's cleanups for all its exits: `selector = n; cleanups; switch (selector)`.
   That joins paths which never meet, so give this one its own copy. */
static void copy_cleanups_after(gassign *selection) {
    basic_block from = gimple_bb(selection), block = from;
    auto_vec<basic_block> cleanups;
    gimple *last;
    do {
        edge next = normal_successor(block);
        if (!next || (lang_GNU_CXX() && !single_succ_p(block)) || next->dest->index == EXIT_BLOCK ||
            cleanups.contains(next->dest))
            return;
        cleanups.safe_push(block = next->dest);
        last = gsi_stmt(gsi_last_bb(block));
    } while (!last || !(is_a<gswitch *>(last) || is_a<gcond *>(last)));
    edge taken = selected_edge(block, last, selection);
    if (!taken)
        return;

    basic_block copy = new_block();
    gimple_stmt_iterator end = gsi_last_bb(copy);
    for (basic_block cleanup : cleanups)
        for (gimple_stmt_iterator at = gsi_after_labels(cleanup); !gsi_end_p(at); gsi_next(&at))
            if (gsi_stmt(at) != last) {
                gsi_insert_after(&end, gimple_copy(gsi_stmt(at)), GSI_NEW_STMT);
                if (lookup_stmt_eh_lp(gsi_stmt(at)) < 0)
                    maybe_duplicate_eh_stmt(gsi_stmt(end), gsi_stmt(at));
            }
    emit_goto(copy, taken->dest);
    redirect_edge_succ(normal_successor(from), copy);
    gimple_stmt_iterator at = gsi_for_stmt(selection);
    gsi_remove(&at, true);
}

static void separate_cleanups() {
    auto_vec<gassign *> selections;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        gassign *last = safe_dyn_cast<gassign *>(gsi_stmt(gsi_last_nondebug_bb(block)));
        if (last && is_cleanup_selector(gimple_assign_lhs(last)) && TREE_CODE(gimple_assign_rhs1(last)) == INTEGER_CST)
            selections.safe_push(last);
    }
    for (gassign *selection : selections)
        copy_cleanups_after(selection);
}

static void isolate_markers() {
    auto_vec<gimple *> markers;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (is_marker(gsi_stmt(at)))
                markers.safe_push(gsi_stmt(at));
    }
    for (gimple *marker : markers) {
        gimple_stmt_iterator before = gsi_for_stmt(marker);
        gsi_prev(&before);
        if (!gsi_end_p(before))
            split_block(gimple_bb(marker), gsi_stmt(before));
        split_block(gimple_bb(marker), marker);
    }
}

void normalize_function() {
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    replace_ssa_names();
    separate_cleanups();
    delete_unreachable_blocks();
    isolate_markers();
    loops_state_set(LOOPS_NEED_FIXUP);
}
