/* The loops that hand a region its lanes and rows.  */
#include "gcc-compat.h"

#include "simd/emitter.h"

/* More parts hide the latency of a chain of operations, until the registers run out or the code grows long.  */
tile_shape shape_for(const lane_region &lanes, const instruction_set &set) {
    const unsigned LONG_BODY = 24, VERY_LONG_BODY = 120, MOST_ROWS = 6;
    tile_shape shape = {.lanes = set.bits / lanes.widest, .parts = 4, .rows = 1};
    unsigned carried = MAX(lanes.carried, 1);
    bool has_strips = false;
    for (const window *buffer : lanes.windows)
        has_strips |= buffer->filled_before == buffer->loop;
    if (lanes.rows) {
        shape.parts = set.registers >= 32 && lanes.widest == 64 && lanes.operations < LONG_BODY ? 4 : 2;
        unsigned spare = set.registers - MIN(shape.parts * MAX(lanes.windows.length(), 1) + 2, set.registers / 2);
        shape.rows = MAX(
            MIN(spare / (shape.parts * carried + lanes.row_operands), lanes.operations < LONG_BODY ? MOST_ROWS : 2), 1);
        return shape;
    }
    if (!lanes.has_inner_loops || has_strips || lanes.has_uneven_loops || lanes.operations > LONG_BODY ||
        4 * (carried + 2) > set.registers)
        shape.parts = 2;
    if (lanes.operations > VERY_LONG_BODY ||
        (!lanes.has_inner_loops && (lanes.operations < LONG_BODY || !lanes.tail.is_empty())) ||
        (has_strips && shape.lanes >= 16))
        shape.parts = 1;
    if (lanes.walks_down && shape.parts == 4 && 8 * (carried + 1) <= set.registers)
        shape.parts = 8;
    while (shape.parts > 1 && trips_of(lanes.lanes) < shape.lanes * shape.parts)
        shape.parts /= 2;
    return shape;
}

/* The lanes from `low`, which may be null, up to below `high`.  */
bundle emitter::mask_of_range(tree low, tree high) {
    tree type = plain_type(build_nonstandard_integer_type(set->bits / shape.lanes, false));
    bundle numbers = make_bundle(BY_LANE, [&](unsigned, unsigned part) { return series(type, part * shape.lanes); });
    bundle below = apply(LT_EXPR, boolean_type_node, type, numbers, convert(type, high));
    if (!low)
        return below;
    return apply(BIT_AND_EXPR, boolean_type_node, boolean_type_node, below,
                 apply(GE_EXPR, boolean_type_node, type, numbers, convert(type, low)));
}

/* `count` is null if all lanes are in use.  */
void emitter::emit_group(tree first, tree count, unsigned parts) {
    shape.parts = parts;
    first_lane = first;
    lane_count = count ? count : ssize_int(width());
    state = count ? FIRST_LANES : ALL_LANES;
    may_be_empty = false;
    active = new_variables(boolean_type_node, BY_LANE);
    if (count)
        assign_all(active, mask_of_range(NULL_TREE, count), boolean_type_node);
    for (const local_array *local : nest->locals)
        if (plan->has_own_copy(local))
            local_addresses.put(local->decl, array(int_size_in_bytes(TREE_TYPE(local->decl)) * width()));
    unsigned result_mark = results.mark(), variable_mark = variables.mark();
    in_scope([&] {
        skip_label = new_label();
        emit_nodes(plan->head);
        put_label(skip_label);
        if (!plan->tail.is_empty())
            for_each_lane(BY_LANE, 0, [&] { emit_nodes(plan->tail); });
    });
    results.forget_since(result_mark);
    variables.forget_since(variable_mark);
}

/* Whole groups need no mask.  What is left over goes one vector at a time.  */
void emitter::emit_lanes() {
    const unsigned LONG_BODY = 60;
    lane_region *lanes = plan;
    plan = NULL;
    tree trips = most(trip_count(lanes->lanes), ssize_int(0)), whole = ssize_int(0);
    plan = lanes;
    if (shape.parts > 1 || lanes->operations < LONG_BODY || !set->has_mask_registers) {
        whole = operate(BIT_AND_EXPR, ssizetype, trips, ssize_int(-int64_t(width())));
        repeat(size_zero_node, whole, width(), [&](tree first) { emit_group(first, NULL_TREE, shape.parts); });
    }
    repeat(whole, trips, shape.lanes,
           [&](tree first) { emit_group(first, least(minus(trips, first), ssize_int(shape.lanes)), 1); });
}

