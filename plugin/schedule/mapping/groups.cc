/* Which of one point's loops the items of a work-group can take together.  */
#include "gcc-compat.h"

#include <spar/abi-kernel.h>

#include "schedule/mapping/mapping.h"

/* In bytes: of the arrays that go to local memory, and of what one trip passes from its head to its tail.  */
static const HOST_WIDE_INT MOST_COMMON_BYTES = 20 << 10, MOST_PASSED_BYTES = 32;

static const HOST_WIDE_INT LOCAL_BYTES = 46 << 10, LARGEST_GROUP = 512;

static const int64_t SHORTEST_STRIP = 32;

namespace {

struct group_finder {
    mapping *plan;
    loop_tree *nest;
    layout *kernel;
    auto_vec<const nest_loop *> scopes = {}; /* in which an item keeps its arrays to itself */
    double longest = 0;
    HOST_WIDE_INT passed_bytes = 0;
    bool has_lone_loops = false, gains_coalescing = false;

    void note_loop(const nest_loop *loop, const sequence &nodes);
    bool add_band(node *loop);
    bool can_pass(const node *loop, strip *made);
    bool add_strip(node *loop);
    bool visit(const sequence &nodes);
    bool find_common_arrays();
};

void group_finder::note_loop(const nest_loop *loop, const sequence &nodes) {
    scopes.safe_push(loop);
    kernel->together_loops.safe_push(loop);
    if (trips_of(loop) > longest) {
        longest = trips_of(loop);
        kernel->longest = loop;
    }
    for_each_place(nest, nodes, [&](const memory_use *access) {
        const nest_loop *fastest = kernel->grid.loops.last();
        bool is_shared = is_fixed_in(nest, access->address.without(loop->counter), fastest);
        gains_coalescing |= !access->local && walks_along(access, loop) && !walks_along(access, fastest) && !is_shared;
    });
}

bool group_finder::add_band(node *loop) {
    std::unique_ptr<band> made(new band);
    made->body.safe_push(loop);
    while (deepen(plan, made.get(), loop->loop)) {}
    if (made->loops.is_empty())
        return false;
    put_fastest_last(nest, made.get());
    note_loop(made->loops.last(), made->body);
    scopes.safe_push(loop->loop);
    band all(*made);
    all.loops.safe_splice(kernel->grid.loops);
    hold_totals(plan, kernel, all, made->body);
    kernel->bands.put(loop, made.release());
    return true;
}

bool group_finder::can_pass(const node *loop, strip *made) {
    auto_vec<tree> defined, used;
    list_defined(nest, made->head, &defined);
    list_used(nest, made->tail, &used);
    HOST_WIDE_INT bytes = 0;
    bool can = true, has_loads = false;
    for (tree name : used) {
        if (!defined.contains(name))
            continue;
        made->passed.safe_push(name);
        bytes += int_size_in_bytes(TREE_TYPE(name));
        can &= !POINTER_TYPE_P(TREE_TYPE(name));
    }
    for (gphi *carried : loop->loop->carried)
        can &= !POINTER_TYPE_P(TREE_TYPE(gimple_phi_result(carried)));
    for_each_place(nest, made->head, [&](const memory_use *access) { has_loads |= !access->writes; });
    for_each_place(nest, made->tail, [&](const memory_use *access) {
        can &= !access->local || !loop->loop->encloses(access->local->scope);
    });
    for_each_node(made->tail, [&](const node *step) { can &= step->kind != NODE_LOOP; });
    passed_bytes = MAX(passed_bytes, MIN(bytes, MOST_PASSED_BYTES));
    return can && has_loads && bytes <= MOST_PASSED_BYTES;
}

bool group_finder::add_strip(node *step) {
    nest_loop *loop = step->loop;
    if (!loop->is_regular() || has_unknown_call(nest, step->body) ||
        (loop->distance.is_constant() && loop->distance.constant_part() < SHORTEST_STRIP * loop->step))
        return false;
    lane_region lanes;
    lanes.nest = nest;
    lanes.lanes = loop;
    for_each_place(nest, step->body, [&](const memory_use *access) {
        if (kernel->holder_of(access))
            lanes.totals.add(access);
    });
    divide_body(&lanes, step->body);
    std::unique_ptr<strip> made(new strip);
    made->head.safe_splice(lanes.head);
    made->tail.safe_splice(lanes.tail);
    if (!can_pass(step, made.get()) ||
        !ask_if_independent(nest, loop, loop->outer, made->head, made->tail, &lanes.questions, NULL))
        return false;
    plan->questions.safe_splice(lanes.questions);
    note_loop(loop, made->head);
    hold_totals(plan, kernel, kernel->grid, made->head);
    kernel->strips.put(step, made.release());
    return true;
}

/* Returns whether the group takes any loop in them together.  */
bool group_finder::visit(const sequence &nodes) {
    bool has_any = false;
    for (node *step : nodes) {
        bool is_together = step->kind == NODE_LOOP && add_band(step);
        if (step->kind == NODE_LOOP && !is_together) {
            hold_totals_of_loop(plan, kernel, kernel->grid, step);
            is_together = add_strip(step);
        }
        is_together = is_together || visit(step->body);
        if (is_together)
            kernel->together.add(step);
        has_lone_loops |= step->kind == NODE_LOOP && !is_together;
        has_any |= is_together;
    }
    return has_any;
}

bool group_finder::find_common_arrays() {
    HOST_WIDE_INT bytes = 0;
    for (const local_array *local : nest->locals) {
        bool is_own = false;
        for (const nest_loop *scope : scopes)
            is_own |= scope->encloses(local->scope);
        if (is_own)
            continue;
        kernel->common_arrays.safe_push(local->decl);
        bytes += int_size_in_bytes(TREE_TYPE(local->decl));
    }
    if (bytes > MOST_COMMON_BYTES)
        return false;
    kernel->largest_size = MIN((LOCAL_BYTES - bytes) / (SPAR_STRIP * passed_bytes + 8), LARGEST_GROUP);
    return true;
}

} // namespace

layout *plan_groups(mapping *plan, const band &grid) {
    std::unique_ptr<layout> kernel(new layout(grid));
    group_finder finder = {.plan = plan, .nest = plan->nest, .kernel = kernel.get()};
    if (!finder.visit(grid.body) || !finder.find_common_arrays())
        return NULL;
    kernel->suits_long_grids = finder.gains_coalescing && !finder.has_lone_loops;
    return kernel.release();
}
