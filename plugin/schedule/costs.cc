/* A rough model of time, in cycles.  It only has to rank the schedules of one nest; where it is unsure, they are timed.  */
#include "gcc-compat.h"

#include "schedule/schedule.h"

static const double UNKNOWN_TRIPS = 64;
static const double OPERATION = 0.4, DIVISION = 5, CALL = 25, BRANCH = 1.5, LOAD = 0.5, STORE = 1;
static const double FAR_STRIDE = 1.5; /* more, for an access that each trip makes in another cache line */
static const double CHAIN = 3;        /* the latency of a sum or a product */
static const double LANE_BY_LANE = 2.5, GATHER = 1.3, TRANSPOSITION = 0.35;
static const double UNEVEN = 1.5; /* lanes wait for the slowest */
static const double VECTOR_BITS = 384, VECTOR_OPERATION = 0.7, VECTOR_DIVISION = 8, ROWS = 4;

double trips_of(const nest_loop *loop) {
    bool is_known = loop->is_counted() && loop->distance.is_constant();
    return is_known ? MIN(MAX(double(loop->distance.constant_part()) / loop->step, 1), UNKNOWN_TRIPS) : UNKNOWN_TRIPS;
}

internal_fn vector_function_of(gimple *statement) {
    internal_fn function = gimple_call_builtin_p(statement, BUILT_IN_NORMAL)
                               ? associated_internal_fn(gimple_call_fndecl(statement))
                               : IFN_LAST;
    for (internal_fn known :
         {IFN_SQRT, IFN_FLOOR, IFN_CEIL, IFN_TRUNC, IFN_RINT, IFN_NEARBYINT, IFN_COPYSIGN, IFN_FMA, IFN_FMIN, IFN_FMAX})
        if (function == known)
            return function;
    return IFN_LAST;
}

static bool is_slow(gimple *statement) {
    if (is_gimple_call(statement))
        return vector_function_of(statement) == IFN_SQRT;
    return gimple_assign_rhs_code(statement) == RDIV_EXPR || divides_integers(statement);
}

static bool is_real_call(gimple *statement) {
    return is_gimple_call(statement) && vector_function_of(statement) == IFN_LAST;
}

static double access_cost(const memory_use *access) {
    polynomial stride = access->loop ? access->address.slope(access->loop->counter) : polynomial();
    bool is_near = stride.is_constant() && absu_hwi(stride.constant_part()) <= 32;
    return (access->writes ? STORE : LOAD) + (is_near ? 0 : FAR_STRIDE);
}

/* The integer operations that give a value, and have no nodes.  Subscripts cost little.  */
template <typename visitor>
static void for_each_implied(loop_tree *nest, tree name, hash_set<tree> *seen, visitor visit) {
    if (TREE_CODE(name) != SSA_NAME || is_invariant(nest, name) || !is_on_demand(nest, name) || seen->add(name))
        return;
    visit(name);
    if (const induction *stepping = nest->inductions.get(name)) {
        induction found = *stepping;
        for_each_implied(nest, found.start, seen, visit);
        return for_each_implied(nest, found.step, seen, visit);
    }
    ssa_op_iter iterator;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND (operand, SSA_NAME_DEF_STMT(name), iterator, SSA_OP_USE)
        for_each_implied(nest, operand, seen, visit);
}

template <typename visitor> static void for_each_implied(loop_tree *nest, const node *step, visitor visit) {
    hash_set<tree> seen;
    auto follow = [&](tree name) { for_each_implied(nest, name, &seen, visit); };
    if (step->kind == NODE_COPIES || step->kind == NODE_LOOP)
        for_each_copy(nest, step->loop ? step->loop->entry : step->path, [&](tree, tree value) { follow(value); });
    if (nest->store_of(step->statement))
        return follow(gimple_assign_rhs1(step->statement));
    ssa_op_iter iterator;
    tree operand;
    if (step->statement && !nest->load_of(step->statement))
        FOR_EACH_SSA_TREE_OPERAND (operand, step->statement, iterator, SSA_OP_USE)
            follow(operand);
}

/* How long a value takes to follow from what the trip before has left; negative if it does not.  */
static double latency_of(loop_tree *nest, const node *loop, tree name, hash_map<tree, double> *known) {
    if (TREE_CODE(name) != SSA_NAME || is_fixed_in(nest, name, loop->loop) || nest->inductions.get(name))
        return -1;
    if (double *found = known->get(name))
        return *found;
    gimple *source = SSA_NAME_DEF_STMT(name);
    double latest = -1;
    if (gphi *join = dyn_cast<gphi *>(source))
        return loop->loop->carried.contains(join) ? 0 : -1;
    if (const memory_use *load = nest->load_of(source)) {
        polynomial earlier = load->address + load->address.slope(loop->loop->counter);
        for_each_place(nest, loop->body, [&](const memory_use *store) {
            latest = store->writes && store->address == earlier ? 0 : latest;
        });
        return latest;
    }
    ssa_op_iter iterator;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND (operand, source, iterator, SSA_OP_USE) {
        double own = latency_of(nest, loop, operand, known);
        latest = MAX(latest, own);
    }
    if (latest >= 0)
        latest += is_slow(source) ? 3 * DIVISION : SCALAR_FLOAT_TYPE_P(TREE_TYPE(name)) ? CHAIN : 1;
    known->put(name, latest);
    return latest;
}

