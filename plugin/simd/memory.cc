/* Loads and stores, by their routes.  A lane that is not active touches nothing of the program's.  */
#include "gcc-compat.h"

#include "emit/code.h"
#include "simd/emitter.h"

static tree type_of(const memory_use *access) {
    return plain_type(TREE_TYPE(access->reference));
}

static tree alias_type_of(const memory_use *access) {
    tree type = reference_alias_ptr_type(access->reference);
    return access->local || variably_modified_type_p(type, NULL_TREE) ? ptr_type_node : type;
}

/* Of the first lane, or of the one whose turn it is.  */
tree emitter::address_for(const memory_use *access, unsigned row) {
    if (!plan)
        return scalar_of(access->address);
    const polynomial &address = plan->route_of(access).address;
    if (!plan->has_own_copy(access->local))
        return scalar_of(address, row);
    tree spaced = plus(address_of_atom(access->base), times(scalar_of(address.without(access->base)), width()));
    return turn ? plus(spaced, times(turn->lane, access->size)) : spaced;
}

/* What is loaded before the loop may be behind a pointer that the loop never follows.  */
tree emitter::scalar_load(const memory_use *access) {
    tree name = gimple_assign_lhs(access->statement), address = address_for(access);
    if (!access->loop || access->writes || !is_invariant(nest, name) ||
        (access->base && DECL_P(access->base) && (access->address.without(access->base)).is_constant()))
        return load(type_of(access), address, 0, alias_type_of(access));
    return convert(type_of(access),
                   call(runtime_function(RUNTIME_PEEK), {address, size_int(access->size), size_zero_node}));
}

/* The processor does not follow a walk down a column.  */
void emitter::prefetch(const memory_use *access, tree address) {
    const int64_t TRIPS_AHEAD = 12, LINE = 64;
    const route &way = plan->route_of(access);
    if (!way.walks_down || way.kind != ROUTE_ADJACENT || plan->rows)
        return;
    tree ahead = plus(address, times(scalar_of(way.address.slope(access->loop->counter)), TRIPS_AHEAD));
    for (int64_t offset = 0; offset < width() * access->size; offset += LINE)
        add(gimple_build_call(builtin_decl_explicit(BUILT_IN_PREFETCH), 1, pointer_to(plus(ahead, size_int(offset)))));
}

/* Whether every lane has stored there on the way here, as in `p[i] = x; if (x < 0) p[i] = 0;`.  The place is then all theirs.  */
bool emitter::was_stored_whole(const memory_use *access) {
    for (auto each : nest->stores)
        if (implied.find(each.second->reference) && each.second->is_like(access))
            return true;
    return false;
}

bundle emitter::load_adjacent(const memory_use *access, unsigned axes) {
    tree type = type_of(access), stored = memory_type(type), alias = alias_type_of(access);
    unsigned spacing = MAX(plan->route_of(access).spacing, 1);
    int64_t bytes = int_size_in_bytes(stored);
    bundle addresses = make_bundle(axes & BY_ROW, [&](unsigned row, unsigned) { return address_for(access, row); });
    prefetch(access, addresses.pieces[0]);
    auto load_whole = [&](unsigned row, unsigned part) {
        return load_spaced(type, plus(piece(addresses, row, 0), size_int(part * bytes * spacing)), spacing, alias);
    };
    if (state == ALL_LANES || plan->has_own_copy(access->local) || was_stored_whole(access))
        return make_bundle(axes, load_whole);
    if (has_masked_access(type) && spacing == 1) {
        bundle mask = mask_for_axes(axes);
        return make_bundle(axes, [&](unsigned row, unsigned part) {
            return widened(type, masked_load(type, plus(piece(addresses, row, 0), size_int(part * bytes)),
                                             piece(mask, row, part), alias));
        });
    }
    bundle result = new_variables(type, axes);
    tree ragged = new_label(), done = new_label();
    jump_unless_full(ragged);
    assign_all(result, make_bundle(axes, load_whole), type);
    jump(done);
    put_label(ragged);
    assign_all(result, lane_by_lane(type, axes, [&] { return scalar_load(access); }), type);
    put_label(done);
    return result;
}

