#include "loop/storage.h"

#include <spar/abi-kernel.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/sizes.h"
#include "loop/builds.h"
#include "loop/copies.h"
#include "loop/device-module.h"
#include "memory/traffic.h"

enum {
    DEVICE_SHARE = 8,       /* slices take at most this part of the device's memory, */
    MOST_BYTES = 1 << 30,   /* and at most this much, */
    BUSY_OWNERS = 32 << 10, /* unless a GPU would be left with fewer work-items than these */
    /* The host merges these one by one.  */
    MOST_MERGED_SLICES = 16 << 10,
    MOST_MERGED_BYTES = 16 << 20,
    MOST_UNFOLDED_BYTES = 256 << 10,
    /* Starting and folding slices must not dwarf the loop itself.  */
    FOLDED_BYTES_PER_ITERATION = 32,
    FEWEST_FOLDED_BYTES = 16 << 20,
    LARGEST_ALIGNMENT = 128
};

static const struct spar_storage *storage_of(const struct binding *binding) {
    const struct spar_kernel *kernel = binding->launch->loop->kernel;
    for (int64_t i = 0; i < kernel->storage_count; i++)
        if (&kernel->arguments[kernel->storage[i].argument] == binding->described)
            return &kernel->storage[i];
    return NULL;
}

/* A work-group that takes an iteration together has one slice, whatever the loop's own kernel has.  */
static int64_t kind_of(const struct spar_storage *storage, const struct spar_grid *grid) {
    return grid->needs & SPAR_NEEDS_MEMBERS ? SPAR_SLICES : storage->kind;
}

/* Slices are as aligned as anything of their size can need.  */
static size_t slice_stride(const struct binding *binding) {
    size_t size = binding->argument->size, alignment = 1;
    while (alignment < size && alignment < LARGEST_ALIGNMENT)
        alignment *= 2;
    return size ? (size + alignment - 1) & -alignment : 1;
}

static size_t most_folded_slices(const struct binding *binding) {
    const uint64_t *count = binding->launch->count;
    size_t iterations = smaller(count[0] * count[1] * count[2], MOST_BYTES);
    return (FEWEST_FOLDED_BYTES + iterations * FOLDED_BYTES_PER_ITERATION) / slice_stride(binding);
}

size_t storage_most_owners(const struct bindings *bindings, const struct spar_grid *grid) {
    size_t most = SIZE_MAX, bytes = 0;
    for (const struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++) {
        const struct spar_storage *storage = storage_of(binding);
        if (!storage || kind_of(storage, grid) == SPAR_FOLDED)
            continue;
        bytes += slice_stride(binding);
        if (kind_of(storage, grid) == SPAR_FOLDED_SLICES)
            most = smaller(most, most_folded_slices(binding));
        if (kind_of(storage, grid) == SPAR_SLICES && storage->copy >= 0)
            most = smaller(most, smaller(MOST_MERGED_SLICES, MOST_MERGED_BYTES / slice_stride(binding)));
    }
    if (bytes) {
        size_t share = bindings->table->commands.device->memory_size() / DEVICE_SHARE;
        most = smaller(most, smaller(share / bytes, larger(MOST_BYTES / bytes, BUSY_OWNERS)));
    }
    return most ? most : 1;
}

static size_t product(const size_t *sizes) {
    return sizes[0] * sizes[1] * sizes[2];
}

static size_t count_owners(const struct spar_grid *grid, const struct spar_layout *layout) {
    return product(layout->groups) * (grid->needs & SPAR_NEEDS_MEMBERS ? 1 : product(layout->group));
}

bool storage_take(struct bindings *bindings, const struct spar_grid *grid, const struct spar_layout *layout,
                  struct spar_fault *fault) {
    for (struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++) {
        const struct spar_storage *storage = storage_of(binding);
        if (!storage)
            continue;
        size_t slices = (kind_of(storage, grid) == SPAR_FOLDED ? 0 : count_owners(grid, layout)) +
                        (kind_of(storage, grid) == SPAR_SLICES ? 0 : product(layout->groups));
        binding->offset = (int64_t)slice_stride(binding);
        binding->argument->value = binding->argument->size;
        binding->buffer = command_queue_take_buffer(&bindings->table->commands, slices * slice_stride(binding), fault);
        if (!binding->buffer)
            return false;
    }
    return true;
}