void emitter::find_row_range(tree row, tree *low, tree *high) {
    lane_region *tile = plan;
    plan = NULL;
    in_scope([&] {
        implied.add(tile->rows->counter, row);
        *low = convert(ssizetype, times(row, tile->skew));
        *high = convert(ssizetype, plus(*low, trip_count(tile->lanes)));
    });
    plan = tile;
}

/* One register tile.  If there are too few rows, the last is done several times over, which changes nothing.  */
void emitter::emit_rows(tree rows, tree row_count) {
    bool is_rectangle =
        !plan->skew && !plan->lanes->distance.holds(plan->rows->counter) && !plan->lanes->needs_entry_test;
    tree last = minus(row_count, size_one_node);
    bundle counters = make_bundle(BY_ROW, [&](unsigned row, unsigned) {
        return load(ssizetype, plus(rows, times(least(ssize_int(row), last), 8)));
    });
    active = new_variables(boolean_type_node, BY_LANE | BY_ROW);
    state = is_rectangle ? FIRST_LANES : SOME_LANES;
    may_be_empty = false;
    if (is_rectangle)
        assign_all(active, mask_of_range(NULL_TREE, lane_count), boolean_type_node);
    for (unsigned row = 0; row < shape.rows && !is_rectangle; row++) {
        tree low, high;
        find_row_range(counters.pieces[row], &low, &high);
        bundle mask =
            mask_of_range(most(minus(low, first_lane), ssize_int(0)), least(minus(high, first_lane), lane_count));
        for (unsigned part = 0; part < shape.parts; part++)
            assign(piece(active, row, part), mask.pieces[part]);
    }
    unsigned result_mark = results.mark(), variable_mark = variables.mark();
    in_scope([&] {
        implied.add(plan->rows->counter, counters);
        skip_label = new_label();
        emit_nodes(plan->head);
        put_label(skip_label);
    });
    results.forget_since(result_mark);
    variables.forget_since(variable_mark);
}

void emitter::emit_tile() {
    lane_region *tile = plan;
    plan = NULL;
    tree row_count = trip_count(tile->rows), lowest = copy_of(TYPE_MAX_VALUE(ssizetype)),
         highest = copy_of(TYPE_MIN_VALUE(ssizetype));
    plan = tile;
    repeat(size_zero_node, row_count, 1, [&](tree row) {
        tree low, high;
        find_row_range(row, &low, &high);
        only_if(LT_EXPR, low, high, [&] {
            assign(lowest, least(lowest, low));
            assign(highest, most(highest, high));
        });
    });
    repeat(lowest, highest, width(), [&](tree panel) {
        first_lane = panel;
        lane_count = least(minus(highest, panel), ssize_int(width()));
        tree rows = array(8 * shape.rows), found = copy_of(ssize_int(0)),
             last = convert(ssizetype, minus(row_count, size_one_node));
        in_scope([&] {
            for (const window *buffer : plan->windows)
                fill_long_window(buffer);
        });
        repeat(size_zero_node, row_count, 1, [&](tree row) {
            tree low, high, ready = new_label(), done = new_label();
            find_row_range(row, &low, &high);
            only_if(LT_EXPR, most(low, panel), least(high, plus(panel, lane_count)), [&] {
                store(row, plus(rows, times(found, 8)));
                assign(found, convert(ssizetype, plus(found, size_one_node)));
            });
            jump_if(EQ_EXPR, found, ssize_int(shape.rows), ready);
            jump_if(NE_EXPR, row, last, done);
            jump_if(EQ_EXPR, found, ssize_int(0), done);
            put_label(ready);
            emit_rows(rows, found);
            assign(found, ssize_int(0));
            put_label(done);
        });
    });
}

void emitter::emit_region(const node *loop) {
    gcc_assert(!plan);
    plan = loop->region;
    shape = shape_for(*plan, *set);
    use_width(plan->widest);
    if (plan->rows)
        emit_tile();
    else
        emit_lanes();
    plan = NULL;
    shape = {1, 1, 1};
}