bundle emitter::load_scattered(const memory_use *access, unsigned axes) {
    if (state != ALL_LANES || axes & BY_ROW || width() > MOST_ASSEMBLED_LANES)
        return lane_by_lane(type_of(access), axes, [&] { return scalar_load(access); });
    tree elements[MOST_ASSEMBLED_LANES];
    {
        lane_turn each(this, 0);
        for (unsigned lane = 0; lane < width(); lane++)
            in_scope([&] {
                each.lane = size_int(lane);
                implied.add(plan->lanes->counter, convert(ssizetype, plus(first_lane, each.lane)));
                elements[lane] = scalar_load(access);
            });
    }
    return make_bundle(
        BY_LANE, [&](unsigned, unsigned part) { return assemble(type_of(access), elements + part * shape.lanes); });
}

bundle emitter::load_directly(const memory_use *access, route_kind kind) {
    unsigned axes = axes_of(plan, plan->route_of(access).address);
    if (tree function = kind == ROUTE_SCATTERED ? gather_function(access) : NULL_TREE)
        return gather(access, function);
    if (kind == ROUTE_SCATTERED && !plan->route_of(access).spacing)
        return load_scattered(access, axes);
    if (kind != ROUTE_UNIFORM)
        return load_adjacent(access, axes | BY_LANE);
    need_lanes();
    return make_bundle(axes, [&](unsigned row, unsigned) {
        return load(type_of(access), address_for(access, row), 0, alias_type_of(access));
    });
}

bundle emitter::load_remembered(const memory_use *access) {
    memory_of_load known = *remembered.get(access);
    tree type = type_of(access), element = type == boolean_type_node ? integer_type_node : TREE_TYPE(vector_type(type));
    only_if(NE_EXPR, known.missing, size_zero_node, [&] {
        mark_as_rare();
        for_each_lane(BY_LANE, 0, [&] {
            tree flag = plus(known.flags, times(turn->lane, 4));
            only_if(EQ_EXPR, load(integer_type_node, flag), integer_zero_node, [&] {
                store(integer_one_node, flag);
                store(convert(element, scalar_load(access)),
                      plus(known.values, times(turn->lane, int_size_in_bytes(element))));
                assign(known.missing, minus(known.missing, size_one_node));
            });
        });
    });
    return reload(known.values, type);
}

bundle emitter::emit_load(const memory_use *access) {
    if (!is_vector_code())
        return scalar_load(access);
    const route &way = plan->route_of(access);
    tree type = type_of(access);
    if (way.kind == ROUTE_REMEMBERED)
        return load_remembered(access);
    if (way.kind == ROUTE_ACCUMULATOR) {
        bundle held = *accumulators.get(way.held);
        return make_bundle(held.axes, [&](unsigned row, unsigned part) { return copy_of(piece(held, row, part)); });
    }
    if (way.kind != ROUTE_WINDOW)
        return load_directly(access, way.kind);
    tree address = window_element(way), stored = memory_type(type);
    return make_bundle(BY_LANE, [&](unsigned, unsigned part) {
        return widened(type, load(stored, address, part * int_size_in_bytes(stored)));
    });
}

