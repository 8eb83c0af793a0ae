/* An inspector need not run an inner loop such as `for (j = 0; j < n; j++) row[j] += x`: one call says it all.  */
#include "gcc-compat.h"

#include "tree-ssa-loop-ivopts.h"

#include "effects/ranges/notes.h"
#include "emit/code.h"
#include "emit/ssa.h"
#include "loop/lower/spares.h"

/* Of spar_inspect_places.  */
enum { ADDRESS = 2, SIZE, STRIDE, COUNT };

static bool is_fixed_in(class loop *loop, tree value) {
    return expr_invariant_in_loop_p(loop, value);
}

/* Whether the call's address has a STEP, which is then zero if the call is already for several places.  */
static bool is_regular(class loop *loop, gcall *call, affine_iv *place) {
    basic_block block = gimple_bb(call);
    tree address = gimple_call_arg(call, ADDRESS);
    if (!dominated_by_p(CDI_DOMINATORS, single_exit(loop)->src, block) ||
        !dominated_by_p(CDI_DOMINATORS, loop->latch, block))
        return false;
    for (int operand : {SIZE, STRIDE, COUNT})
        if (!is_fixed_in(loop, gimple_call_arg(call, operand)))
            return false;
    if (!simple_iv(loop, loop, address, place, true))
        return false;
    return integer_zerop(place->step) || integer_onep(gimple_call_arg(call, COUNT));
}

static bool hoist_from(class loop *loop) {
    auto_vec<gcall *> calls;
    basic_block *blocks = get_loop_body(loop);
    bool holds_iterations = false;
    for (unsigned i = 0; i < loop->num_nodes; i++)
        for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at)) {
            holds_iterations |= is_note(gsi_stmt(at), NOTE_ITERATION);
            if (is_gimple_call(gsi_stmt(at)) && blocks[i]->loop_father == loop &&
                gimple_call_fndecl(gsi_stmt(at)) == runtime_function(RUNTIME_INSPECT_PLACES))
                calls.safe_push(as_a<gcall *>(gsi_stmt(at)));
        }
    free(blocks);
    tree_niter_desc trips;
    if (holds_iterations || calls.is_empty() || !single_exit(loop) ||
        !number_of_iterations_exit(loop, single_exit(loop), &trips, false))
        return false;
    tree latches = fold_build2(MULT_EXPR, size_type_node, fold_convert(size_type_node, trips.niter),
                               build1(NOP_EXPR, size_type_node, invert_truthvalue(trips.may_be_zero)));
    bool any = false;
    for (gcall *call : calls) {
        affine_iv place;
        if (!is_regular(loop, call, &place))
            continue;
        gimple *end = gimple_build_nop();
        gsi_insert_on_edge_immediate(loop_preheader_edge(loop), end);
        auto set = [&](int operand, tree value) {
            tree type = TREE_TYPE(gimple_call_arg(call, operand));
            gimple_call_set_arg(call, operand,
                                value_before(end, fold_convert(type, rewrite_to_non_trapping_overflow(value))));
        };
        set(ADDRESS, place.base);
        if (!integer_zerop(place.step)) {
            set(STRIDE, place.step);
            set(COUNT, fold_build2(PLUS_EXPR, size_type_node, latches, build_one_cst(size_type_node)));
            any = true;
        }
        gimple_stmt_iterator from = gsi_for_stmt(call), to = gsi_for_stmt(end);
        gsi_move_before(&from, &to);
        update_stmt(call);
        remove_statement(end);
    }
    return any;
}

static bool hoist_within(class loop *loop) {
    bool any = false;
    for (class loop *inner = loop->inner; inner; inner = inner->next)
        any |= hoist_within(inner);
    return (loop_outer(loop) && hoist_from(loop)) || any;
}

bool hoist_sweeps() {
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    calculate_dominance_info(CDI_DOMINATORS);
    bool any = hoist_within(current_loops->tree_root);
    scev_finalize();
    loop_optimizer_finalize();
    return any;
}
