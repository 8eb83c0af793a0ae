#include "loop/footprint.h"

#include <stdlib.h>
#include <string.h>

#include "loop/builds.h"
#include "loop/ranges.h"
#include "loop/rows.h"

/* More runs, or narrower gaps, cost more to keep track of than the gaps' bytes do to move.  */
enum { MOST_RUNS = 8192, LEAST_GAP = 256, GAP_DIVISOR = 4 };

static bool holds_copy(const struct spar_loop *loop, int64_t offset) {
    for (int64_t i = 0; i < loop->copy_count; i++)
        if (loop->copies[i].offset == offset)
            return true;
    return false;
}

static bool is_programs(const struct spar_loop *loop, const struct spar_argument *argument) {
    if (argument->source == SPAR_FROM_CONTEXT)
        return !holds_copy(loop, argument->offset);
    return argument->source == SPAR_FROM_ADDRESS || argument->source == SPAR_FROM_MEMORY ||
           argument->source == SPAR_FROM_ROWS;
}

bool is_in_footprint(const struct spar_loop *loop, const struct spar_access *access) {
    return access->flags & SPAR_UNSEEN_CALL || is_programs(loop, &loop->kernel->arguments[access->argument]);
}

static size_t count_runs(const struct lattice *lattice, int first_step) {
    size_t runs = 1;
    for (int i = first_step; i < lattice->step_count; i++)
        if (__builtin_mul_overflow(runs, lattice->steps[i].count, &runs))
            return SIZE_MAX;
    return runs;
}

static void add_runs(state_map *map, struct byte_range run, const struct lattice_step *steps, int step_count,
                     struct byte_range hull, enum byte_state state) {
    if (step_count == 0) {
        states_change(map, bytes_common(run, hull), ON_HOST, state);
        return;
    }
    const struct lattice_step *longest = &steps[step_count - 1];
    for (size_t i = 0; i < longest->count; i++, run.begin += longest->stride, run.end += longest->stride)
        add_runs(map, run, steps, step_count - 1, hull, state);
}

void footprint_add(struct footprint *footprint, int64_t flags, struct byte_range hull, const struct lattice *lattice) {
    const struct lattice whole = {.bytes = hull};
    if (!lattice)
        lattice = &whole;
    struct byte_range run = lattice->bytes;
    int joined = 0;
    for (; joined < lattice->step_count; joined++) {
        struct lattice_step step = lattice->steps[joined];
        size_t gap = step.stride > bytes_in(run) ? step.stride - bytes_in(run) : 0;
        if (gap >= LEAST_GAP && gap >= bytes_in(run) / GAP_DIVISOR && count_runs(lattice, joined) <= MOST_RUNS)
            break;
        run.end += step.stride * (step.count - 1);
    }
    const struct lattice_step *steps = lattice->steps + joined;
    if (flags & SPAR_READ)
        add_runs(&footprint->reads, run, steps, lattice->step_count - joined, hull, ON_BOTH);
    if (flags & SPAR_WRITE)
        add_runs(&footprint->writes, run, steps, lattice->step_count - joined, hull, CHANGED_IN_PART);
}

void footprint_add_fills(struct footprint *footprint, const struct fills *fills) {
    state_map filled = {0};
    for (const struct lattice *lattice = fills->lattices; lattice < fills->lattices + fills->count; lattice++)
        if (count_runs(lattice, 0) <= MOST_RUNS)
            add_runs(&filled, lattice->bytes, lattice->steps, lattice->step_count, ALL_MEMORY, CHANGED);
    LIST_EACH (written, &footprint->writes)
        if (!states_any(&filled, written->range, ON_HOST))
            written->state = CHANGED;
    free(filled.items);
}

static void add_rows(struct footprint *footprint, const struct launch_argument *all, const struct spar_rows *rows) {
    size_t count = rows_within(all->pointers, rows);
    struct byte_range table = with_siblings(all->pointers, rows);
    if (count)
        spar_host_access(table.begin, bytes_in(table), SPAR_HOST_READS);
    for (size_t i = 0; i < count; i++) {
        struct byte_range row = row_at(all, rows, i);
        uintptr_t place = all->pointers.begin + i * rows->stride;
        /* The table may have gaps that the loop skips.  */
        if (!bytes_in(row) || !states_any(&footprint->reads, (struct byte_range){place, place + 1}, ON_BOTH))
            continue;
        footprint_add(footprint, rows->flags, row, NULL);
        LIST_APPEND(
            &footprint->pointers,
            (struct followed_pointer){.holder = POINTER_IN_MEMORY, .place = place, .value = row.begin, .reach = row});
    }
}

static void add_fetches(struct launch *launch) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    const struct launch_argument *arguments = launch->arguments;
    for (unsigned number = 1, before = 0; number > before;) {
        before = number;
        for (int64_t i = 0; i < kernel->argument_count; i++) {
            if (arguments[i].fetch_number != number)
                continue;
            number++;
            if (!is_programs(launch->loop, &kernel->arguments[kernel->arguments[i].base]))
                continue;
            struct byte_range *read = &launch->arguments[kernel->arguments[i].base].use.read;
            *read = bytes_hull(*read, arguments[i].fetched);
            footprint_add(launch->footprint, SPAR_READ, arguments[i].fetched, NULL);
            if (kernel_record(kernel)->roles[i])
                LIST_APPEND(&launch->footprint->premises,
                            (struct premise){.place = arguments[i].fetched, .value = arguments[i].value});
        }
    }
}

static void add_pointer(struct footprint *footprint, const struct spar_argument *described,
                        const struct launch_argument *argument) {
    struct followed_pointer pointer = {
        .holder = POINTER_IN_CODE, .place = 0, .value = argument->value, .reach = use_reach(&argument->use)};
    if (described->source == SPAR_FROM_CONTEXT) {
        pointer.holder = POINTER_IN_CONTEXT;
        pointer.place = described->offset;
    }
    if (described->source == SPAR_FROM_MEMORY) {
        pointer.holder = POINTER_IN_MEMORY;
        pointer.place = argument->fetched.begin;
    }
    if (bytes_in(pointer.reach))
        LIST_APPEND(&footprint->pointers, pointer);
}

const char *find_footprint(const struct spar_loop *loop, void *context, struct footprint *footprint) {
    const struct spar_kernel *kernel = loop->kernel;
    struct launch_argument arguments[kernel->argument_count + 1];
    struct launch launch = {
        .loop = loop, .context = context, .count = context, .arguments = arguments, .footprint = footprint};
    for (int64_t i = 0; i < kernel->argument_count; i++)
        arguments[i] = (struct launch_argument){.value = given_value(&launch, &kernel->arguments[i])};
    const char *trouble = find_ranges(&launch);
    if (trouble)
        return trouble;
    add_fetches(&launch);
    for (int64_t i = 0; i < kernel->argument_count; i++)
        add_pointer(footprint, &kernel->arguments[i], &arguments[i]);
    for (int64_t i = 0; i < kernel->rows_count; i++)
        add_rows(footprint, &arguments[kernel->rows[i].argument], &kernel->rows[i]);
    LIST_EACH (written, &footprint->writes)
        if (written->state == CHANGED_IN_PART)
            footprint_add(footprint, SPAR_READ, written->range, NULL);
    return NULL;
}

void footprint_release(struct footprint *footprint) {
    free(footprint->reads.items);
    free(footprint->writes.items);
    free(footprint->pointers.items);
    free(footprint->premises.items);
}
