/* Branches and loops, with masks where the lanes differ.  */
#include "gcc-compat.h"

#include "simd/emitter.h"

/* A test whether any lane is left is worth it before this many cycles of work.  */
static const double WORTH_A_TEST = 12;

tree emitter::any_of(const bundle &mask) {
    tree any = NULL_TREE;
    for_each_piece(mask.axes, [&](unsigned row, unsigned part) {
        any = any ? either(any, piece(mask, row, part)) : piece(mask, row, part);
    });
    return any;
}

void emitter::jump_unless_full(tree label) {
    if (state == FIRST_LANES)
        return jump_if(NE_EXPR, lane_count, ssize_int(width()), label);
    tree all = NULL_TREE;
    for_each_piece(active.axes, [&](unsigned row, unsigned part) {
        all = all ? both(all, piece(active, row, part)) : piece(active, row, part);
    });
    jump_if_any(inverse(all), true, label);
}

/* Comes before scalar code that would do harm if no lane wanted it.  */
void emitter::need_lanes() {
    if (!is_vector_code() || !may_be_empty)
        return;
    jump_if_any(any_of(active), false, skip_label);
    may_be_empty = false;
}

void emitter::start_masking() {
    if (state == ALL_LANES)
        assign_all(active, boolean_true_node, boolean_type_node);
    state = SOME_LANES;
}

bool emitter::diverges(basic_block follower) {
    return is_vector_code() && plan->divergence.get_or_insert(follower);
}

void emitter::emit_statement(gimple *statement) {
    if (const memory_use *access = nest->store_of(statement))
        return emit_store(access);
    bundle value = evaluate(statement);
    if (gimple_get_lhs(statement))
        results.add(gimple_get_lhs(statement), value);
}

/* All values are taken before any variable changes.  */
void emitter::emit_copies(edge path, bool is_blended) {
    auto_vec<bundle, 4> values;
    for_each_copy(nest, path, [&](tree name, tree operand) {
        bundle targets = variables_of(name),
               value = spread(value_of(operand), plain_type(TREE_TYPE(name)), targets.axes);
        values.safe_push(make_bundle(targets.axes, [&](unsigned row, unsigned part) {
            tree taken = piece(value, row, part);
            return is_blended ? select(piece(active, row, part), taken, piece(targets, row, part)) : copy_of(taken);
        }));
    });
    unsigned next = 0;
    for_each_copy(nest, path, [&](tree name, tree) {
        assign_all(variables_of(name), values[next++], plain_type(TREE_TYPE(name)));
    });
}

void emitter::emit_jump(const node *step) {
    unsigned index = blocks.length() - 1;
    while (blocks[index].follower != step->target->follower)
        index--;
    if (!blocks[index].arrived)
        return jump(blocks[index].end);
    assign_all(*blocks[index].arrived,
               apply(BIT_IOR_EXPR, boolean_type_node, boolean_type_node, *blocks[index].arrived, active),
               boolean_type_node);
    jump(skip_label);
}

/* Whether a jump leaves the nodes, other than to the end of `except`.  */
static bool has_way_out(const sequence &nodes, const node *except) {
    auto_vec<basic_block> inside;
    bool has = false;
    for_each_node(nodes, [&](const node *step) {
        if (step->kind == NODE_BLOCK)
            inside.safe_push(step->follower);
        has |= step->kind == NODE_JUMP && step->target != except && !inside.contains(step->target->follower);
    });
    return has;
}