/* Without mask registers a masked store is slow, so it is kept for when a lane is missing.  */
void emitter::store_adjacent(const memory_use *access, const bundle &value) {
    tree type = type_of(access), alias = alias_type_of(access);
    int64_t bytes = int_size_in_bytes(memory_type(type));
    bundle addresses =
        make_bundle(value.axes & BY_ROW, [&](unsigned row, unsigned) { return address_for(access, row); });
    bundle stored =
        make_bundle(value.axes, [&](unsigned row, unsigned part) { return narrowed(type, piece(value, row, part)); });
    bool is_full = state == ALL_LANES || (state == FIRST_LANES && plan->has_own_copy(access->local));
    if (state == ALL_LANES && !access->local && !DECL_P(access->reference))
        implied.add(access->reference, bundle());
    if (!is_full && !set->has_mask_registers && was_stored_whole(access)) {
        bundle old = load_adjacent(access, value.axes);
        return for_each_piece(value.axes, [&](unsigned row, unsigned part) {
            tree blended = select(piece(active, row, part), piece(value, row, part), piece(old, row, part));
            store(narrowed(type, blended), piece(addresses, row, 0), part * bytes, alias);
        });
    }
    tree ragged = new_label(), done = new_label();
    if (is_full || !set->has_mask_registers || !has_masked_access(type)) {
        if (!is_full)
            jump_unless_full(ragged);
        for_each_piece(value.axes, [&](unsigned row, unsigned part) {
            store(piece(stored, row, part), piece(addresses, row, 0), part * bytes, alias);
        });
        if (is_full)
            return;
        jump(done);
    }
    put_label(ragged);
    if (has_masked_access(type))
        for_each_piece(value.axes, [&](unsigned row, unsigned part) {
            masked_store(piece(stored, row, part), plus(piece(addresses, row, 0), size_int(part * bytes)),
                         piece(active, row, part), alias);
        });
    else
        store_directly(access, ROUTE_SCATTERED, value);
    put_label(done);
}

void emitter::store_directly(const memory_use *access, route_kind kind, const bundle &value) {
    unsigned axes = axes_of(plan, plan->route_of(access).address) | value.axes;
    tree type = type_of(access);
    if (kind == ROUTE_UNIFORM) {
        need_lanes();
        return store(value.pieces[0], address_for(access), 0, alias_type_of(access));
    }
    if (kind != ROUTE_SCATTERED)
        return store_adjacent(access, spread(value, type, axes | BY_LANE));
    for_each_piece(axes & BY_ROW, [&](unsigned row, unsigned) {
        for_each_lane(axes, row, [&] {
            store(value_in_turn(access->reference, value), address_for(access), 0, alias_type_of(access));
        });
    });
}

void emitter::emit_aggregate_store(const memory_use *access) {
    bool is_spaced = plan && plan->has_own_copy(access->local);
    if (is_spaced && turn) {
        int size = access->local->element_size;
        tree zero = build_zero_cst(build_nonstandard_integer_type(size * BITS_PER_UNIT, true));
        tree first = plus(address_of_atom(access->base), times(turn->lane, size));
        return repeat(size_zero_node, size_int(access->size), size,
                      [&](tree offset) { store(zero, plus(first, times(offset, width()))); });
    }
    tree target = address_for(access), bytes = size_int(access->size * (is_spaced ? width() : 1));
    if (const memory_use *from = nest->load_of(access->statement))
        call(builtin_decl_explicit(BUILT_IN_MEMMOVE), {target, address_for(from), bytes});
    else
        call(builtin_decl_explicit(BUILT_IN_MEMSET), {target, integer_zero_node, bytes});
}

void emitter::emit_store(const memory_use *access) {
    if (access->is_aggregate())
        return emit_aggregate_store(access);
    tree type = type_of(access), operand = gimple_assign_rhs1(access->statement);
    bundle value = apply(NOP_EXPR, type, plain_type(TREE_TYPE(operand)), value_of(operand));
    if (!is_vector_code())
        return store(value.pieces[0], address_for(access), 0, alias_type_of(access));
    const route &way = plan->route_of(access);
    if (way.kind == ROUTE_ACCUMULATOR)
        return assign_all(*accumulators.get(way.held), value, type);
    if (way.kind != ROUTE_WINDOW)
        return store_directly(access, way.kind, value);
    tree address = window_element(way);
    value = spread(value, type, BY_LANE);
    for (unsigned part = 0; part < shape.parts; part++)
        store(narrowed(type, value.pieces[part]), address, part * int_size_in_bytes(memory_type(type)));
}
