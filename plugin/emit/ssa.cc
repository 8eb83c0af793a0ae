#include "gcc-compat.h"

#include "emit/ssa.h"

void insert_before(gimple *statement, gimple *added) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gimple_set_location(added, gimple_location(statement));
    gsi_insert_before(&at, added, GSI_SAME_STMT);
}

void insert_after(gimple *statement, gimple *added) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gimple_set_location(added, gimple_location(statement));
    gsi_insert_after(&at, added, GSI_SAME_STMT);
}

tree value_before(gimple *statement, tree expression) {
    gcc_assert(gimple_in_ssa_p(cfun));
    gimple_seq steps = NULL;
    tree value = force_gimple_operand(unshare_expr(expression), &steps, true, NULL_TREE);
    for (gimple_stmt_iterator at = gsi_start(steps); !gsi_end_p(at); gsi_next(&at)) {
        gimple_set_location(gsi_stmt(at), gimple_location(statement));
        gimple_set_no_warning(gsi_stmt(at), true);
    }
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_insert_seq_before(&at, steps, GSI_SAME_STMT);
    return value;
}

void remove_statement(gimple *statement) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    unlink_stmt_vdef(statement);
    gsi_remove(&at, true);
    if (tree definition = gimple_vdef(statement))
        if (TREE_CODE(definition) == SSA_NAME)
            release_ssa_name(definition);
}

basic_block insert_if(gimple *statement, tree_code code, tree a, tree b) {
    free_dominance_info(CDI_DOMINATORS);
    gcond *test = gimple_build_cond(code, a, b, NULL_TREE, NULL_TREE);
    insert_before(statement, test);
    edge skipped = split_block(gimple_bb(test), test);
    basic_block taken = create_empty_bb(skipped->src);
    add_bb_to_loop(taken, skipped->src->loop_father);
    skipped->flags = EDGE_FALSE_VALUE;
    skipped->probability = profile_probability::uninitialized();
    make_edge(skipped->src, taken, EDGE_TRUE_VALUE);
    make_single_succ_edge(taken, skipped->dest, EDGE_FALLTHRU);
    return taken;
}

void append_statement(basic_block block, gimple *added, const gimple *like) {
    gimple_stmt_iterator end = gsi_last_bb(block);
    gimple_set_location(added, gimple_location(like));
    gsi_insert_after(&end, added, GSI_NEW_STMT);
}

void repair_ssa() {
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
}
