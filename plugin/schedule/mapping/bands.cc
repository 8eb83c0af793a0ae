/* Finds the loops whose trips may run at once.  Such a loop must hold all of the band's effects, since what lies around it
   is run again for each trip.  */
#include "gcc-compat.h"

#include "schedule/mapping/mapping.h"

/* A loop with fewer is not worth sharing out.  */
static const int64_t FEWEST_TRIPS = 8;

namespace {

struct band_finder {
    mapping *plan;
    loop_tree *nest;
    const band &known;
    const nest_loop *around;
    auto_vec<question> questions = {};
    nest_loop *found = NULL;

    bool is_total(const memory_use *access) const {
        return access && plan->totals.contains(access->base);
    }
    bool is_passed_on(tree value, const nest_loop *loop, hash_set<tree> *seen) const;
    bool only_gives_values(const node *step, const nest_loop *loop) const;
    bool has_early_count(const nest_loop *loop) const;
    bool may_spread(const node *loop, const node *outermost);
    bool spread_in(const sequence &nodes, const node *outermost, sequence *result);
};

/* Whether VALUE is a reduction's, and changes only inside LOOP.  */
bool band_finder::is_passed_on(tree value, const nest_loop *loop, hash_set<tree> *seen) const {
    if (TREE_CODE(value) != SSA_NAME)
        return false;
    gphi *join = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value));
    if (!join)
        return is_total(nest->load_of(SSA_NAME_DEF_STMT(value)));
    if (seen->add(value))
        return true;
    if (loop->carried.contains(join))
        return is_passed_on(PHI_ARG_DEF_FROM_EDGE(join, loop->entry), loop, seen);
    for (unsigned i = 0; i < gimple_phi_num_args(join); i++)
        if (!is_passed_on(gimple_phi_arg_def(join, i), loop, seen))
            return false;
    return true;
}

bool band_finder::only_gives_values(const node *step, const nest_loop *loop) const {
    bool is_idle = true;
    for_each_node(one_node(step), [&](const node *each) {
        const memory_use *store = each->kind == NODE_STATEMENT ? nest->store_of(each->statement) : NULL;
        hash_set<tree> seen;
        is_idle &= each->kind != NODE_LOOP && !is_unknown_call(nest, each) &&
                   (!store || nest->is_fatal(each->statement) ||
                    (is_total(store) && is_passed_on(gimple_assign_rhs1(each->statement), loop, &seen)));
    });
    return is_idle;
}

/* The count is worked out before the tests that lead to the loop, so it must need no load.  */
bool is_safe_early(tree name, const nest_loop *around) {
    gimple *source = TREE_CODE(name) == SSA_NAME ? SSA_NAME_DEF_STMT(name) : NULL;
    if (!source || !gimple_bb(source) || (around && !flow_bb_inside_loop_p(around->original, gimple_bb(source))))
        return true;
    bool is_safe = is_gimple_assign(source) && !gimple_vuse(source);
    ssa_op_iter iterator;
    tree operand;
    if (is_safe)
        FOR_EACH_SSA_TREE_OPERAND (operand, source, iterator, SSA_OP_USE)
            is_safe = is_safe && is_safe_early(operand, around);
    return is_safe;
}

bool band_finder::has_early_count(const nest_loop *loop) const {
    for (const polynomial &value : {loop->distance, loop->needs_entry_test ? loop->start : polynomial()}) {
        if (around ? !is_fixed_in(nest, value, around) : !is_affine(nest, value))
            return false;
        auto is_late = [&](tree atom) {
            nest_loop *counted = nest->loop_counted_by(atom);
            return counted ? !around && !known.loops.contains(counted) : !is_safe_early(atom, around);
        };
        if (value.has_atom(is_late))
            return false;
    }
    return true;
}

/* OUTERMOST is the loop itself, or the first of those around it that would come to lie inside.  */
bool band_finder::may_spread(const node *step, const node *outermost) {
    const nest_loop *loop = step->loop;
    if (loop->is_marked)
        return true;
    if (!loop->is_counted() || loop->has_breaks || !has_early_count(loop) || has_unknown_call(nest, outermost->body) ||
        (loop->distance.is_constant() && loop->distance.constant_part() < FEWEST_TRIPS * loop->step))
        return false;
    hash_set<tree> seen;
    for (gphi *carried : loop->carried)
        if (around || !is_passed_on(gimple_phi_result(carried), loop, &seen))
            return false;
    auto_vec<question> asked;
    if (!ask_if_independent(nest, loop, outermost->loop->outer, outermost->body, vNULL, &asked, NULL))
        return false;
    questions.safe_splice(asked);
    return true;
}

bool holds_loop(const node *step) {
    bool holds = false;
    for_each_node(one_node(step), [&](const node *each) { holds |= each->kind == NODE_LOOP; });
    return holds;
}

/* Copies NODES into RESULT, with the loop that it finds replaced by one trip.  */
bool band_finder::spread_in(const sequence &nodes, const node *outermost, sequence *result) {
    for (node *step : nodes) {
        if (found || !holds_loop(step)) {
            result->safe_push(step);
        } else if (step->kind == NODE_LOOP && may_spread(step, outermost ? outermost : step)) {
            found = step->loop;
            if (!found->carried.is_empty()) {
                result->safe_push(nest->new_node(NODE_COPIES));
                result->last()->path = found->entry;
            }
            result->safe_splice(step->body);
        } else {
            if (step->kind == NODE_LOOP && (!step->loop->is_regular() || !step->loop->carried.is_empty()))
                return false;
            node *copy = nest->copy_of(step);
            result->safe_push(copy);
            if (!spread_in(step->body, outermost || step->kind != NODE_LOOP ? outermost : step, &copy->body))
                return false;
        }
    }
    bool has_passed = false;
    for (node *step : nodes) {
        bool is_on_the_way = !has_passed && holds_loop(step);
        if (!found || (!is_on_the_way && !only_gives_values(step, found)))
            return false;
        has_passed |= is_on_the_way;
    }
    return found;
}

} // namespace

bool deepen(mapping *plan, band *loops, const nest_loop *around) {
    band_finder finder = {.plan = plan, .nest = plan->nest, .known = *loops, .around = around};
    auto_vec<node *> body;
    if (loops->loops.length() == SPAR_LOOP_DIMENSIONS || !finder.spread_in(loops->body, NULL, &body))
        return false;
    plan->questions.safe_splice(finder.questions);
    loops->loops.safe_push(finder.found);
    loops->body.truncate(0);
    loops->body.safe_splice(body);
    return true;
}

bool walks_along(const memory_use *access, const nest_loop *loop) {
    const int64_t longest_step = 32;
    polynomial step = access->address.slope(loop->counter);
    return step.is_constant() && IN_RANGE(absu_hwi(step.constant_part()), 1, longest_step);
}

/* Neighbouring work-items should touch neighbouring memory, above all in the loops that each of them runs.  */
void put_fastest_last(loop_tree *nest, band *loops) {
    unsigned best = 0, best_score = 0;
    for (unsigned i = 0; i < loops->loops.length(); i++) {
        unsigned score = 0;
        for_each_place(nest, loops->body, [&](const memory_use *access) {
            if (!access->local && walks_along(access, loops->loops[i]))
                score += (loops->loops.contains(access->loop) ? 1 : 4) * (access->writes ? 2 : 1);
        });
        if (score >= best_score) {
            best = i;
            best_score = score;
        }
    }
    nest_loop *fastest = loops->loops[best];
    loops->loops.ordered_remove(best);
    loops->loops.safe_push(fastest);
}
