/* Cuts a nest into phases, so that as many of its loops as possible lie in a grid.  */
#include "gcc-compat.h"

#include <spar/abi-mapping.h>

#include "schedule/mapping/mapping.h"

layout::~layout() {
    for (const auto &each : bands)
        delete each.second;
    for (const auto &each : strips)
        delete each.second;
}

void list_defined(loop_tree *nest, const sequence &nodes, vec<tree> *names) {
    for_each_node(nodes, [&](const node *step) { names_defined_by(nest, step, names); });
}

void list_used(loop_tree *nest, const sequence &nodes, vec<tree> *names) {
    hash_set<tree> seen;
    for_each_node(nodes, [&](const node *step) { names_used_by(nest, step, &seen, names); });
}

static void add_phase(mapping *plan, band grid) {
    put_fastest_last(plan->nest, &grid);
    phase *made = *plan->phases.safe_push(new phase);
    made->by_items.reset(new layout(grid));
    hold_totals(plan, made->by_items.get(), grid, grid.body);
    /* An item that fails leaves, and would not come to the barriers.  */
    if (!bitmap_empty_p(plan->nest->fatal_blocks))
        return;
    for (auto plan_shared : {plan_tiles, plan_groups}) {
        unsigned asked = plan->questions.length();
        made->shared.reset(plan_shared(plan, grid));
        if (made->shared)
            return;
        plan->questions.truncate(asked);
    }
}

/* Nothing but the program's memory lasts from one phase to the next.  */
static bool can_distribute(mapping *plan, const band &grid) {
    loop_tree *nest = plan->nest;
    bool can = bitmap_empty_p(nest->fatal_blocks) && nest->copy_pointers.is_empty() &&
               plan->phases.length() + 3 <= SPAR_MOST_PHASES;
    for (const local_array *local : nest->locals)
        can &= !local->escapes && local->scope && !local->scope->is_marked && !grid.loops.contains(local->scope);
    return can;
}

static band with_body(const band &grid, const node *part) {
    band result(grid);
    result.body.truncate(0);
    result.body.safe_splice(part->body);
    return result;
}

static void add_phases(mapping *plan, band grid);

/* Splits the body around its node number INDEX, if that can then join the grid.  */
static bool distribute(mapping *plan, const band &grid, unsigned index) {
    loop_tree *nest = plan->nest;
    node *whole = nest->new_node(NODE_LOOP);
    whole->loop = grid.along(0);
    whole->body.safe_splice(grid.body);
    auto_vec<question> questions;
    node *before = split_off(nest, whole, 0, index, &questions);
    node *middle = split_off(nest, whole, index, index + 1, &questions);
    node *after = split_off(nest, whole, index + 1, grid.body.length(), &questions);
    if (!before || !middle || !after || !has_effect(nest, middle->body))
        return false;
    band deeper = with_body(grid, middle);
    if (!deepen(plan, &deeper, NULL))
        return false;
    plan->questions.safe_splice(questions);
    if (has_effect(nest, before->body))
        add_phase(plan, with_body(grid, before));
    add_phases(plan, deeper);
    if (has_effect(nest, after->body))
        add_phases(plan, with_body(grid, after));
    return true;
}

static void add_phases(mapping *plan, band grid) {
    while (deepen(plan, &grid, NULL)) {}
    for (unsigned i = 0; i < grid.body.length(); i++)
        if (grid.body[i]->kind == NODE_LOOP && can_distribute(plan, grid) && distribute(plan, grid, i))
            return;
    add_phase(plan, grid);
}

static bool is_as_written(const phase &only) {
    const layout &kernel = *only.by_items;
    for (unsigned i = 0; i < kernel.grid.loops.length(); i++)
        if (!kernel.grid.loops[i]->is_marked || kernel.grid.loops[i]->depth != i + 1)
            return false;
    return !only.shared && kernel.accumulators.is_empty();
}

bool find_mapping(mapping *plan) {
    loop_tree *nest = plan->nest;
    for (const memory_use *access : nest->places)
        if (access->address.is_too_large)
            return nest->why_not.note("has a subscript with too many terms", access->statement);
    band grid;
    grid.body.safe_splice(nest->root);
    while (!grid.loops.contains(nest->innermost_marked))
        if (!deepen(plan, &grid, NULL))
            return nest->why_not.note("its iterations never end");
    add_phases(plan, grid);
    for (gimple *load : nest->hoisted)
        ask_if_unchanged(nest, nest->load_of(load), &plan->questions);
    return plan->phases.length() > 1 || !is_as_written(*plan->phases[0]) ||
           nest->why_not.note("no loop inside it can be shared out");
}

static void report_layout(const layout &kernel, hash_set<const nest_loop *> *reported) {
    for (const nest_loop *loop : kernel.grid.loops)
        if (!loop->is_marked && !reported->add(loop))
            inform(location_of(loop), "on a device, this loop is a dimension of the grid");
    if (kernel.tiles)
        inform(location_of(kernel.longest), "on a device, this loop works on tiles in local memory and registers");
    for (const nest_loop *loop : kernel.together_loops)
        inform(location_of(loop), "on a device, a work-group may take the trips of this loop together");
}

void report_mapping(const mapping &plan) {
    hash_set<const nest_loop *> reported;
    for (const phase *each : plan.phases)
        report_layout(each->shared ? *each->shared : *each->by_items, &reported);
}
