/* A nest's loops, their inductions, and their numbers of trips.  */
#include "gcc-compat.h"

#include "effects/region.h"
#include "emit/tuning.h"
#include "schedule/nest/nest.h"

static bool counts_a_level(class loop *loop) {
    for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at)) {
        tree name = SSA_NAME_IDENTIFIER(gimple_phi_result(at.phi()));
        if (name && !strncmp(IDENTIFIER_POINTER(name), LEVEL_NAME, strlen(LEVEL_NAME)))
            return true;
    }
    return false;
}

static void add_loops(loop_tree *nest, class loop *first, nest_loop *outer) {
    for (class loop *original = first; original; original = original->next) {
        nest_loop *loop = new nest_loop;
        loop->original = original;
        loop->entry = loop_preheader_edge(original);
        loop->back = loop_latch_edge(original);
        loop->outer = outer;
        loop->depth = loop_depth(original);
        loop->counter = make_ssa_name(ssizetype, gimple_build_nop());
        loop->is_marked = (!outer || outer->is_marked) && counts_a_level(original);
        if (loop->is_marked)
            nest->innermost_marked = loop;
        nest->loops.safe_push(loop);
        nest->counters.put(loop->counter, loop);
        add_loops(nest, original->inner, loop);
    }
}

bool find_loops(loop_tree *nest) {
    add_loops(nest, current_loops->tree_root->inner, NULL);
    if (!nest->innermost_marked || nest->loops.length() > MOST_NEST_LOOPS)
        return nest->why_not.note("it has over 32 loops, or never goes round");
    for (const nest_loop *loop : nest->loops)
        if (loop->depth > SPAR_DEEPEST_LOOP || bitmap_bit_p(nest->fatal_blocks, loop->original->header->index))
            return nest->why_not.note("its loops are nested over 7 deep, or one of them never ends");
    return true;
}

/* GCC adds to a narrow or a signed variable in another type.  */
static tree before_conversions(tree name, unsigned precision) {
    while (TREE_CODE(name) == SSA_NAME && gimple_assign_cast_p(SSA_NAME_DEF_STMT(name))) {
        tree inner = gimple_assign_rhs1(SSA_NAME_DEF_STMT(name));
        if (!INTEGRAL_TYPE_P(TREE_TYPE(inner)) || TYPE_PRECISION(TREE_TYPE(inner)) < precision)
            break;
        name = inner;
    }
    return name;
}

static bool find_induction(loop_tree *nest, nest_loop *loop, gphi *join) {
    tree variable = gimple_phi_result(join), type = TREE_TYPE(variable);
    if (SCALAR_FLOAT_TYPE_P(type) || TREE_CODE(type) == BOOLEAN_TYPE)
        return false;
    tree last = PHI_ARG_DEF_FROM_EDGE(join, loop->back);
    tree next = before_conversions(last, TYPE_PRECISION(type));
    gassign *sum = TREE_CODE(next) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(next)) : NULL;
    tree_code code = sum ? gimple_assign_rhs_code(sum) : ERROR_MARK;
    if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR)
        return false;
    tree first = gimple_assign_rhs1(sum), step = gimple_assign_rhs2(sum);
    if (code == PLUS_EXPR && before_conversions(step, TYPE_PRECISION(type)) == variable)
        std::swap(first, step);
    if (before_conversions(first, TYPE_PRECISION(type)) != variable || !is_fixed_in(nest, step, loop))
        return false;
    nest->inductions.put(variable, {.loop = loop,
                                    .start = PHI_ARG_DEF_FROM_EDGE(join, loop->entry),
                                    .step = step,
                                    .falls = code == MINUS_EXPR,
                                    .is_exact = !may_wrap(type) && (next == last || TYPE_PRECISION(type) == 64)});
    return true;
}

static bool has_only_a_test(loop_tree *nest, basic_block header) {
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(header); !gsi_one_before_end_p(at);
         gsi_next_nondebug(&at)) {
        tree result = gimple_get_lhs(gsi_stmt(at));
        if (!result || TREE_CODE(result) != SSA_NAME || !(is_on_demand(nest, result) || is_invariant(nest, result)))
            return false;
    }
    return true;
}

