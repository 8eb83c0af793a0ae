/* An element that a loop stores in each trip, as `c[i][j]` in `for k: c[i][j] += ...`, waits in a register.  */
#include "gcc-compat.h"

#include "schedule/mapping/mapping.h"

/* The counters of the band do not move while one work-item runs a loop, even one that was written around them.  */
static bool stays_in_place(loop_tree *nest, const band &loops, const memory_use *store, const nest_loop *loop) {
    return !store->address.has_atom([&](tree atom) {
        return !loops.loops.contains(nest->loop_counted_by(atom)) && !is_fixed_in(nest, atom, loop);
    });
}

void hold_totals_of_loop(mapping *plan, layout *kernel, const band &loops, node *loop) {
    loop_tree *nest = plan->nest;
    for (const node *step : loop->body) {
        const memory_use *store = step->kind == NODE_STATEMENT ? nest->store_of(step->statement) : NULL;
        if (!store || !loop->loop->is_regular() || kernel->holder_of(store) || store->is_aggregate() ||
            POINTER_TYPE_P(TREE_TYPE(store->reference)) || !has_one_pointer(store) ||
            !stays_in_place(nest, loops, store, loop->loop))
            continue;
        auto_vec<const memory_use *> members;
        for_each_place(nest, loop->body, [&](const memory_use *other) {
            if (other->is_like(store))
                members.safe_push(other);
        });
        if (!ask_if_alone(nest, members, loop->body, loop->loop->outer, &plan->questions))
            continue;
        bool is_read_first = members[0] != store;
        kernel->accumulators.safe_push(new accumulator{.loop = loop, .store = store, .is_read_first = is_read_first});
        for (const memory_use *member : members)
            kernel->held.put(member, kernel->accumulators.last());
    }
}

void hold_totals(mapping *plan, layout *kernel, const band &loops, const sequence &nodes) {
    for_each_node(nodes, [&](node *step) {
        if (step->kind == NODE_LOOP)
            hold_totals_of_loop(plan, kernel, loops, step);
    });
}
