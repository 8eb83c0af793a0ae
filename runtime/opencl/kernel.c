/* Builds kernels, and launches them in tiles of work-groups.  */
#include <pthread.h>
#include <spar/abi-kernel.h>
#include <stdio.h>
#include <stdlib.h>

#include "opencl/opencl.h"

struct spar_built_kernel {
    cl_kernel handle;
    unsigned form;
    size_t group_items;
    pthread_mutex_t lock; /* a cl_kernel has one set of arguments */
};

enum { GROUP_ITEMS = 256, GROUP_WIDTH = 64 };

/* A kernel's form: each bit stands for a macro of spar/abi-kernel.h.  */
enum { MAY_OVERLAP = 1, TILED = 2, IN_ROWS = 4 };

/* Rows share their work-item's set-up and a stencil's loads.  A grid takes them only if it still fills the device.  */
enum { ROWS = 8, FEWEST_ROW_ITEMS_PER_UNIT = 1024 };

struct tile {
    size_t group[SPAR_GRID_RANK];
    size_t start[SPAR_GRID_RANK];
};

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static size_t rounded_up(size_t size, size_t step) { return (size + step - 1) / step * step; }

static unsigned rows_per_item(unsigned form, unsigned dimension) {
    return dimension == 1 && (form & IN_ROWS) ? ROWS : 1;
}

static unsigned choose_form(const struct spar_grid *grid, unsigned needs, bool may_overlap) {
    unsigned form = may_overlap ? MAY_OVERLAP : 0;
    double iterations = 1;
    for (unsigned d = 0; d < grid->rank; d++) {
        iterations *= grid->size[d];
        if (grid->size[d] > SPAR_TILE_LIMIT(d)) form |= TILED;
    }
    if ((needs & SPAR_NEEDS_ROWS) && (opencl_device.type & CL_DEVICE_TYPE_GPU) && grid->size[1] >= 4 * ROWS &&
        iterations / ROWS >= (double)opencl_device.units * FEWEST_ROW_ITEMS_PER_UNIT)
        form |= IN_ROWS;
    return form;
}

static cl_program compile(const char *source, unsigned form, struct spar_fault *fault) {
    char options[160];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -DSPAR_ROWS=%u %s%s%s", rows_per_item(form, 1),
             opencl_device.exact_float ? "-cl-fp32-correctly-rounded-divide-sqrt" : "-DSPAR_INEXACT_FLOAT",
             form & MAY_OVERLAP ? " -DSPAR_MAY_OVERLAP" : "", form & TILED ? " -DSPAR_TILED" : "");
    return opencl_build_program(source, options, fault);
}

static bool create_kernel(struct spar_built_kernel *kernel, cl_program program, const char *name,
                          struct spar_fault *fault) {
    cl_int status;
    cl_kernel handle = clCreateKernel(program, name, &status);
    if (!opencl_check(status, "clCreateKernel", fault)) return false;
    kernel->handle = handle;
    size_t most;
    if (!OPENCL_CALL(fault, clGetKernelWorkGroupInfo, handle, opencl_device.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most,
                     &most, NULL))
        return false;
    kernel->group_items = smaller(most, GROUP_ITEMS);
    return true;
}

static bool build_into(struct spar_built_kernel *kernel, const char *source, const char *name, unsigned form,
                       struct spar_fault *fault) {
    cl_program program = compile(source, form, fault);
    if (!program) return false;
    bool built = create_kernel(kernel, program, name, fault);
    cl_int status = clReleaseProgram(program); /* the kernel holds a reference of its own */
    return built && opencl_check(status, "clReleaseProgram", fault);
}

static struct spar_built_kernel *build(const char *source, const char *name, unsigned form, struct spar_fault *fault) {
    struct spar_built_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel) {
        fault_out_of_memory(fault);
        return NULL;
    }
    *kernel = (struct spar_built_kernel){.form = form, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct opencl_signals signals;
    opencl_save_signals(&signals);
    bool built = build_into(kernel, source, name, form, fault);
    opencl_restore_signals(&signals);
    if (built) return kernel;
    if (kernel->handle) clReleaseKernel(kernel->handle); /* the first failure is the one to report */
    free(kernel);
    return NULL;
}