static double chain_of(loop_tree *nest, const node *loop) {
    hash_map<tree, double> known;
    double longest = 0;
    for (gphi *join : loop->loop->carried) {
        double latency = latency_of(nest, loop, PHI_ARG_DEF_FROM_EDGE(join, loop->loop->back), &known);
        longest = MAX(longest, MAX(latency, 1));
    }
    for (const node *step : loop->body)
        if (nest->store_of(step->statement)) {
            double latency = latency_of(nest, loop, gimple_assign_rhs1(step->statement), &known);
            longest = MAX(longest, latency);
        }
    return longest;
}

double scalar_cost(loop_tree *nest, const node *step) {
    if (step->statement && nest->is_fatal(step->statement))
        return 0;
    double cost = step->kind == NODE_IF ? BRANCH : 0, inside = 0;
    for_each_implied(nest, step, [&](tree) { cost += OPERATION; });
    for (const memory_use *access : {nest->load_of(step->statement), nest->store_of(step->statement)})
        cost += access ? access_cost(access) : 0;
    if (step->kind == NODE_STATEMENT && !gimple_assign_single_p(step->statement))
        cost += is_real_call(step->statement) ? CALL : is_slow(step->statement) ? DIVISION : OPERATION;
    for (const node *inner : step->body)
        inside += scalar_cost(nest, inner);
    if (step->kind != NODE_LOOP)
        return cost + inside;
    double chain = chain_of(nest, step);
    return cost + trips_of(step->loop) * MAX(inside + OPERATION, chain);
}

namespace {

/* For one trip of the lanes' loop, by how it shrinks with more lanes.  */
struct lane_cost {
    double vector = 0, uniform = 0, each_lane = 0;
};

struct meter {
    lane_region *lanes;
    loop_tree *nest;
    lane_cost total;