void emitter::emit_if(const node *step) {
    tree done = new_label(), outer_skip = skip_label;
    bool was_maybe_empty = may_be_empty;
    if (!is_vector_code() || !axes_of_test(plan, step->statement)) {
        jump_if(EQ_EXPR, test_of(step->statement, step->is_inverted).pieces[0], boolean_false_node, done);
        was_maybe_empty = may_be_empty;
        in_scope([&] { emit_nodes(step->body); });
        may_be_empty = was_maybe_empty;
        return put_label(done);
    }
    bundle holds = spread(test_of(step->statement, step->is_inverted), boolean_type_node, BY_LANE);
    mask_state outer_state = state;
    start_masking();
    bundle taken = apply(BIT_AND_EXPR, boolean_type_node, boolean_type_node, active, holds);
    bundle left = apply(BIT_AND_EXPR, boolean_type_node, boolean_type_node, active,
                        apply(BIT_NOT_EXPR, boolean_type_node, boolean_type_node, holds));
    assign_all(active, taken, boolean_type_node);
    may_be_empty = true;
    skip_label = done;
    in_scope([&] { emit_nodes(step->body); });
    put_label(done);
    assign_all(active, left, boolean_type_node);
    skip_label = outer_skip;
    bool is_fatal = !has_way_out(step->body, NULL);
    may_be_empty = !is_fatal || was_maybe_empty;
    state = is_fatal ? outer_state : SOME_LANES;
}

void emitter::emit_block(const node *step) {
    bool is_divergent = diverges(step->follower), loses_lanes = has_way_out(step->body, step),
         was_maybe_empty = may_be_empty;
    mask_state outer_state = state;
    tree end = new_label(), outer_skip = skip_label;
    bundle arrived, entered;
    if (is_divergent) {
        start_masking();
        entered =
            make_bundle(active.axes, [&](unsigned row, unsigned part) { return copy_of(piece(active, row, part)); });
        arrived = new_variables(boolean_type_node, active.axes);
        assign_all(arrived, boolean_false_node, boolean_type_node);
        skip_label = end;
    }
    blocks.safe_push({.follower = step->follower, .end = end, .arrived = is_divergent ? &arrived : NULL});
    in_scope([&] { emit_nodes(step->body); });
    blocks.pop();
    if (is_divergent)
        assign_all(arrived, apply(BIT_IOR_EXPR, boolean_type_node, boolean_type_node, arrived, active),
                   boolean_type_node);
    put_label(end);
    skip_label = outer_skip;
    if (!is_vector_code())
        return;
    if (is_divergent)
        assign_all(active, loses_lanes ? arrived : entered, boolean_type_node);
    state = loses_lanes && is_divergent ? SOME_LANES : outer_state;
    may_be_empty = was_maybe_empty || (loses_lanes && state == SOME_LANES);
}

tree emitter::trip_count(const nest_loop *loop, unsigned row) {
    tree distance = convert(ssizetype, scalar_of(plan ? skewed(plan, loop->distance) : loop->distance, row));
    if (loop->step > 1)
        distance = operate(TRUNC_DIV_EXPR, ssizetype, convert(ssizetype, plus(distance, ssize_int(loop->step - 1))),
                           ssize_int(loop->step));
    if (!loop->needs_entry_test)
        return distance;
    gcond *test = as_a<gcond *>(gsi_stmt(gsi_last_bb(loop->exit->src)));
    auto at_start = [&](tree operand) {
        polynomial value = polynomial_of(nest, operand).without(loop->counter);
        return scalar_of(plan ? skewed(plan, value) : value, row);
    };
    tree holds = this->test(gimple_cond_code(test), at_start(gimple_cond_lhs(test)), at_start(gimple_cond_rhs(test)));
    return loop->exit->flags & EDGE_TRUE_VALUE ? choose(holds, ssize_int(0), distance)
                                               : choose(holds, distance, ssize_int(0));
}

void emitter::emit_trip(const node *loop, tree counter) {
    unsigned mark = results.mark();
    in_scope([&] {
        implied.add(loop->loop->counter, counter);
        emit_nodes(loop->body);
        need_lanes();
    });
    results.forget_since(mark);
}

