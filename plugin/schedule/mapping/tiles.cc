/* Whether two loops of a grid share the loads of the loop inside them, as in a matrix product.  */
#include "gcc-compat.h"

#include <spar/abi-kernel.h>

#include "schedule/mapping/mapping.h"

/* Each point's statements are repeated for all the points of a work-item.  */
static const unsigned MOST_TILE_NODES = 80;

/* The bytes of the registers for one work-item's totals.  */
static const unsigned MOST_TOTALS = 256;

/* The buffers of a tile with small squares take 1,088 times this in local memory.  */
static const unsigned MOST_STAGED_BYTES = 40;

namespace {

struct tile_finder {
    loop_tree *nest;
    layout *kernel;
    tile *result;
    const node *loop;
    lane_region axes;
    hash_set<tree> staged_by_row, staged_by_lane;

    tile_finder(loop_tree *nest, layout *kernel, const node *loop)
        : nest(nest), kernel(kernel), result(kernel->tiles.get()), loop(loop), axes() {}

    bool stage(node *step);
    bool divide();
    unsigned list_passed(staged_values *values, hash_set<tree> &staged);
    bool choose_side();
};

/* A load, or what follows from the loads of one side alone.  */
bool tile_finder::stage(node *step) {
    const memory_use *load = nest->load_of(step->statement);
    tree name = gimple_get_lhs(step->statement);
    if (kernel->holder_of(load) || nest->store_of(step->statement) || POINTER_TYPE_P(TREE_TYPE(name)) ||
        (load && !has_one_pointer(load)))
        return false;
    auto_vec<tree> used;
    list_used(nest, one_node(step), &used);
    bool is_by_row = true, is_by_lane = true;
    for (tree operand : used) {
        is_by_row &= staged_by_row.contains(operand);
        is_by_lane &= staged_by_lane.contains(operand);
    }
    if ((!load && used.is_empty()) || (!is_by_row && !is_by_lane))
        return false;
    unsigned differs = axes_of(&axes, name);
    is_by_row &= !(differs & BY_LANE);
    if (!is_by_row && (!is_by_lane || (differs & BY_ROW)))
        return false;
    staged_values &values = is_by_row ? result->by_row : result->by_lane;
    (is_by_row ? staged_by_row : staged_by_lane).add(name);
    values.statements.safe_push(step);
    values.walks |= load && walks_along(load, loop->loop);
    return true;
}

/* What is left runs for points past the grid's edge too, so it must touch no memory, and not fault.  */
bool tile_finder::divide() {
    for (node *step : loop->body)
        if (step->kind != NODE_STATEMENT || !stage(step))
            result->rest.safe_push(step);
    bool is_pure = true;
    for_each_place(nest, result->rest, [&](const memory_use *access) { is_pure &= kernel->holder_of(access) != NULL; });
    for_each_node(result->rest,
                  [&](const node *step) { is_pure &= !step->statement || !divides_integers(step->statement); });
    return is_pure;
}

/* Returns their bytes.  */
unsigned tile_finder::list_passed(staged_values *values, hash_set<tree> &staged) {
    auto_vec<tree> used;
    list_used(nest, result->rest, &used);
    unsigned bytes = 0;
    for (tree name : used) {
        if (!staged.contains(name))
            continue;
        values->passed.safe_push(name);
        bytes += int_size_in_bytes(TREE_TYPE(name));
        result->widest = MAX(result->widest, unsigned(int_size_in_bytes(TREE_TYPE(name))));
    }
    return bytes;
}

bool tile_finder::choose_side() {
    unsigned of_rows = list_passed(&result->by_row, staged_by_row),
             of_lanes = list_passed(&result->by_lane, staged_by_lane);
    unsigned totals = 0;
    for (const accumulator *held : kernel->accumulators)
        totals += MAX(held->store->size, 4);
    for (gphi *carried : loop->loop->carried)
        totals += MAX(int_size_in_bytes(TREE_TYPE(gimple_phi_result(carried))), 4);
    result->staged_bytes = of_rows + of_lanes;
    auto fits = [&](unsigned side) {
        return totals * side * side <= MOST_TOTALS &&
               result->staged_bytes * side <= MOST_STAGED_BYTES * SPAR_SMALL_SIDE;
    };
    kernel->largest_size = fits(SPAR_LARGE_SIDE) ? SPAR_LARGE_SIDE : SPAR_SMALL_SIDE;
    return of_rows && of_lanes && fits(SPAR_SMALL_SIDE);
}

/* The position of the body's one loop, or -1.  */
int find_inner_loop(loop_tree *nest, const band &grid) {
    unsigned nodes = 0, loops = 0;
    bool is_plain = !has_unknown_call(nest, grid.body);
    for_each_node(grid.body, [&](const node *step) {
        nodes++;
        loops += step->kind == NODE_LOOP;
    });
    for_each_place(nest, grid.body, [&](const memory_use *access) { is_plain &= !access->local; });
    for (unsigned i = 0; is_plain && loops == 1 && nodes <= MOST_TILE_NODES && i < grid.body.length(); i++)
        if (grid.body[i]->kind == NODE_LOOP && grid.body[i]->loop->is_regular())
            return i;
    return -1;
}

int64_t skew_of(const nest_loop *rows, const nest_loop *lanes) {
    polynomial slope = lanes->start.slope(rows->counter);
    return slope.is_constant() && lanes->step == 1 && rows->encloses(lanes) ? MAX(slope.constant_part(), 0) : 0;
}

layout *try_tile(mapping *plan, const band &grid, unsigned position) {
    loop_tree *nest = plan->nest;
    std::unique_ptr<layout> kernel(new layout(grid));
    kernel->tiles.reset(new tile);
    tile_finder finder(nest, kernel.get(), grid.body[position]);
    finder.axes.nest = nest;
    finder.axes.lanes = grid.along(0);
    finder.axes.rows = grid.along(1);
    finder.axes.skew = finder.result->skew = skew_of(finder.axes.rows, finder.axes.lanes);
    finder.result->position = position;
    const nest_loop *loop = kernel->longest = finder.loop->loop;
    if (!is_affine(nest, loop->distance) || loop->distance.holds(finder.axes.rows->counter) ||
        loop->distance.holds(finder.axes.lanes->counter) ||
        (loop->needs_entry_test && (!is_affine(nest, loop->start) || axes_of(&finder.axes, loop->start))))
        return NULL;
    hold_totals(plan, kernel.get(), grid, grid.body);
    return finder.divide() && finder.choose_side() ? kernel.release() : NULL;
}

} // namespace

layout *plan_tiles(mapping *plan, const band &grid) {
    int position = find_inner_loop(plan->nest, grid);
    if (position < 0 || grid.loops.length() < 2 || !plan->nest->copy_pointers.is_empty())
        return NULL;
    if (layout *found = try_tile(plan, grid, position))
        return found;
    if (grid.loops.length() == 2)
        return NULL;
    band turned(grid);
    std::swap(turned.loops[0], turned.loops[1]);
    return try_tile(plan, turned, position);
}
