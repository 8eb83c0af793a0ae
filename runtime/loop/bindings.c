#include "loop/bindings.h"

size_t count_bindings(const struct kernel_run *run) {
    size_t count = 0;
    for (size_t n = 0; n < run->launch_count; n++)
        count += run->launches[n].loop->kernel->argument_count;
    return count;
}

/* Loops are fused only where each iteration reads its own elements, so it finds what an earlier loop filled.  */
static void spare_filled_reads(struct binding *binding, const struct binding *earlier) {
    for (; earlier->launch != binding->launch; earlier++)
        if (bytes_within(binding->use.read, earlier->use.filled))
            binding->use.read = (struct byte_range){0, 0};
}

void list_bindings(const struct kernel_run *run, struct bindings *bindings) {
    struct binding *binding = bindings->items;
    for (struct launch *launch = run->launches; launch < run->launches + run->launch_count; launch++)
        for (int64_t i = 0; i < launch->loop->kernel->argument_count; i++, binding++) {
            size_t index = binding - bindings->items;
            struct binding *first = run->first_equal ? &bindings->items[run->first_equal[index]] : binding;
            *binding = (struct binding){.launch = launch,
                                        .described = &launch->loop->kernel->arguments[i],
                                        .argument = &launch->arguments[i],
                                        .is_repeat = first != binding};
            if (binding->described->passing == SPAR_PASS_POINTER)
                binding->use = binding->argument->use;
            first->reach = bytes_hull(first->reach, use_reach(&binding->use));
            first->written = bytes_hull(first->written, binding->use.written);
            spare_filled_reads(binding, bindings->items);
            bindings->uses[index] = binding->use;
        }
    bindings->count = bindings->use_count = binding - bindings->items;
}

bool bindings_overlap(const struct bindings *bindings) {
    for (size_t i = 0; i < bindings->count; i++)
        for (size_t j = 0; bytes_in(bindings->items[i].written) && j < bindings->count; j++)
            if (i != j && bytes_overlap(bindings->items[i].written, bindings->items[j].reach))
                return true;
    return bindings->rows_overlap;
}

bool place_bindings(struct bindings *bindings, struct spar_fault *fault) {
    for (const struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++)
        if (bytes_in(binding->reach) && !table_place(bindings->table, binding->reach, binding->argument->value, fault))
            return false;
    return true;
}

void locate_bindings(struct bindings *bindings) {
    for (struct binding *binding = bindings->items; binding < bindings->items + bindings->count; binding++) {
        if (!bytes_in(binding->reach))
            continue;
        const struct region *region = table_region(bindings->table, binding->reach);
        binding->buffer = region->buffer;
        binding->offset = (int64_t)(binding->argument->value - region->origin);
    }
}

bool bindings_have_offsets(const struct bindings *bindings) {
    for (size_t i = 0; i < bindings->count; i++)
        if (bytes_in(bindings->items[i].reach) && bindings->items[i].offset != 0)
            return true;
    return false;
}
