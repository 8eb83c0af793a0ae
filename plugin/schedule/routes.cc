/* How each of a region's accesses reaches memory.  */
#include "gcc-compat.h"

#include "schedule/schedule.h"

/* Of a window in which a loop walks along memory: the elements that one trip may step, and look around.  */
static const int64_t FASTEST_PACE = 4, WIDEST_LOOK = 8;

namespace {

struct router {
    lane_region *lanes;
    loop_tree *nest;
    auto_vec<node *> around;

    route &route_of(const memory_use *access) {
        return *lanes->routes.get(access);
    }
    bool is_fixed(const polynomial &value, const node *loop) {
        return is_fixed_in(nest, value, loop->loop, lanes->lanes);
    }
    /* The loop whose trip stays the same while this one runs.  */
    const nest_loop *outside(const node *loop) {
        return loop->loop == lanes->sunk ? lanes->rows : loop->loop->outer;
    }
    bool is_even(node *loop) {
        return loop->kind == NODE_LOOP && loop->loop->is_regular() && !axes_of_count(lanes, loop->loop);
    }
    bool is_alone(const vec<const memory_use *> &members, const sequence &nodes, const nest_loop *fixed);
    void hold_in_register(node *loop, const vec<const memory_use *> &places, const memory_use *store);
    bool place_window(window *buffer, const vec<const memory_use *> &members);
    void open_window(node *loop, const vec<const memory_use *> &places, const memory_use *first);
    void remember(const memory_use *load);
    void visit(const sequence &nodes);
};

bool router::is_alone(const vec<const memory_use *> &members, const sequence &nodes, const nest_loop *fixed) {
    return !nest->has_unknown_calls && ask_if_alone(nest, members, nodes, fixed, &lanes->questions);
}

void router::hold_in_register(node *loop, const vec<const memory_use *> &places, const memory_use *store) {
    auto_vec<const memory_use *> members;
    for (const memory_use *other : places)
        if (other->is_like(store))
            members.safe_push(other);
    if (!is_fixed(store->address, loop) || !is_alone(members, loop->body, outside(loop)))
        return;
    lanes->accumulators.safe_push(new accumulator{.loop = loop, .store = store, .is_read_first = !members[0]->writes});
    for (const memory_use *member : members) {
        route_of(member).kind = ROUTE_ACCUMULATOR;
        route_of(member).held = lanes->accumulators.last();
    }
}

/* As far out as its contents stay the same.  */
bool router::place_window(window *buffer, const vec<const memory_use *> &members) {
    auto suits = [&](node *loop) {
        return is_fixed(buffer->start, loop) && is_fixed(buffer->stride, loop) &&
               is_fixed(buffer->loop->loop->distance, loop);
    };
    unsigned kept = around.length();
    bool can_stay = !buffer->is_written && is_affine(nest, buffer->loop->loop->distance);
    while (can_stay && kept && is_even(around[kept - 1]) && suits(around[kept - 1]) &&
           is_fixed(around[kept - 1]->loop->distance, around[0]))
        kept--;
    for (unsigned i = kept; i < around.length(); i++)
        buffer->repeats.safe_push(around[i]);
    auto is_of_panel = [&](const polynomial &value) { return is_fixed_in(nest, value, lanes->rows, lanes->lanes); };
    if (lanes->rows) {
        bool is_shared = can_stay && !kept && is_of_panel(buffer->start) && is_of_panel(buffer->stride) &&
                         is_of_panel(buffer->loop->loop->distance);
        for (const node *repeat : buffer->repeats)
            is_shared &= is_of_panel(repeat->loop->distance);
        return is_shared && is_alone(members, lanes->head, lanes->rows);
    }
    if (route_of(members[0]).kind != ROUTE_SCATTERED)
        return false;
    buffer->filled_before = kept < around.length() ? around[kept] : NULL;
    if (buffer->filled_before && is_alone(members, buffer->filled_before->body, outside(buffer->filled_before)))
        return true;
    buffer->repeats.truncate(0);
    buffer->filled_before = buffer->loop;
    return buffer->stride.equals(buffer->size) && is_alone(members, buffer->loop->body, outside(buffer->loop));
}

void router::open_window(node *loop, const vec<const memory_use *> &places, const memory_use *first) {
    tree counter = loop->loop->counter, lane = lanes->lanes->counter;
    polynomial address = route_of(first).address, step = address.slope(counter), gap = address.slope(lane);
    std::unique_ptr<window> buffer(new window);
    buffer->loop = loop;
    buffer->start = address.without(counter);
    buffer->stride = step;
    buffer->size = first->size;
    if (step.equals(0) || !is_fixed(buffer->start, loop) || !is_fixed(step, loop) || axes_of(lanes, step) ||
        axes_of(lanes, gap) || axes_of(lanes, buffer->start.without(lane)))
        return;
    bool walks = step.is_constant() && step.constant_part() % first->size == 0 &&
                 absu_hwi(step.constant_part()) <= uint64_t(FASTEST_PACE * first->size);
    if (walks) {
        buffer->pace = step.constant_part() / first->size;
        buffer->stride = first->size;
    }
    auto_vec<const memory_use *> members;
    for (const memory_use *other : places) {
        polynomial distance = route_of(other).address - address;
        int64_t offset = distance.constant_part() / first->size;
        if (route_of(other).kind > ROUTE_SCATTERED || other->size != first->size ||
            !distance.equals(offset * first->size) || absu_hwi(offset) > uint64_t(walks ? WIDEST_LOOK : 0))
            continue;
        if (other->writes && ((buffer->is_written && buffer->written != offset) || absu_hwi(buffer->pace) != 1))
            return;
        members.safe_push(other);
        buffer->low = MIN(buffer->low, offset);
        buffer->high = MAX(buffer->high, offset);
        buffer->written = other->writes ? offset : buffer->written;
        (other->writes ? buffer->is_written : buffer->is_read) = true;
    }
    if (lanes->windows.length() == SPAR_MOST_ROOMS || !place_window(buffer.get(), members))
        return;
    for (const memory_use *member : members) {
        route &way = route_of(member);
        way.kind = ROUTE_WINDOW;
        way.buffer = buffer.get();
        way.offset = (way.address - address).constant_part() / first->size;
    }
    lanes->windows.safe_push(buffer.release());
}

void router::remember(const memory_use *load) {
    route &way = route_of(load);
    auto_vec<const memory_use *> members;
    members.safe_push(load);
    for (node *loop : around)
        if (way.kind == ROUTE_SCATTERED && loop->kind == NODE_LOOP && is_fixed(load->address, loop) &&
            is_alone(members, loop->body, outside(loop))) {
            way.kind = ROUTE_REMEMBERED;
            way.loop = loop;
        }
}

void router::visit(const sequence &nodes) {
    for (node *step : nodes) {
        auto_vec<const memory_use *> places; /* that each trip makes */
        for (node *inner : step->body)
            for (const memory_use *access : {nest->load_of(inner->statement), nest->store_of(inner->statement)})
                if (access && is_even(step) && !lanes->has_own_copy(access->local))
                    places.safe_push(access);
        for (const memory_use *access : places)
            if (access->writes && IN_RANGE(route_of(access).kind, ROUTE_ADJACENT, ROUTE_SCATTERED))
                hold_in_register(step, places, access);
        for (const memory_use *access : places)
            if (IN_RANGE(route_of(access).kind, ROUTE_ADJACENT, ROUTE_SCATTERED) && !lanes->masked.contains(step))
                open_window(step, places, access);
        const memory_use *load = step->kind == NODE_STATEMENT ? nest->load_of(step->statement) : NULL;
        if (load && !load->local && !lanes->rows && !nest->is_fatal(step->statement))
            remember(load);
        around.safe_push(step);
        visit(step->body);
        around.pop();
    }
}

route_kind direct_route(lane_region *lanes, const memory_use *access, const polynomial &address) {
    unsigned axes = axes_of(lanes, address);
    if (lanes->has_own_copy(access->local))
        return axes ? ROUTE_SCATTERED : ROUTE_PRIVATE;
    if (!(axes & BY_LANE))
        return access->writes && axes_of(lanes, gimple_assign_rhs1(access->statement)) & BY_LANE ? ROUTE_SCATTERED
                                                                                                 : ROUTE_UNIFORM;
    tree lane = lanes->lanes->counter;
    bool is_adjacent = address.slope(lane).equals(access->size) && !(axes_of(lanes, address.without(lane)) & BY_LANE);
    return is_adjacent ? ROUTE_ADJACENT : ROUTE_SCATTERED;
}

/* The outermost operand that is not made of a narrower one by conversions, sums with what the lanes share, and constant
   factors.  */
tree index_in(lane_region *lanes, tree operand) {
    tree varying = NULL_TREE;
    auto consider = [&](tree part) {
        varying = part && !varying && !is_gimple_min_invariant(part) ? index_in(lanes, part) : varying;
    };
    if (TREE_CODE(operand) != SSA_NAME) {
        for (int i = 0; EXPR_P(operand) && i < MIN(TREE_OPERAND_LENGTH(operand), 2); i++)
            consider(TREE_OPERAND(operand, i));
        return varying;
    }
    gimple *source = SSA_NAME_DEF_STMT(operand);
    if (!(axes_of(lanes, operand) & BY_LANE))
        return NULL_TREE;
    if (TYPE_PRECISION(TREE_TYPE(operand)) <= 32 || !is_gimple_assign(source) || gimple_assign_load_p(source) ||
        !is_on_demand(lanes->nest, operand))
        return operand;
    consider(gimple_assign_rhs1(source));
    consider(gimple_assign_rhs2(source));
    return varying;
}

void find_index(lane_region *lanes, const memory_use *load, route *way) {
    tree index =
        load->size >= 4 && !load->local && !load->is_aggregate() ? index_in(lanes, load->reference) : NULL_TREE;
    for (int64_t scale = 1; index && TREE_CODE(TREE_TYPE(index)) != BOOLEAN_TYPE && scale <= 8; scale *= 2)
        if (!(axes_of(lanes, way->address - skewed(lanes, polynomial_of(lanes->nest, index)) * scale) & BY_LANE)) {
            way->index = index;
            way->scale = scale;
        }
}

/* Of a member in an array of small structs, and its like.  */
unsigned spacing_of(lane_region *lanes, const memory_use *load, const polynomial &address) {
    const int WIDEST_SPACING = 6;
    tree lane = lanes->lanes->counter;
    for (int spacing = 2; spacing <= WIDEST_SPACING && !load->local && !load->is_aggregate(); spacing++)
        if (address.slope(lane).equals(spacing * load->size) && !(axes_of(lanes, address.without(lane)) & BY_LANE))
            return spacing;
    return 0;
}

bool walks_down(lane_region *lanes, const memory_use *access) {
    polynomial stride =
        access->loop && access->loop != lanes->lanes ? access->address.slope(access->loop->counter) : polynomial();
    return !axes_of(lanes, stride) && (!stride.is_constant() || absu_hwi(stride.constant_part()) >= 1024);
}

} // namespace

void choose_routes(lane_region *lanes) {
    loop_tree *nest = lanes->nest;
    for (const memory_use *access : nest->places) {
        polynomial address = skewed(lanes, access->address);
        route_kind kind = direct_route(lanes, access, address);
        route way = {};
        way.kind = way.direct = kind;
        way.address = address;
        way.walks_down = walks_down(lanes, access);
        bool is_scattered_load = kind == ROUTE_SCATTERED && !access->writes && lanes->lanes->encloses(access->loop);
        way.spacing = is_scattered_load ? spacing_of(lanes, access, address) : 0;
        if (is_scattered_load && !way.spacing)
            find_index(lanes, access, &way);
        lanes->routes.put(access, way);
    }
    router state;
    state.lanes = lanes;
    state.nest = nest;
    state.visit(lanes->head);
}
