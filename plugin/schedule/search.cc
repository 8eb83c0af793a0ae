/* Picks for each loop the cheapest of: lanes; a tile; the same for one of its inner loops, once it is split off; or to
   leave the loop, and do what is best inside.  */
#include "gcc-compat.h"

#include "schedule/schedule.h"

namespace {

struct choice {
    auto_vec<node *> nodes;
    auto_vec<question> questions;
    double cost = 0, cost_as_written = 0;
    bool is_distributed = false;

    void append(const choice &more) {
        nodes.safe_splice(more.nodes);
        add_needs(more, 1);
    }
    void add_needs(const choice &more, double times) {
        questions.safe_splice(more.questions);
        cost += times * more.cost;
        cost_as_written += times * more.cost_as_written;
        is_distributed |= more.is_distributed;
    }
    void take_if_cheaper(const choice &other) {
        if (other.nodes.is_empty() || other.cost >= cost)
            return;
        nodes.truncate(0);
        nodes.safe_splice(other.nodes);
        questions.truncate(0);
        questions.safe_splice(other.questions);
        cost = other.cost;
        is_distributed = other.is_distributed;
    }
};

} // namespace

static void choose(schedule *plan, node *step, bool may_distribute, choice *result);

static void use_region(schedule *plan, const node *loop, lane_region *lanes, choice *result) {
    if (!lanes)
        return;
    result->nodes.safe_push(plan->nest->new_node(NODE_LOOP));
    result->nodes[0]->loop = loop->loop;
    result->nodes[0]->region = lanes;
    result->questions.safe_splice(lanes->questions);
    result->cost = lanes->cost;
}

node *split_off(loop_tree *nest, const node *loop, unsigned first, unsigned end, question_list *questions) {
    node *part = nest->new_node(NODE_LOOP);
    part->loop = loop->loop;
    hash_set<tree> seen;
    auto_vec<tree> needed;
    for (unsigned i = first; i < end; i++)
        part->body.safe_push(loop->body[i]);
    for_each_node(part->body, [&](node *step) { names_used_by(nest, step, &seen, &needed); });
    for (unsigned i = first; i--;) {
        node *earlier = loop->body[i];
        auto_vec<tree> defined;
        names_defined_by(nest, earlier, &defined);
        for_each_node(earlier->body, [&](node *step) { names_defined_by(nest, step, &defined); });
        bool is_needed = false;
        for (tree name : defined)
            is_needed |= needed.contains(name);
        const memory_use *load = nest->load_of(earlier->statement);
        if (!is_needed)
            continue;
        if (earlier->kind != NODE_STATEMENT ||
            (load && !ask_if_read_only(nest, load, loop->body, loop->loop, questions)))
            return NULL;
        part->body.safe_insert(0, earlier);
        names_used_by(nest, earlier, &seen, &needed);
    }
    return part;
}

bool has_effect(loop_tree *nest, const sequence &nodes) {
    bool writes = has_unknown_call(nest, nodes);
    for_each_place(nest, nodes, [&](const memory_use *access) { writes |= access->writes; });
    return writes;
}

static bool can_distribute(loop_tree *nest, const node *loop, question_list *questions) {
    bool can = loop->loop->is_regular() && loop->loop->carried.is_empty() && !nest->has_unknown_calls;
    for_each_place(nest, loop->body, [&](const memory_use *access) { can &= !access->local && !access->is_in_copy; });
    return can && ask_if_independent(nest, loop->loop, loop->loop->outer, loop->body, vNULL, questions, NULL);
}

static void distribute(schedule *plan, const node *loop, unsigned index, choice *result) {
    loop_tree *nest = plan->nest;
    node *middle = split_off(nest, loop, index, index + 1, &result->questions);
    lane_region *tile = middle ? plan_tile(plan, middle) : NULL;
    node *before = tile ? split_off(nest, loop, 0, index, &result->questions) : NULL;
    node *after = tile ? split_off(nest, loop, index + 1, loop->body.length(), &result->questions) : NULL;
    if (!before || !after || !can_distribute(nest, loop, &result->questions))
        return;
    for (node *part : {before, middle, after}) {
        choice found;
        if (part == middle)
            use_region(plan, loop, tile, &found);
        else if (has_effect(nest, part->body))
            choose(plan, part, part == after, &found);
        result->append(found);
    }
    result->is_distributed = true;
}

static void choose_inside(schedule *plan, node *step, choice *result) {
    node *copy = plan->nest->copy_of(step);
    double times = step->loop ? trips_of(step->loop) : 1;
    result->cost = result->cost_as_written = scalar_cost(plan->nest, step);
    for (node *inner : step->body) {
        choice found;
        choose(plan, inner, true, &found);
        copy->body.safe_splice(found.nodes);
        double own = scalar_cost(plan->nest, inner);
        found.cost -= own;
        found.cost_as_written -= own;
        result->add_needs(found, times);
    }
    result->nodes.safe_push(copy);
}

static void choose(schedule *plan, node *step, bool may_distribute, choice *result) {
    if (step->body.is_empty()) {
        result->nodes.safe_push(step);
        result->cost = result->cost_as_written = scalar_cost(plan->nest, step);
        return;
    }
    choose_inside(plan, step, result);
    if (step->kind != NODE_LOOP)
        return;
    lane_region *lanes = plan_lanes(plan, step);
    if (lanes && lanes->is_plain)
        result->cost_as_written = MIN(result->cost_as_written, lanes->cost);
    for (lane_region *candidate : {lanes, plan_tile(plan, step)}) {
        choice whole;
        use_region(plan, step, candidate, &whole);
        result->take_if_cheaper(whole);
    }
    for (unsigned i = 0; may_distribute && i < step->body.length(); i++) {
        choice parts;
        if (step->body[i]->kind == NODE_LOOP)
            distribute(plan, step, i, &parts);
        parts.cost *= 1.01; /* no split for nothing */
        result->take_if_cheaper(parts);
    }
}

bool find_schedule(loop_tree *nest, schedule *result) {
    result->nest = nest;
    for (const memory_use *access : nest->places)
        if (access->address.is_too_large)
            return nest->why_not.note("has a subscript with too many terms", access->statement);
    choice whole;
    for (node *step : nest->root) {
        choice found;
        choose(result, step, true, &found);
        whole.append(found);
    }
    result->root.safe_splice(whole.nodes);
    result->questions.safe_splice(whole.questions);
    result->cost = whole.cost;
    result->cost_as_written = whole.cost_as_written;
    result->is_distributed = whole.is_distributed;
    for_each_node(result->root, [&](node *step) {
        if (step->region)
            result->regions.safe_push(step->region);
    });
    for (gimple *load : nest->hoisted)
        ask_if_unchanged(nest, nest->load_of(load), &result->questions);
    return !result->regions.is_empty() || nest->why_not.note("lanes would not make it faster");
}
