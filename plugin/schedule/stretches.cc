/* Puts a loop inside one that goes from stretch to stretch:

       top:    work out how long the interior lasts; if it is short, take `probe` iterations with the tests
               bring the bound forward by what is left for later, and run one copy of the loop
       after:  if something is left, go to top

   `probe` doubles at each miss, so a loop that has no interior is surveyed only a few times.  */
#include "gcc-compat.h"

#include "emit/tuning.h"
#include "schedule/borders.h"
#include "schedule/interior.h"

namespace {

const int SHORTEST_INTERIOR = 16, SHORTEST_RUN = 2 * SHORTEST_INTERIOR, MOST_LOOPS = 32;

/* The loop goes round again while `counter relation bound`.  */
struct counted_exit {
    edge way_out;
    gcond *test;
    bool tests_last;
    tree counter;
    tree_code relation;
    int step;
    tree bound, laps; /* from the tracker's code; the second counts how often the loop goes round */
};

bool may_be_repeated(basic_block header) {
    for (gimple_stmt_iterator place = gsi_start_bb(header); !gsi_end_p(place); gsi_next(&place))
        if (gimple_vdef(gsi_stmt(place)) || has_effects(gsi_stmt(place)))
            return false;
    return true;
}

bool is_simple(class loop *loop) {
    bool is_plain = true;
    basic_block *blocks = get_loop_body(loop);
    for (unsigned i = 0; i < loop->num_nodes; i++) {
        is_plain &= !(blocks[i]->flags & BB_IRREDUCIBLE_LOOP) && !bb_has_abnormal_pred(blocks[i]);
        for (gimple_stmt_iterator place = gsi_start_bb(blocks[i]); !gsi_end_p(place); gsi_next(&place))
            is_plain &= !has_effects(gsi_stmt(place));
    }
    free(blocks);
    return is_plain && can_duplicate_loop_p(loop) && tree_num_loop_insns(loop, &eni_size_weights) <= MOST_INSTRUCTIONS;
}

bool find_exit(class loop *loop, counted_exit *exit) {
    edge way_out = exit->way_out = single_exit(loop);
    if (!way_out || way_out->dest->loop_father != loop_outer(loop))
        return false;
    exit->test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(way_out->src)));
    exit->tests_last =
        single_pred_p(loop->latch) && single_pred(loop->latch) == way_out->src && empty_block_p(loop->latch);
    return exit->test && (exit->tests_last || (way_out->src == loop->header && may_be_repeated(loop->header)));
}

/* The count holds to the loop's end, so it must not rest on a conversion that may wrap.  */
bool count_laps(progress_tracker *tracker, counted_exit *exit) {
    tree bound = gimple_cond_rhs(exit->test);
    exit->counter = gimple_cond_lhs(exit->test);
    exit->relation = gimple_cond_code(exit->test);
    if (!tracker->of(exit->counter).step) {
        std::swap(exit->counter, bound);
        exit->relation = swap_tree_comparison(exit->relation);
    }
    progress counter = tracker->of(exit->counter), end = tracker->of(bound);
    if (!counter.first || !counter.step || !end.first || end.step || !integer_all_onesp(tracker->further))
        return false;
    if (exit->way_out->flags & EDGE_TRUE_VALUE)
        exit->relation = invert_tree_comparison(exit->relation, false);
    bool may_meet = exit->relation == (counter.step > 0 ? LE_EXPR : GE_EXPR);
    if (!may_meet && exit->relation != NE_EXPR && exit->relation != (counter.step > 0 ? LT_EXPR : GT_EXPR))
        return false;
    exit->step = counter.step;
    exit->bound = end.first;
    tracker->require(counter, exit->relation, end.first);
    tree passes = tracker->compute(PLUS_EXPR, tracker->further, integer_one_node);
    tree enters = gimple_convert(&tracker->code, uint64_type_node, tracker->holds);
    exit->laps = tracker->compute(MULT_EXPR, passes, enters);
    return true;
}