static bool leaves_only_carried_values(nest_loop *loop, edge exit) {
    for (gphi_iterator at = gsi_start_phis(exit->dest); !gsi_end_p(at); gsi_next(&at)) {
        tree value = PHI_ARG_DEF_FROM_EDGE(at.phi(), exit);
        gimple *source = TREE_CODE(value) == SSA_NAME && !virtual_operand_p(value) ? SSA_NAME_DEF_STMT(value) : NULL;
        if (source && gimple_bb(source) == exit->src && !loop->carried.contains(dyn_cast<gphi *>(source)))
            return false;
    }
    return true;
}

static int64_t constant_step(const induction &stepping) {
    int64_t step = TREE_CODE(stepping.step) == INTEGER_CST ? int_cst_value(stepping.step) : 0;
    return absu_hwi(step) >= 1 << 30 ? 0 : stepping.falls ? -step : step;
}

/* `i < n` ends the loop before `i++` wraps, whatever the type.  */
static void note_exact_index(loop_tree *nest, nest_loop *loop, tree index, tree_code stays) {
    induction *stepping = TREE_CODE(index) == SSA_NAME ? nest->inductions.get(index) : NULL;
    if (stepping && stepping->loop == loop && constant_step(*stepping) == (stays == LT_EXPR ? 1 : -1))
        stepping->is_exact |= stays == LT_EXPR || stays == GT_EXPR;
}

static void count_trips(loop_tree *nest, nest_loop *loop, edge exit) {
    gcond *test = as_a<gcond *>(gsi_stmt(gsi_last_bb(exit->src)));
    tree low = gimple_cond_lhs(test), high = gimple_cond_rhs(test), type = TREE_TYPE(low);
    if (SCALAR_FLOAT_TYPE_P(type) || !leaves_only_carried_values(loop, exit))
        return;
    tree_code stays =
        exit->flags & EDGE_TRUE_VALUE ? invert_tree_comparison(gimple_cond_code(test), false) : gimple_cond_code(test);
    note_exact_index(nest, loop, low, stays);
    note_exact_index(nest, loop, high, swap_tree_comparison(stays));
    bool is_wide = TYPE_PRECISION(type) == 64, is_size = is_wide && INTEGRAL_TYPE_P(type) && TYPE_UNSIGNED(type);
    if (stays == EQ_EXPR || (is_wide && loop->has_breaks) || !has_only_a_test(nest, exit->src))
        return;
    polynomial left = polynomial_of(nest, low), right = polynomial_of(nest, high);
    polynomial room = right - left, slope = room.slope(loop->counter);
    if (!slope.is_constant() || slope.equals(0) || absu_hwi(slope.constant_part()) >= 1 << 30)
        return;
    if (stays == GT_EXPR || stays == GE_EXPR || (stays == NE_EXPR && slope.constant_part() > 0))
        room = 0 - room;
    int64_t step = -room.slope(loop->counter).constant_part();
    polynomial distance = room.without(loop->counter) + (stays == LE_EXPR || stays == GE_EXPR);
    bool falls = (left.holds(loop->counter) ? left : right).slope(loop->counter).constant_part() < 0;
    /* `i < n` with a falling size_t ends when that wraps.  */
    if (step <= 0 || distance.is_too_large || !is_fixed_in(nest, distance, loop) ||
        (is_size && falls && (step > 1 || stays == GE_EXPR || stays == LE_EXPR)))
        return;
    loop->exit = exit;
    loop->step = step;
    loop->distance = distance;
    loop->start = (left.holds(loop->counter) ? left : right).without(loop->counter);
    loop->needs_entry_test = is_size;
}

static void count_loop(loop_tree *nest, nest_loop *loop) {
    basic_block header = loop->original->header;
    loop->exit = NULL;
    loop->carried.truncate(0);
    for (gphi_iterator at = gsi_start_phis(header); !gsi_end_p(at); gsi_next(&at))
        if (!virtual_operand_p(gimple_phi_result(at.phi())) && !find_induction(nest, loop, at.phi()))
            loop->carried.safe_push(at.phi());
    edge by_test = NULL;
    auto_vec<edge> exits = get_loop_exit_edges(loop->original);
    for (edge exit : exits) {
        bool is_fatal = bitmap_bit_p(nest->fatal_blocks, exit->dest->index);
        loop->may_die |= is_fatal;
        if (!is_fatal && exit->src == header)
            by_test = exit;
        else
            loop->has_breaks |= !is_fatal;
    }
    if (by_test)
        count_trips(nest, loop, by_test);
}

void count_loops(loop_tree *nest) {
    for (nest_loop *loop : nest->loops)
        count_loop(nest, loop);
}
