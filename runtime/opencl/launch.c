/* Sets a kernel's arguments and queues it, in tiles if the grid is too large for one launch.  */
#include "opencl/opencl.h"

/* A driver need not start on a queue until it is told to.  */
enum { LAUNCHES_PER_FLUSH = 64 };

/* Setting an argument costs a good part of a launch, and most are as they were.  */
static bool set_argument(struct spar_built_kernel *kernel, size_t index, struct spar_parameter argument,
                         struct spar_fault *fault) {
    if (index >= kernel->parameter_count)
        return opencl_check(CL_INVALID_ARG_INDEX, "clSetKernelArg", fault);
    struct spar_parameter *as_set = &kernel->as_set[index];
    if (as_set->size == argument.size && as_set->value == argument.value)
        return true;
    as_set->size = SIZE_MAX;
    if (!OPENCL_CALL(fault, clSetKernelArg, kernel->handle, index, argument.size ? argument.size : sizeof(cl_mem),
                     &argument.value))
        return false;
    *as_set = argument;
    return true;
}

/* A new buffer may have the handle of one that was released.  */
static void forget_stale_arguments(struct spar_built_kernel *kernel) {
    unsigned released = opencl_buffers_released;
    if (kernel->buffers_released == released)
        return;
    kernel->buffers_released = released;
    for (size_t i = 0; i < kernel->parameter_count; i++)
        kernel->as_set[i].size = SIZE_MAX;
}

/* An event would cost more than the launch.  A kernel that the device cannot run fails the first time.  */
static bool enqueue(struct spar_queue *queue, struct spar_built_kernel *kernel, unsigned rank, const size_t *items,
                    const size_t *group, struct spar_fault *fault) {
    cl_event *event = NULL;
    if ((!kernel->has_run || opencl_observer) && !(event = opencl_next_event(queue, fault)))
        return false;
    if (opencl_observer)
        opencl_start_timing(queue, kernel);
    if (!OPENCL_CALL(fault, clEnqueueNDRangeKernel, queue->handle, kernel->handle, rank, NULL, items, group, 0, NULL,
                     event))
        return false;
    queue->pending_count += event != NULL;
    kernel->has_run = true;
    if (queue->launches++ % LAUNCHES_PER_FLUSH == 0)
        clFlush(queue->handle); /* the next wait reports any failure */
    return true;
}

static bool launch_tile(struct spar_queue *queue, struct spar_built_kernel *kernel, const struct spar_grid *grid,
                        const struct spar_layout *layout, const size_t *start, struct spar_fault *fault) {
    size_t items[SPAR_GRID_RANK];
    for (unsigned d = 0; d < grid->rank; d++) {
        size_t first = grid->size[d], size = grid->start[d], groups = layout->groups[d];
        if (!runs_on_any_grid(grid)) {
            first = start[d];
            size = smaller(grid->size[d] - first, SPAR_TILE_LIMIT(d));
            groups = parts_of(size, points_per_item(grid, kernel->form, d) * layout->group[d]);
        }
        if (!set_argument(kernel, 2 * d, (struct spar_parameter){.value = first, .size = sizeof(cl_ulong)}, fault) ||
            !set_argument(kernel, 2 * d + 1, (struct spar_parameter){.value = size, .size = sizeof(cl_uint)}, fault))
            return false;
        items[d] = groups * layout->group[d];
    }
    return enqueue(queue, kernel, grid->rank, items, layout->group, fault);
}

static bool next_tile(const struct spar_grid *grid, size_t *start) {
    for (unsigned d = 0; d < grid->rank; d++) {
        if (grid->size[d] - start[d] > SPAR_TILE_LIMIT(d)) {
            start[d] += SPAR_TILE_LIMIT(d);
            return true;
        }
        start[d] = grid->start[d];
    }
    return false;
}

bool opencl_launch(struct spar_queue *queue, struct spar_built_kernel *kernel, const struct spar_grid *grid,
                   const struct spar_layout *layout, const struct spar_parameter *arguments, size_t count,
                   bool *has_begun, struct spar_fault *fault) {
    size_t start[SPAR_GRID_RANK] = {grid->start[0], grid->start[1], grid->start[2]};
    bool good = true;
    *has_begun = false;
    pthread_mutex_lock(&kernel->lock);
    forget_stale_arguments(kernel);
    for (size_t i = 0; good && i < count; i++)
        good = set_argument(kernel, 2 * grid->rank + i, arguments[i], fault);
    while (good && (good = launch_tile(queue, kernel, grid, layout, start, fault))) {
        *has_begun = true;
        if (!(kernel->form & TILED) || !next_tile(grid, start))
            break;
    }
    pthread_mutex_unlock(&kernel->lock);
    return good;
}