bool has_interior(class loop *loop, counted_exit *exit) {
    if (loop->simduid || !optimize_loop_for_speed_p(loop) || !find_exit(loop, exit) || !is_simple(loop))
        return false;
    progress_tracker counting(loop), surveying(loop);
    return count_laps(&counting, exit) &&
           (TREE_CODE(exit->laps) != INTEGER_CST || compare_tree_int(exit->laps, SHORTEST_RUN) >= 0) &&
           border_tests(loop, &surveying).are_worth_removing;
}

void append(basic_block block, gimple_seq *code) {
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_seq_after(&end, *code, GSI_NEW_STMT);
    *code = NULL;
}

/* The loop runs if the condition holds, and a copy of it otherwise.  */
bool add_alternative(class loop *loop, tree condition) {
    const profile_probability half = profile_probability::even();
    initialize_original_copy_tables();
    class loop *copy = loop_version(loop, build2(NE_EXPR, boolean_type_node, condition, boolean_false_node), NULL, half,
                                    half, half, half, true);
    free_original_copy_tables();
    update_ssa(TODO_update_ssa);
    return copy;
}

tree is_at_least(gimple_seq *code, tree laps, int least) {
    return gimple_build(code, GE_EXPR, boolean_type_node, laps, build_int_cst(uint64_type_node, least));
}

/* A short run would not repay the survey.  */
bool set_short_runs_aside(class loop *loop, counted_exit exit) {
    progress_tracker counting(loop);
    count_laps(&counting, &exit);
    tree condition = is_at_least(&counting.code, exit.laps, SHORTEST_RUN);
    append(split_edge(loop_preheader_edge(loop)), &counting.code);
    return integer_onep(condition) || add_alternative(loop, condition);
}

void repeat_while_some(tree later, basic_block after, basic_block latch) {
    gimple_seq test = NULL;
    gimple_seq_add_stmt(&test, gimple_build_cond(EQ_EXPR, later, build_zero_cst(TREE_TYPE(later)), NULL, NULL));
    append(after, &test);
    edge done = single_succ_edge(after), more = make_edge(after, latch, EDGE_FALSE_VALUE);
    done->flags = EDGE_TRUE_VALUE;
    done->probability = more->probability = profile_probability::even();
    set_immediate_dominator(CDI_DOMINATORS, latch, after);
    class loop *stretches = alloc_loop();
    stretches->header = single_succ(latch);
    stretches->latch = latch;
    add_loop(stretches, latch->loop_father);
}

/* Each stretch starts with the values with which the last one ended.  */
void carry_values(class loop *loop, const counted_exit &exit, edge entry, edge again) {
    for (gphi_iterator phis = gsi_start_phis(loop->header); !gsi_end_p(phis); gsi_next(&phis)) {
        gphi *inner = phis.phi(), *outer = create_phi_node(copy_ssa_name(gimple_phi_result(inner)), entry->dest);
        use_operand_p start = PHI_ARG_DEF_PTR_FROM_EDGE(inner, loop_preheader_edge(loop));
        tree last = exit.tests_last ? PHI_ARG_DEF_FROM_EDGE(inner, loop_latch_edge(loop)) : gimple_phi_result(inner);
        add_phi_arg(outer, USE_FROM_PTR(start), entry, UNKNOWN_LOCATION);
        add_phi_arg(outer, last, again, UNKNOWN_LOCATION);
        SET_USE(start, gimple_phi_result(outer));
    }
}

/* At least one lap stays, so the bound cannot wrap.  */
void bring_bound_forward(const counted_exit &exit, tree laps, progress_tracker *tracker) {
    bool leaves_if_true = exit.way_out->flags & EDGE_TRUE_VALUE;
    gimple_cond_set_condition(exit.test, leaves_if_true ? invert_tree_comparison(exit.relation, false) : exit.relation,
                              exit.counter, tracker->compute(exit.step > 0 ? MINUS_EXPR : PLUS_EXPR, exit.bound, laps));
    update_stmt(exit.test);
}

