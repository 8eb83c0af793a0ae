/* Whether a loop can run in lanes, or two as a tile, and what that takes.  */
#include "gcc-compat.h"

#include "schedule/schedule.h"

/* Of all the arrays that a lane has of its own.  */
static const HOST_WIDE_INT MOST_PRIVATE_BYTES = 4096;

static lane_region *new_region(schedule *plan, nest_loop *lanes) {
    lane_region *made = new lane_region;
    made->nest = plan->nest;
    made->lanes = lanes;
    plan->candidates.safe_push(made);
    return made;
}

static bool can_be_divided(const nest_loop *loop) {
    return loop->is_counted() && !loop->has_breaks;
}

namespace {

/* What some nodes do that bears on their order.  */
struct conduct {
    bool is_serial = false; /* they must wait for the trip before */
    bool touches = false;   /* memory that the program has, or they may fault */
    bool is_seen = false;   /* they write that memory, call a function or may end the process */
};

} // namespace

static conduct conduct_of(lane_region *lanes, const sequence &nodes, hash_set<tree> *late) {
    loop_tree *nest = lanes->nest;
    conduct result;
    hash_set<tree> seen;
    auto_vec<tree> used;
    for_each_node(nodes, [&](node *step) {
        names_used_by(nest, step, &seen, &used);
        bool is_statement = step->kind == NODE_STATEMENT;
        result.is_serial |= is_unknown_call(nest, step) || step->path == lanes->lanes->back;
        result.is_seen |= is_unknown_call(nest, step) || (is_statement && nest->is_fatal(step->statement));
        result.touches |= step->kind == NODE_LOOP ||
                          (is_statement && (is_gimple_call(step->statement) || divides_integers(step->statement)));
    });
    for_each_place(nest, nodes, [&](const memory_use *access) {
        if (lanes->totals.contains(access)) {
            result.is_serial = true;
            return;
        }
        bool fills_own = access->writes && lanes->has_own_copy(access->local);
        bool is_taken_in_turn = access->is_in_copy && lanes->lanes->is_marked;
        result.is_serial |= is_taken_in_turn || (access->is_aggregate() && !fills_own);
        result.touches |= !is_taken_in_turn;
        result.is_seen |= !is_taken_in_turn;
    });
    for (tree name : used)
        result.is_serial |= late->contains(name);
    return result;
}

void divide_body(lane_region *lanes, const sequence &body) {
    hash_set<tree> late;
    for (gphi *carried : lanes->lanes->carried)
        late.add(gimple_phi_result(carried));
    bool is_blocked = false;
    for (node *step : body) {
        auto_vec<node *, 1> alone;
        alone.quick_push(step);
        conduct found = conduct_of(lanes, alone, &late);
        if (!found.is_serial && !(is_blocked && found.touches)) {
            lanes->head.safe_push(step);
            continue;
        }
        lanes->tail.safe_push(step);
        is_blocked |= found.is_seen;
        auto_vec<tree> defined;
        for_each_node(alone, [&](node *inner) { names_defined_by(lanes->nest, inner, &defined); });
        for (tree name : defined)
            late.add(name);
    }
}

static bool has_room_for_arrays(lane_region *lanes) {
    HOST_WIDE_INT bytes = 0;
    for (const local_array *local : lanes->nest->locals)
        bytes += lanes->has_own_copy(local) ? int_size_in_bytes(TREE_TYPE(local->decl)) : 0;
    bool fits = bytes <= MOST_PRIVATE_BYTES || lanes->nest->why_not.note("its own arrays have over 4 KiB");
    for_each_node(lanes->head, [&](node *step) {
        const memory_use *store = lanes->nest->store_of(step->statement);
        if (store && store->is_aggregate() && lanes->masked.contains(step))
            fits = lanes->nest->why_not.note("copies or clears a large object on some paths", step->statement);
    });
    return fits;
}

lane_region *plan_lanes(schedule *plan, node *loop) {
    loop_tree *nest = plan->nest;
    if (!can_be_divided(loop->loop))
        return NULL;
    lane_region *lanes = new_region(plan, loop->loop);
    divide_body(lanes, loop->body);
    bool has_call = false;
    for_each_node(lanes->tail, [&](node *step) {
        if (is_unknown_call(nest, step))
            has_call =
                !nest->why_not.note("calls a function that is not inlined, and that may have effects", step->statement);
    });
    if (lanes->head.is_empty() || (has_call && !loop->loop->is_marked) ||
        !ask_if_independent(nest, loop->loop, loop->loop->outer, lanes->head, lanes->tail, &lanes->questions,
                            &nest->why_not))
        return NULL;
    find_divergence(lanes);
    if (!has_room_for_arrays(lanes))
        return NULL;
    choose_routes(lanes);
    measure_region(lanes);
    return lanes;
}