void emitter::emit_counted_loop(const node *loop) {
    tree trips = trip_count(loop->loop);
    if (!is_vector_code())
        return repeat(size_zero_node, trips, 1, [&](tree counter) { emit_trip(loop, counter); });
    auto for_each_accumulator = [&](auto visit) {
        for (const accumulator *held : plan->accumulators)
            if (held->loop == loop)
                in_scope(
                    [&] { visit(held, plain_type(TREE_TYPE(held->store->reference)), plan->route_of(held->store)); });
    };
    only_if(GT_EXPR, trips, size_zero_node, [&] {
        for_each_accumulator([&](const accumulator *held, tree type, const route &way) {
            bundle registers = new_variables(type, axes_of(plan, way.address) | BY_LANE);
            accumulators.put(held, registers);
            if (held->is_read_first)
                assign_all(registers, load_directly(held->store, way.direct), type);
        });
        emit_in_strips(loop, trips);
        for_each_accumulator([&](const accumulator *held, tree, const route &way) {
            store_directly(held->store, way.direct, bundle(*accumulators.get(held)));
        });
    });
}

/* Its body leaves it; or its count differs by lane, and each lane then waits at the end for the others.  */
void emitter::emit_open_loop(const node *loop) {
    edge exit = loop->loop->exit;
    tree counter = copy_of(ssize_int(0)), top = new_label(), end = new_label(), outer_skip = skip_label;
    mask_state outer_state = state;
    bundle finished;
    if (exit) {
        start_masking();
        finished = new_variables(boolean_type_node, active.axes);
        assign_all(finished, boolean_false_node, boolean_type_node);
        skip_label = end;
    }
    put_label(top);
    if (exit)
        in_scope([&] {
            implied.add(loop->loop->counter, counter);
            bundle stays = spread(test_of(gsi_stmt(gsi_last_bb(exit->src)), exit->flags & EDGE_TRUE_VALUE),
                                  boolean_type_node, BY_LANE);
            auto masks = [&](tree_code code, const bundle &first, const bundle &second = {}) {
                return apply(code, boolean_type_node, boolean_type_node, first, second);
            };
            assign_all(finished, masks(BIT_IOR_EXPR, finished, masks(BIT_AND_EXPR, active, masks(BIT_NOT_EXPR, stays))),
                       boolean_type_node);
            assign_all(active, masks(BIT_AND_EXPR, active, stays), boolean_type_node);
            may_be_empty = true;
            need_lanes();
        });
    emit_trip(loop, counter);
    assign(counter, operate(PLUS_EXPR, ssizetype, counter, ssize_int(1)));
    jump(top);
    put_label(end);
    skip_label = outer_skip;
    if (!exit)
        return;
    assign_all(active, finished, boolean_type_node);
    may_be_empty = loop->loop->has_breaks;
    state = loop->loop->has_breaks ? SOME_LANES : outer_state;
}

void emitter::emit_loop(const node *loop) {
    need_lanes();
    emit_copies(loop->loop->entry, false);
    if (loop->region)
        return emit_region(loop);
    if (is_vector_code())
        prepare_for_loop(loop);
    if (loop->loop->is_counted() && !(is_vector_code() && axes_of_count(plan, loop->loop)))
        emit_counted_loop(loop);
    else
        emit_open_loop(loop);
}

static bool goes_round_unevenly(lane_region *plan, const node *copies) {
    const nest_loop *loop = plan->nest->loop_of(copies->path->dest);
    return loop && loop->original->header == copies->path->dest && axes_of_count(plan, loop);
}

void emitter::emit_nodes(const sequence &nodes) {
    for (unsigned i = 0; i < nodes.length(); i++) {
        const node *step = nodes[i];
        if (step->statement && gimple_has_location(step->statement))
            location = LOCATION_LOCUS(gimple_location(step->statement));
        double rest = 0;
        for (unsigned j = i; is_vector_code() && may_be_empty && j < nodes.length() && rest < WORTH_A_TEST; j++)
            rest += scalar_cost(nest, nodes[j]);
        if (rest >= WORTH_A_TEST)
            need_lanes();
        if (step->kind == NODE_STATEMENT)
            emit_statement(step->statement);
        else if (step->kind == NODE_COPIES)
            emit_copies(step->path,
                        diverges(step->path->dest) || (is_vector_code() && goes_round_unevenly(plan, step)));
        else if (step->kind == NODE_JUMP)
            emit_jump(step);
        else if (step->kind == NODE_IF)
            emit_if(step);
        else if (step->kind == NODE_BLOCK)
            emit_block(step);
        else
            emit_loop(step);
    }
}