tree either(gimple_seq *code, tree condition, tree if_true, tree if_false) {
    return gimple_build(code, COND_EXPR, uint64_type_node, condition, if_true, if_false);
}

void run_in_stretches(class loop *loop, counted_exit exit) {
    const tree count = uint64_type_node, one = build_one_cst(count);
    basic_block top = split_edge(loop_preheader_edge(loop)), after = split_edge(exit.way_out);
    basic_block latch = create_empty_bb(after);
    add_bb_to_loop(latch, loop_outer(loop));
    latch->count = after->count.apply_scale(1, 2);
    edge entry = single_pred_edge(top), again = make_single_succ_edge(latch, top, EDGE_FALLTHRU);
    carry_values(loop, exit, entry, again);
    tree probe = make_ssa_name(count), next_probe = make_ssa_name(count);
    gphi *probes = create_phi_node(probe, top);
    add_phi_arg(probes, one, entry, UNKNOWN_LOCATION);
    add_phi_arg(probes, next_probe, again, UNKNOWN_LOCATION);

    progress_tracker counting(loop), tracker(loop);
    count_laps(&counting, &exit);
    append(top, &counting.code);
    border_tests tests(loop, &tracker);
    gimple_seq *code = &tracker.code;
    tree is_long = is_at_least(code, tracker.further, SHORTEST_INTERIOR);
    tree is_inside = gimple_build(code, BIT_AND_EXPR, boolean_type_node, tracker.holds, is_long);
    tree laps = gimple_build(code, MIN_EXPR, count, exit.laps, either(code, is_inside, tracker.further, probe));
    tree later = tracker.compute(MINUS_EXPR, exit.laps, laps);
    tree doubled = tracker.compute(PLUS_EXPR, tracker.compute(PLUS_EXPR, probe, probe), one);
    gimple_seq_add_stmt(code, gimple_build_assign(next_probe, either(code, is_inside, one, doubled)));
    bring_bound_forward(exit, later, &tracker);
    append(top, code);
    repeat_while_some(later, after, latch);
    if (add_alternative(loop, is_inside))
        tests.remove();
}

/* A border such as `image->width` is loaded in every iteration until then.  */
void hoist_borders(function *code) {
    for (class loop *loop : *get_loops(code)) {
        if (!loop || !loop_outer(loop) || loop->inner || !may_test_border(loop))
            continue;
        loop_invariant_motion_in_fun(code, false);
        return;
    }
}

class interior_pass : public gimple_opt_pass {
  public:
    interior_pass()
        : gimple_opt_pass({GIMPLE_PASS, "spar_interior", OPTGROUP_LOOP, TV_PLUGIN_RUN, PROP_ssa, 0, 0, 0, 0}, g) {}

    bool gate(function *code) final override {
        return is_tuned(code->decl) && flag_split_loops;
    }

    unsigned execute(function *code) final override {
        loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
        calculate_dominance_info(CDI_DOMINATORS);
        hoist_borders(code);
        int changed = 0;
        for (unsigned i = 1, loops = number_of_loops(code); i < loops && changed < MOST_LOOPS; i++) {
            class loop *loop = get_loop(code, i);
            counted_exit exit;
            if (!loop || loop->inner || !has_interior(loop, &exit))
                continue;
            if (dump_enabled_p())
                dump_printf_loc(MSG_OPTIMIZED_LOCATIONS, exit.test, "loop split at its borders\n");
            free_numbers_of_iterations_estimates(loop);
            if (set_short_runs_aside(loop, exit)) {
                run_in_stretches(loop, exit);
                changed++;
            }
        }
        loop_optimizer_finalize();
        return TODO_cleanup_cfg;
    }
};

} // namespace

opt_pass *make_interior_pass() {
    return new interior_pass;
}