/* The loop that ends a body, if all before it only gives values.  Those go into `values`.  */
static node *only_loop_in(loop_tree *nest, node *loop, sequence *values) {
    if (loop->body.is_empty() || loop->body.last()->kind != NODE_LOOP || !loop->loop->is_regular() ||
        !loop->loop->carried.is_empty())
        return NULL;
    for (node *step : loop->body) {
        if (step != loop->body.last() &&
            (step->kind != NODE_STATEMENT || nest->store_of(step->statement) || is_unknown_call(nest, step)))
            return NULL;
        if (step != loop->body.last())
            values->safe_push(step);
    }
    node *inner = loop->body.last();
    return inner->loop->is_regular() && inner->loop->carried.is_empty() ? inner : NULL;
}

/* The lanes' range may only move with the row, by a fixed amount.  */
static bool find_skew(lane_region *tile) {
    const nest_loop *lanes = tile->lanes;
    polynomial slope = lanes->start.slope(tile->rows->counter);
    tile->skew = slope.is_constant() && lanes->step == 1 ? slope.constant_part() : 0;
    return is_fixed_in(tile->nest, lanes->distance, tile->rows, tile->rows) &&
           (!lanes->needs_entry_test || is_fixed_in(tile->nest, lanes->start, tile->rows, tile->rows));
}

/* Rows may be repeated to fill a tile, and share the loads that their lanes make under one mask.  */
static bool suits_rows(lane_region *tile) {
    loop_tree *nest = tile->nest;
    bool suits = !nest->has_unknown_calls;
    for_each_node(tile->head, [&](node *step) {
        const memory_use *store = nest->store_of(step->statement), *load = nest->load_of(step->statement);
        bool is_pure = step->kind != NODE_LOOP && !load && !(step->statement && divides_integers(step->statement));
        suits &= is_pure || !tile->masked.contains(step);
        suits &= step->kind != NODE_LOOP || !axes_of_count(tile, step->loop);
        suits &= !store || axes_of(tile, skewed(tile, store->address)) == (BY_LANE | BY_ROW);
        for (const memory_use *access : {load, store})
            suits &= !access || (!access->local && !access->is_in_copy && !access->is_aggregate());
    });
    return suits;
}

/* That is all that rows are for.  */
static bool shares_loads(lane_region *tile) {
    bool shares = !tile->windows.is_empty();
    for_each_place(tile->nest, tile->head, [&](const memory_use *access) {
        const route &way = tile->route_of(access);
        bool is_inside = access->loop != tile->lanes || tile->sunk;
        shares |= way.kind == ROUTE_ADJACENT && is_inside && axes_of(tile, way.address) == BY_LANE;
    });
    return shares;
}

static lane_region *plan_rows_and_lanes(schedule *plan, node *rows, node *sunk, node *lanes,
                                        const sequence &outer_values, const sequence &inner_values) {
    loop_tree *nest = plan->nest;
    lane_region *tile = new_region(plan, lanes->loop);
    tile->rows = rows->loop;
    tile->head.safe_splice(outer_values);
    sequence *inside = &tile->head;
    if (sunk) {
        tile->sunk = sunk->loop;
        tile->head.safe_push(nest->new_node(NODE_LOOP));
        tile->head.last()->loop = sunk->loop;
        inside = &tile->head.last()->body;
        inside->safe_splice(inner_values);
    }
    inside->safe_splice(lanes->body);
    if (!find_skew(tile))
        return NULL;
    find_divergence(tile);
    if (!suits_rows(tile) ||
        !ask_if_independent(nest, tile->rows, tile->rows->outer, tile->head, vNULL, &tile->questions, NULL) ||
        !ask_if_independent(nest, tile->lanes, tile->rows, tile->head, vNULL, &tile->questions, NULL))
        return NULL;
    choose_routes(tile);
    if (!shares_loads(tile))
        return NULL;
    measure_region(tile);
    return tile;
}

lane_region *plan_tile(schedule *plan, node *loop) {
    auto_vec<node *> outer_values, inner_values;
    node *second = only_loop_in(plan->nest, loop, &outer_values);
    if (!second)
        return NULL;
    lane_region *direct = plan_rows_and_lanes(plan, loop, NULL, second, outer_values, vNULL);
    node *third = second->loop->is_marked ? NULL : only_loop_in(plan->nest, second, &inner_values);
    lane_region *interchanged =
        third ? plan_rows_and_lanes(plan, loop, second, third, outer_values, inner_values) : NULL;
    return !direct || (interchanged && interchanged->cost < direct->cost) ? interchanged : direct;
}