/* Where owners outnumber the iterations, the last ones have had none.  */
static size_t count_partials(const struct spar_storage *storage, const struct spar_grid *grid,
                             const struct spar_layout *layout) {
    if (kind_of(storage, grid) != SPAR_SLICES)
        return product(layout->groups);
    size_t owners = count_owners(grid, layout), iterations = 1;
    for (unsigned d = 0; d < grid->rank; d++)
        iterations *= grid->size[d];
    return grid->needs & SPAR_NEEDS_STRETCHES ? smaller(owners, iterations) : owners;
}

static void merge_partials(struct copy_table *table, const struct binding *binding, const struct spar_copy *copy,
                           size_t count) {
    size_t stride = slice_stride(binding), size = binding->argument->size;
    if (size == 0)
        return;
    size_t bytes = (count * stride + LARGEST_ALIGNMENT - 1) & -(size_t)LARGEST_ALIGNMENT;
    unsigned char *partials = aligned_alloc(LARGEST_ALIGNMENT, bytes);
    if (!partials)
        fatal("out of memory");
    struct spar_fault fault;
    if (!download_segments(&table->commands,
                           &(struct segment){.host = partials, .buffer = binding->buffer, .size = count * stride}, 1,
                           &fault))
        report_lost_data(&fault);
    unsigned char *original = copy_address(copy, binding->launch->context);
    host_takes(table, (struct byte_range){(uintptr_t)original, (uintptr_t)original + size}, SPAR_HOST_WRITES);
    for (size_t i = 0; i < count; i++)
        copy->merge(original, partials + i * stride, size);
    free(partials);
}

/* Returns how many slices are left for the host.    */
static size_t fold_on_device(struct copy_table *table, const struct binding *binding,
                             const struct spar_storage *storage, size_t count) {
    if (!storage->fold || count * slice_stride(binding) <= MOST_UNFOLDED_BYTES)
        return count;
    const struct spar_kernel_ops *ops = device_kernel_ops();
    size_t elements = binding->argument->size / binding->launch->loop->copies[storage->copy].element.size;
    struct spar_grid grid = {.rank = 1, .size = {elements}, .most_owners = SIZE_MAX};
    struct spar_fault fault;
    struct spar_layout layout;
    struct spar_built_kernel *built =
        device_kernel(storage->fold, ops->choose_form(&grid, false, false), WAITS_FOR_BUILD, &fault);
    const struct spar_parameter parameters[] = {{.value = (uintptr_t)binding->buffer->handle},
                                                {.value = slice_stride(binding), .size = sizeof(int64_t)},
                                                {.value = count, .size = sizeof(uint64_t)}};
    bool has_begun;
    if (!built || !ops->lay_out(built, &grid, &layout, &fault) ||
        !ops->launch(table->commands.queue, built, &grid, &layout, parameters, 3, &has_begun, &fault))
        return count;
    command_queue_will_use(&table->commands, binding->buffer);
    command_queue_count_command(&table->commands);
    if (is_observed)
        tally_launch(storage->fold->name, table->place);
    return 1;
}

void storage_merge(struct bindings *bindings, const struct spar_grid *grid, const struct spar_layout *layout) {
    for (const struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++) {
        const struct spar_storage *storage = storage_of(binding);
        if (storage && storage->copy >= 0)
            merge_partials(bindings->table, binding, &binding->launch->loop->copies[storage->copy],
                           fold_on_device(bindings->table, binding, storage, count_partials(storage, grid, layout)));
    }
}

void storage_release(struct bindings *bindings) {
    for (struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++) {
        int64_t source = binding->described->source;
        if ((source != SPAR_FROM_STORAGE && source != SPAR_FROM_ROW_PLACES) || !binding->buffer)
            continue;
        command_queue_retire_buffer(&bindings->table->commands, binding->buffer);
        binding->buffer = NULL;
    }
}
