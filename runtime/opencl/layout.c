/* Deals a grid out to work-groups.  */
#include "opencl/opencl.h"

enum {
    GROUP_WIDTH = 64,
    SMALLEST_GROUP = 32,
    /* Rows share their work-item's set-up and a stencil's loads.  A grid takes them only if it still fills the device.
        */
    FEWEST_ROW_ITEMS_PER_UNIT = 1024,
    /* As many as a GPU's unit runs at once.  More would only leave more partial results to merge.  */
    STRIDING_ITEMS_PER_UNIT = 2048
};

unsigned opencl_choose_form(const struct spar_grid *grid, bool may_overlap, bool has_offsets) {
    unsigned form = may_overlap ? MAY_OVERLAP : has_offsets ? 0 : NO_OFFSETS;
    if (grid->shape.size)
        form |= (unsigned)__builtin_ctz(grid->shape.size) << SIZE_SHIFT;
    if (runs_on_any_grid(grid))
        return form;
    double iterations = 1;
    for (unsigned d = 0; d < grid->rank; d++) {
        iterations *= grid->size[d];
        if (grid->size[d] > SPAR_TILE_LIMIT(d) || grid->may_start_late)
            form |= TILED;
    }
    if ((grid->needs & SPAR_NEEDS_ROWS) && (opencl_device.type & CL_DEVICE_TYPE_GPU) && grid->size[1] >= 4 * ROWS &&
        iterations / ROWS >= (double)opencl_device.units * FEWEST_ROW_ITEMS_PER_UNIT)
        form |= IN_ROWS;
    return form;
}

/* A group's sides are powers of two.  It is at most GROUP_WIDTH wide while there are rows to fill
   it with, so that a stencil's neighbours share a cache.  Some drivers compile a kernel again for
   each shape, so a single dimension always takes the same one.  */
static void shape_group(const struct spar_grid *grid, size_t items, size_t group[]) {
    size_t taken = 1, width = grid->shape.width ? grid->shape.width : GROUP_WIDTH;
    for (unsigned d = 0; d < grid->rank; d++) {
        size_t wanted = d == 0 ? smaller(grid->size[d], width) : grid->size[d];
        for (; group[d] < wanted && taken * 2 <= items && group[d] * 2 <= opencl_device.largest_group[d]; taken *= 2)
            group[d] *= 2;
    }
    for (; taken * 2 <= items && group[0] * 2 <= opencl_device.largest_group[0]; taken *= 2)
        group[0] *= 2;
}

/* Where there are too few groups for a dimension, each still takes the same number of steps, or nearly.  */
static void count_groups(const struct spar_grid *grid, const size_t *per_group, size_t most, size_t groups[]) {
    for (unsigned d = 0; d < grid->rank; d++) {
        size_t wanted = parts_of(grid->size[d], per_group[d]);
        groups[d] = parts_of(wanted, parts_of(wanted, smaller(most, SPAR_TILE_LIMIT(d))));
        most /= groups[d];
    }
}

static bool lay_out_members(const struct spar_grid *grid, struct spar_layout *layout, struct spar_fault *fault) {
    if (grid->members > opencl_device.largest_group[0])
        return opencl_fail(fault, "a work-group of %zu items is past the device's limit of %zu; use smaller tiles",
                           grid->members, opencl_device.largest_group[0]);
    count_groups(grid, layout->group, smaller(grid->most_owners, SPAR_TILE_LIMIT(0) / grid->members), layout->groups);
    layout->group[0] = grid->members;
    return true;
}

static bool lay_out_squares(const struct spar_built_kernel *kernel, struct spar_layout *layout,
                            struct spar_fault *fault) {
    layout->group[0] = layout->group[1] = SPAR_TILE_ITEMS;
    return kernel->most_items >= SPAR_TILE_ITEMS * SPAR_TILE_ITEMS ||
           opencl_fail(fault, "its work-groups are too small for tiles");
}

/* A short grid is spread over all of a GPU's units.  */
static size_t items_in_group(const struct spar_grid *grid, size_t iterations) {
    if (grid->shape.items)
        return grid->shape.items;
    size_t items = SPAR_GROUP_ITEMS;
    while ((opencl_device.type & CL_DEVICE_TYPE_GPU) && items > SMALLEST_GROUP &&
           iterations < items * opencl_device.units)
        items /= 2;
    return items;
}

bool opencl_lay_out(const struct spar_built_kernel *kernel, const struct spar_grid *grid, struct spar_layout *layout,
                    struct spar_fault *fault) {
    *layout = (struct spar_layout){.group = {1, 1, 1}, .groups = {1, 1, 1}};
    if (grid->needs & SPAR_NEEDS_MEMBERS)
        return lay_out_members(grid, layout, fault);
    if (grid->needs & SPAR_NEEDS_SQUARES)
        return lay_out_squares(kernel, layout, fault);
    struct spar_grid line = {.rank = 1, .size = {1}};
    for (unsigned d = 0; d < grid->rank; d++)
        line.size[0] *= grid->size[d];
    const struct spar_grid *dealt = grid->needs & SPAR_NEEDS_STRETCHES ? &line : grid;
    shape_group(dealt, smaller(smaller(kernel->most_items, items_in_group(grid, line.size[0])), grid->most_owners),
                layout->group);
    if (!runs_on_any_grid(grid))
        return true;
    size_t items = smaller(grid->most_owners, (size_t)opencl_device.units * STRIDING_ITEMS_PER_UNIT);
    count_groups(dealt, layout->group, items / (layout->group[0] * layout->group[1] * layout->group[2]),
                 layout->groups);
    return true;
}
