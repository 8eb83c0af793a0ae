/* Makes the whole loop again from its iteration, so that it can be read as a nest.  */
#include "gcc-compat.h"

#include "emit/ssa.h"
#include "emit/tuning.h"
#include "loop/lower/lower.h"

static basic_block add_block() {
    basic_block block = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
    add_bb_to_loop(block, current_loops->tree_root);
    return block;
}

static void append(basic_block block, gimple *statement) {
    gimple_stmt_iterator at = gsi_last_bb(block);
    gsi_insert_after(&at, statement, GSI_NEW_STMT);
}

static basic_block join_returns() {
    basic_block end = add_block();
    while (EDGE_COUNT(EXIT_BLOCK_PTR_FOR_FN(cfun)->preds)) {
        edge out = EDGE_PRED(EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
        remove_statement(gsi_stmt(gsi_last_bb(out->src)));
        redirect_edge_succ(out, end);
        out->flags = EDGE_FALLTHRU;
    }
    return end;
}

void put_loops_around_iteration(loop_plan *loop) {
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    basic_block start = split_edge(entry), end = join_returns();
    for (unsigned d = loop->kernel.dimensions; d--;) {
        tree level = create_tmp_reg(ssizetype, LEVEL_NAME), count = append_parameter(ssizetype, "count");
        loop->parameters.put(count, loop->formulas.make(SPAR_ARGUMENT, loop->kernel.arguments.length() + d, true));
        if (tree counter = ssa_default_def(cfun, loop->kernel.counters[d])) {
            tree own = make_ssa_name(TREE_TYPE(counter));
            append(start, gimple_build_assign(own, NOP_EXPR, level));
            replace_uses_by(counter, own);
        }
        basic_block before = add_block(), header = add_block(), after = add_block();
        redirect_edge_succ(entry, before);
        append(before, gimple_build_assign(level, ssize_int(0)));
        append(header, gimple_build_cond(LT_EXPR, level, get_or_create_ssa_default_def(cfun, count), NULL, NULL));
        append(end, gimple_build_assign(level, PLUS_EXPR, level, ssize_int(1)));
        make_single_succ_edge(before, header, EDGE_FALLTHRU);
        make_single_succ_edge(end, header, EDGE_FALLTHRU);
        make_edge(header, start, EDGE_TRUE_VALUE)->probability = profile_probability::likely();
        make_edge(header, after, EDGE_FALSE_VALUE)->probability = profile_probability::unlikely();
        start = before;
        end = after;
    }
    append(end, gimple_build_return(NULL_TREE));
    make_single_succ_edge(end, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
    loops_state_set(LOOPS_NEED_FIXUP);
    repair_ssa();
}