/* A group's sides are powers of two.  It is at most GROUP_WIDTH wide while there are rows to fill
   it with, so that a stencil's neighbours share a cache.  Some drivers compile a kernel again for
   each shape, so a single dimension always takes the same one.  */
static void shape_group(const struct spar_grid *grid, size_t items, size_t group[]) {
    size_t taken = 1;
    for (unsigned d = 0; d < grid->rank; d++) {
        size_t wanted = d == 0 ? smaller(grid->size[d], GROUP_WIDTH) : grid->size[d];
        for (group[d] = 1; group[d] < wanted && taken * 2 <= items && group[d] * 2 <= opencl_device.largest_group[d];
             taken *= 2)
            group[d] *= 2;
    }
    for (; taken * 2 <= items && group[0] * 2 <= opencl_device.largest_group[0]; taken *= 2) group[0] *= 2;
}

static bool set_arguments(cl_kernel kernel, cl_uint first, const struct spar_parameter *arguments, size_t count,
                          struct spar_fault *fault) {
    for (cl_uint i = 0; i < count; i++) {
        const struct spar_parameter *argument = &arguments[i];
        cl_mem buffer = (cl_mem)argument->buffer;
        size_t size = argument->size ? argument->size : sizeof(cl_mem);
        const void *value = argument->size ? argument->value : &buffer;
        if (!OPENCL_CALL(fault, clSetKernelArg, kernel, first + i, size, value)) return false;
    }
    return true;
}

static bool launch_tile(const struct spar_built_kernel *kernel, const struct spar_grid *grid, const struct tile *tile,
                        struct spar_fault *fault) {
    size_t items[SPAR_GRID_RANK];
    for (unsigned d = 0; d < grid->rank; d++) {
        cl_ulong start = tile->start[d];
        cl_uint size = (cl_uint)smaller(grid->size[d] - start, SPAR_TILE_LIMIT(d));
        struct spar_parameter bounds[] = {{.value = &start, .size = sizeof start},
                                          {.value = &size, .size = sizeof size}};
        if (!set_arguments(kernel->handle, 2 * d, bounds, 2, fault)) return false;
        size_t rows = rows_per_item(kernel->form, d);
        items[d] = rounded_up(size, rows * tile->group[d]) / rows;
    }
    struct opencl_command command;
    if (!opencl_next_command(&command, fault)) return false;
    cl_int status = clEnqueueNDRangeKernel(command.queue, kernel->handle, grid->rank, NULL, items, tile->group, 0, NULL,
                                           command.event);
    return opencl_submitted(status, "clEnqueueNDRangeKernel", fault);
}

static bool next_tile(const struct spar_grid *grid, struct tile *tile) {
    for (unsigned d = 0; d < grid->rank; d++) {
        if (grid->size[d] - tile->start[d] > SPAR_TILE_LIMIT(d)) {
            tile->start[d] += SPAR_TILE_LIMIT(d);
            return true;
        }
        tile->start[d] = 0;
    }
    return false;
}

static bool launch(struct spar_built_kernel *kernel, const struct spar_grid *grid,
                   const struct spar_parameter *arguments, size_t count, struct spar_fault *fault) {
    struct tile tile = {0};
    shape_group(grid, kernel->group_items, tile.group);
    pthread_mutex_lock(&kernel->lock);
    bool good = set_arguments(kernel->handle, 2 * grid->rank, arguments, count, fault);
    do good = good && launch_tile(kernel, grid, &tile, fault);
    while (good && next_tile(grid, &tile));
    pthread_mutex_unlock(&kernel->lock);
    return good;
}

__attribute__((visibility("default"))) const struct spar_kernel_ops spar_kernel_ops = {
    .choose_form = choose_form,
    .build = build,
    .launch = launch,
};
