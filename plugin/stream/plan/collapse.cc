/* `collapse(2)` makes one loop of two.  Each of these lines becomes an item, and a flag says where the next one starts:

       for (file = 0; file < n; file++) { total = 0; record = 0;
           for (; record < count; record++) total += weigh(record);
           printf("%d", total); } */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "emit/code.h"
#include "stream/plan/plan.h"

tree new_item_flag(stream_plan *plan, const char *name, basic_block *reader) {
    tree flag = new_variable(integer_type_node, NULL);
    DECL_NAME(flag) = get_identifier(name);
    basic_block before = plan->begin;
    plan->begin = split_block_after_labels(before)->dest;
    emit_assign(before, flag, integer_zero_node);
    emit_assign(split_edge(single_succ_edge(plan->next)), flag, integer_zero_node);
    *reader = split_edge(single_succ_edge(plan->next));
    return flag;
}

static bool may_bypass(stream_plan *plan, basic_block start, basic_block avoided) {
    auto_bitmap visited;
    auto_vec<basic_block> pending;
    for (pending.safe_push(start); !pending.is_empty();)
        for (edge step : successors(pending.pop())) {
            if (step->dest == plan->next)
                return true;
            if (step->dest != avoided && !marker_in(step->dest, plan->mark, MARKER_END) &&
                step->dest != EXIT_BLOCK_PTR_FOR_FN(cfun) && bitmap_set_bit(visited, step->dest->index))
                pending.safe_push(step->dest);
        }
    return false;
}

basic_block earliest_certain(stream_plan *plan, basic_block block) {
    calculate_dominance_info(CDI_DOMINATORS);
    basic_block earliest = block;
    for (basic_block above = block; !marker_in(above, plan->mark, MARKER_BODY); earliest = above) {
        above = get_immediate_dominator(CDI_DOMINATORS, above);
        if (above == plan->begin || above == plan->next || may_bypass(plan, above, block))
            break;
    }
    return earliest;
}

void assign_at_start(basic_block block, tree flag, int value) {
    if (marker_in(block) && single_succ_p(block) && !marker_annotation(marker_in(block), MARKER_STAGE))
        block = split_edge(single_succ_edge(block));
    else
        split_block_after_labels(block);
    emit_assign(block, flag, build_int_cst(integer_type_node, value));
}

/* The scopes around the inner loop end in one item, and their variables are used by others. */
static void drop_clobbers(stream_plan *plan, basic_block block) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at);) {
        tree variable = gimple_clobber_p(gsi_stmt(at)) ? gimple_assign_lhs(gsi_stmt(at)) : NULL_TREE;
        if (variable && !DECL_ARTIFICIAL(variable) && !plan->mark->locals->contains(variable))
            gsi_remove(&at, true);
        else
            gsi_next(&at);
    }
}

void collapse_loops(stream_plan *plan) {
    auto_vec<basic_block> ends;
    for (basic_block block : plan->blocks->blocks) {
        drop_clobbers(plan, block);
        if (marker_in(block, plan->mark, MARKER_INNER))
            ends.safe_push(block);
    }
    if (ends.is_empty() || !plan->next)
        return;
    input_location = plan->mark->location;
    basic_block dispatch;
    tree flag = new_item_flag(plan, "the way to the next item", &dispatch);
    basic_block outer_step = single_succ(dispatch);
    remove_edge(single_succ_edge(dispatch));
    auto_vec<switch_case> cases;
    for (basic_block end : ends) {
        cases.safe_push({.value = int(cases.length() + 1), .target = new_block()});
        emit_assign(cases.last().target, flag, integer_zero_node);
        emit_goto(cases.last().target, single_succ(end));
        gimple_stmt_iterator at = gsi_for_stmt(marker_in(end));
        gsi_remove(&at, true);
        redirect_edge_succ(single_succ_edge(end), plan->next);
    }
    emit_switch(dispatch, flag, cases, outer_step);
    free_dominance_info(CDI_DOMINATORS);
    for (unsigned i = 0; i < ends.length(); i++)
        assign_at_start(earliest_certain(plan, ends[i]), flag, cases[i].value);
    repair_function();
}