    void note_value(tree type, unsigned axes) {
        if (axes & BY_LANE)
            lanes->widest = MAX(lanes->widest, TYPE_PRECISION(type) > 32 ? 64 : 32);
    }
    void add_operation(tree type, unsigned axes, double weight, bool is_slow = false);
    void add_access(const memory_use *access, route_kind kind, double weight);
    void add_statement(gimple *statement, double weight);
    void add_loop(node *loop, double weight);
    void add(const sequence &nodes, double weight);
};

void meter::add_operation(tree type, unsigned axes, double weight, bool is_slow) {
    note_value(type, axes);
    lanes->operations += axes & BY_LANE;
    weight /= lanes->rows && !(axes & BY_ROW) ? ROWS : 1;
    if (axes & BY_LANE)
        total.vector += weight * (is_slow ? VECTOR_DIVISION : VECTOR_OPERATION);
    else
        total.uniform += weight * (is_slow ? DIVISION : OPERATION);
}

void meter::add_access(const memory_use *access, route_kind kind, double weight) {
    const route &way = lanes->route_of(access);
    if (!access->is_aggregate())
        note_value(TREE_TYPE(access->reference), kind == ROUTE_UNIFORM ? 0 : BY_LANE);
    lanes->is_plain &= kind == ROUTE_ADJACENT || (kind == ROUTE_UNIFORM && !access->writes);
    weight /= lanes->rows && !(axes_of(lanes, way.address) & BY_ROW) ? ROWS : 1;
    lanes->is_scattered |= kind == ROUTE_SCATTERED;
    lanes->walks_down |= kind == ROUTE_ADJACENT && way.walks_down;
    lanes->row_operands += axes_of(lanes, way.address) == BY_ROW && access->loop != lanes->rows;
    if (kind == ROUTE_SCATTERED && way.index) {
        total.each_lane += weight * GATHER;
        note_value(TREE_TYPE(way.index), BY_LANE);
        hash_set<tree> seen;
        for_each_implied(nest, way.index, &seen,
                         [&](tree name) { add_operation(TREE_TYPE(name), axes_of(lanes, name), weight); });
    } else if (kind == ROUTE_SCATTERED && way.spacing)
        total.vector += weight * way.spacing * (LOAD + VECTOR_OPERATION);
    else if (kind == ROUTE_UNIFORM)
        total.uniform += weight * access_cost(access);
    else if (kind == ROUTE_SCATTERED)
        total.each_lane += weight * (LANE_BY_LANE + access_cost(access));
    else if (kind != ROUTE_ACCUMULATOR)
        total.vector +=
            weight * 2 * (kind == ROUTE_ADJACENT && access->loop != lanes->lanes ? access_cost(access) : LOAD);
}

void meter::add_statement(gimple *statement, double weight) {
    const memory_use *access = nest->load_of(statement) ? nest->load_of(statement) : nest->store_of(statement);
    if (access)
        return add_access(access, lanes->route_of(access).kind, weight);
    tree result = gimple_get_lhs(statement);
    unsigned axes = result ? axes_of(lanes, result) : 0;
    bool is_wide = result && TYPE_PRECISION(TREE_TYPE(result)) > 32;
    lanes->is_plain &= !is_gimple_call(statement) && !divides_integers(statement);
    if (is_real_call(statement) || (divides_integers(statement) && is_wide))
        (axes & BY_LANE ? total.each_lane : total.uniform) += weight * (CALL + LANE_BY_LANE);
    if (result)
        add_operation(TREE_TYPE(result), axes, weight, is_slow(statement));
    /* These go through a wider type.  */
    if (divides_integers(statement) ||
        (is_gimple_assign(statement) && gimple_assign_rhs_code(statement) == FIX_TRUNC_EXPR &&
         TYPE_UNSIGNED(TREE_TYPE(result)) && TYPE_PRECISION(TREE_TYPE(result)) == 32))
        note_value(double_type_node, axes);
}

void meter::add_loop(node *loop, double weight) {
    bool is_uneven = axes_of_count(lanes, loop->loop) ||
                     (!loop->body.is_empty() && lanes->masked.contains(loop->body[0]) && !loop->loop->is_regular());
    double trips = trips_of(loop->loop);
    lanes->has_inner_loops = true;
    lanes->has_uneven_loops |= is_uneven;
    unsigned carried = 0;
    for (gphi *join : loop->loop->carried) {
        note_value(TREE_TYPE(gimple_phi_result(join)), axes_of(lanes, gimple_phi_result(join)));
        carried += axes_of(lanes, gimple_phi_result(join)) & BY_LANE;
    }
    if (axes_of_count(lanes, loop->loop))
        note_value(TREE_TYPE(gimple_cond_lhs(gsi_stmt(gsi_last_bb(loop->loop->exit->src)))), BY_LANE);
    for (const accumulator *held : lanes->accumulators) {
        carried += held->loop == loop;
        if (held->loop == loop)
            add_access(held->store, lanes->route_of(held->store).direct, 2 * weight);
    }
    lanes->carried = MAX(lanes->carried, carried);
    for (const window *buffer : lanes->windows) {
        double fills = buffer->loop != loop            ? 0
                       : buffer->filled_before == loop ? buffer->is_read + buffer->is_written
                                                       : 1 / UNKNOWN_TRIPS;
        total.each_lane += weight * trips * fills * TRANSPOSITION * absu_hwi(buffer->pace) *
                           (buffer->size == 4   ? 1
                            : buffer->size == 8 ? 2
                                                : 6);
    }
    add(loop->body, weight * trips * (is_uneven ? UNEVEN : 1));
}

void meter::add(const sequence &nodes, double weight) {
    for (node *step : nodes) {
        double own = step->statement && nest->is_fatal(step->statement) ? 0 : weight;
        lanes->is_plain &= step->kind == NODE_STATEMENT;
        for_each_implied(nest, step, [&](tree name) { add_operation(TREE_TYPE(name), axes_of(lanes, name), own); });
        if (step->kind == NODE_STATEMENT)
            add_statement(step->statement, own);
        if (step->kind == NODE_IF) {
            add_operation(TREE_TYPE(gimple_cond_lhs(step->statement)), axes_of_test(lanes, step->statement), 2 * own);
            total.uniform += own * BRANCH;
        }
        if (step->kind == NODE_COPIES)
            for_each_copy(nest, step->path, [&](tree variable, tree) {
                add_operation(TREE_TYPE(variable), axes_of(lanes, variable), lanes->masked.contains(step) ? own : 0);
            });
        if (step->kind == NODE_LOOP)
            add_loop(step, weight);
        else
            add(step->body, weight);
    }
}

} // namespace

void measure_region(lane_region *lanes) {
    meter state = {.lanes = lanes, .nest = lanes->nest, .total = {}};
    state.add(lanes->head, 1);
    double width = VECTOR_BITS / lanes->widest, trips = trips_of(lanes->lanes), tail = 0;
    for (const node *step : lanes->tail)
        tail += scalar_cost(lanes->nest, step);
    lanes->is_plain &= lanes->tail.is_empty();
    double groups = MAX(trips / width, 1);
    lanes->cost = groups * (state.total.vector + state.total.uniform / 2) +
                  trips * (state.total.each_lane + (lanes->tail.is_empty() ? 0 : MAX(tail + 1, CHAIN)));
    lanes->cost *= lanes->rows ? trips_of(lanes->rows) : 1;
}
