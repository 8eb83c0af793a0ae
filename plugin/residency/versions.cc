/* A call in a loop, even one that is never made, keeps GCC from vectorising it or keeping values in registers.  */
#include "gcc-compat.h"

#include "emit/ssa.h"
#include "residency/guards.h"

static bool is_worth_copying(class loop *loop) {
    const unsigned most_blocks = 32;
    if (!optimize || optimize_size || loop->inner || loop->num_nodes > most_blocks || !can_duplicate_loop_p(loop))
        return false;
    for (edge exit : get_loop_exit_edges(loop))
        if (exit->flags & EDGE_COMPLEX)
            return false;
    return true;
}

void add_unguarded_version(class loop *loop, vec<gcond *> *tests) {
    calculate_dominance_info(CDI_DOMINATORS);
    if (!is_worth_copying(loop))
        return;
    initialize_original_copy_tables();
    profile_probability even = profile_probability::even(), always = profile_probability::always();
    basic_block choice;
    class loop *copy = loop_version(loop, boolean_true_node, &choice, even, even, always, always, true);
    free_original_copy_tables();
    if (!copy)
        return;
    update_ssa(TODO_update_ssa);
    free_dominance_info(CDI_DOMINATORS);
    gcond *first_test = as_a<gcond *>(gsi_stmt(gsi_last_bb(choice)));
    tests->safe_push(first_test);

    /* The guarded loop's latch may go on in the copy.  */
    basic_block entry = split_edge(loop_preheader_edge(copy));
    edge latch = loop_latch_edge(loop);
    basic_block test = split_edge(latch);
    edge again = single_succ_edge(test), leaving = make_edge(test, entry, EDGE_FALSE_VALUE);
    gphi_iterator from = gsi_start_phis(loop->header), to = gsi_start_phis(copy->header);
    for (; !gsi_end_p(from); gsi_next(&from), gsi_next(&to)) {
        use_operand_p start = PHI_ARG_DEF_PTR_FROM_EDGE(to.phi(), single_succ_edge(entry));
        gphi *joined = create_phi_node(copy_ssa_name(gimple_phi_result(to.phi())), entry);
        add_phi_arg(joined, USE_FROM_PTR(start), EDGE_PRED(entry, 0), UNKNOWN_LOCATION);
        add_phi_arg(joined, PHI_ARG_DEF_FROM_EDGE(from.phi(), again), leaving, UNKNOWN_LOCATION);
        SET_USE(start, gimple_phi_result(joined));
    }
    again->flags = EDGE_TRUE_VALUE;
    again->probability = leaving->probability = even;
    append_statement(test, *tests->safe_push(as_a<gcond *>(gimple_copy(first_test))), first_test);
    split_edge(again);
}
