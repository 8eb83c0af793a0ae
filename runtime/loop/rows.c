#include "loop/rows.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/map.h"
#include "loop/objects.h"
#include "memory/allocator.h"
#include "memory/driver-state.h"

size_t rows_within(struct byte_range pointers, const struct spar_rows *rows) {
    size_t bytes = bytes_in(pointers);
    return bytes < sizeof(void *) ? 0 : (bytes - sizeof(void *)) / rows->stride + 1;
}

struct byte_range with_siblings(struct byte_range pointers, const struct spar_rows *rows) {
    size_t siblings = rows->size_of ? rows->stride : 0;
    return (struct byte_range){pointers.begin - siblings, pointers.end + siblings};
}

static uintptr_t pointer_at(uintptr_t slot) {
    uintptr_t pointer;
    memcpy(&pointer, (const void *)slot, sizeof pointer);
    return pointer;
}

static struct byte_range stated_row(uintptr_t slot, const struct spar_rows *rows, size_t usual_size) {
    uintptr_t begin = pointer_at(slot);
    int64_t size = rows->size_of ? rows->size_of((const void *)slot) : (int64_t)usual_size;
    return (struct byte_range){begin, begin == 0 || size <= 0 ? begin : begin + size};
}

struct byte_range row_at(const struct launch_argument *all, const struct spar_rows *rows, size_t index) {
    return stated_row(all->pointers.begin + index * rows->stride, rows, all->size);
}

/* Memory, and the pointer into it that the kernel gets.  */
struct holder {
    struct byte_range range;
    uintptr_t pointer;
};

/* The rows of one spar_rows.  */
struct level {
    LIST_OF(struct holder) holders;
    range_list ranges, slots;
};

struct gathering {
    struct copy_table *table;
    const struct launch *launch;
    struct level *levels;
    struct found_rows found;
};

static void add_row(struct gathering *state, const struct spar_rows *rows, uintptr_t slot) {
    struct level *level = &state->levels[rows - state->launch->loop->kernel->rows];
    struct holder row = {.pointer = pointer_at(slot)};
    enum enclosure kind = LASTING_OBJECT;
    if (rows->flags & SPAR_ENCLOSING)
        kind = find_object(row.pointer, &row.range);
    else
        row.range = stated_row(slot, rows, state->launch->arguments[rows->argument].size);
    if (kind == UNKNOWN_OBJECT)
        state->found.trouble = explain_no_object(state->launch->loop->kernel->arguments[rows->argument].name);
    if (kind == STACK_OBJECT)
        state->found.stack = bytes_hull(state->found.stack, row.range);
    if (kind < LASTING_OBJECT || !bytes_in(row.range))
        return;
    LIST_APPEND(&level->holders, row);
    LIST_APPEND(&level->ranges, row.range);
}

static void follow_slots(struct gathering *state, const struct spar_rows *rows, struct byte_range slots) {
    if (rows_within(slots, rows) == 0)
        return;
    host_takes(state->table, with_siblings(slots, rows), SPAR_HOST_READS);
    LIST_APPEND(&state->levels[rows - state->launch->loop->kernel->rows].slots, slots);
    for (size_t i = 0; i < rows_within(slots, rows) && !state->found.trouble; i++)
        add_row(state, rows, slots.begin + i * rows->stride);
}

/* Many pointers may lead into one block, which is then gone through once.  */
static void follow_holders(struct gathering *state, const struct spar_rows *rows, const struct holder *holders,
                           size_t count) {
    struct map ends = {0};
    for (const struct holder *each = holders; each < holders + count; each++) {
        int64_t ahead = (int64_t)(each->pointer + rows->offset - each->range.begin) % rows->stride;
        uintptr_t first = each->range.begin + (ahead < 0 ? ahead + rows->stride : ahead);
        size_t *end = map_at(&ends, first, 0);
        if (first < each->range.end && *end < each->range.end)
            follow_slots(state, rows, (struct byte_range){first, *end = each->range.end});
    }
    map_release(&ends);
}

static const struct level *level_of(const struct gathering *state, int64_t argument) {
    const struct spar_kernel *kernel = state->launch->loop->kernel;
    for (int64_t i = 0; i < kernel->rows_count; i++)
        if (kernel->rows[i].argument == argument)
            return &state->levels[i];
    return NULL;
}

/* What the first pointers are found in.  It is empty if that is other rows.  */
static struct holder first_holder(const struct launch *launch, const struct spar_rows *rows) {
    if (rows->parent < 0)
        return (struct holder){.range = launch->arguments[rows->argument].pointers, .pointer = 0};
    const struct launch_argument *parent = &launch->arguments[rows->parent];
    return (struct holder){.range = use_reach(&parent->use), .pointer = parent->value};
}

static void gather(struct gathering *state, const struct spar_rows *rows) {
    const struct level *parent = level_of(state, rows->parent);
    struct holder first = first_holder(state->launch, rows);
    if (rows->parent < 0)
        follow_slots(state, rows, first.range);
    else
        follow_holders(state, rows, parent ? parent->holders.items : &first, parent ? parent->holders.count : 1);
}

static bool lists_overlap(const range_list *some, const range_list *sorted) {
    LIST_EACH (range, some)
        if (ranges_overlap(sorted, *range))
            return true;
    return false;
}

/* The compiler has seen to it that no store through an argument changes the pointers that are loaded through it.  */
static void compare_levels(struct gathering *state) {
    const struct spar_kernel *kernel = state->launch->loop->kernel;
    for (int64_t i = 0; i < kernel->rows_count; i++)
        for (int64_t j = 0; (kernel->rows[i].flags & SPAR_WRITE) && j < kernel->rows_count; j++) {
            const range_list *written = &state->levels[i].ranges;
            state->found.overlap |= i != j && lists_overlap(&state->levels[j].ranges, written);
            if (kernel->rows[j].parent != kernel->rows[i].argument && lists_overlap(&state->levels[j].slots, written))
                state->found.trouble = "a row that it writes holds a value that all its iterations read";
        }
}

static int by_address(const void *a, const void *b) {
    uintptr_t first = ((const struct row *)a)->range.begin, second = ((const struct row *)b)->range.begin;
    return (first > second) - (first < second);
}

static void fill_memo(struct gathering *state, struct memo *memo) {
    const struct spar_kernel *kernel = state->launch->loop->kernel;
    size_t count = 0;
    for (int64_t i = 0; i < kernel->rows_count; i++)
        count += state->levels[i].ranges.count;
    struct found_rows *found = memo->value = malloc(sizeof *found + count * sizeof *found->rows);
    if (!found)
        fatal("out of memory");
    *found = state->found;
    for (int64_t i = 0; i < kernel->rows_count; i++) {
        LIST_EACH (range, &state->levels[i].ranges) {
            found->rows[found->count++] = (struct row){.range = *range, .described = &kernel->rows[i]};
            if (kernel->rows[i].flags & SPAR_ENCLOSING)
                LIST_APPEND(&memo->objects, *range);
        }
        LIST_EACH (slots, &state->levels[i].slots)
            LIST_APPEND(&memo->inputs, *slots);
        if (kernel->rows[i].size_of) /* which may read anything */
            outdate_memo(&state->table->memos, memo);
    }
    qsort(found->rows, count, sizeof *found->rows, by_address);
    ranges_sort(&memo->inputs, 0);
    ranges_sort(&memo->objects, 0);
}

struct found_rows *find_rows(struct copy_table *table, const struct launch *launch) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    struct {
        struct holder first;
        size_t size;
    } key[kernel->rows_count];
    for (int64_t i = 0; i < kernel->rows_count; i++) {
        key[i].first = first_holder(launch, &kernel->rows[i]);
        key[i].size = launch->arguments[kernel->rows[i].argument].size;
    }
    struct memo *memo = find_memo(&table->memos, kernel->rows, key, sizeof key);
    if (memo)
        return memo->value;
    struct thread_state thread;
    enter_driver(&thread);
    struct level levels[kernel->rows_count];
    memset(levels, 0, sizeof levels);
    struct gathering state = {.table = table, .launch = launch, .levels = levels};
    for (int64_t i = 0; i < kernel->rows_count; i++) {
        gather(&state, &kernel->rows[i]);
        ranges_sort(&levels[i].ranges, bytes_between_blocks());
    }
    leave_driver(&thread);
    compare_levels(&state);
    memo = add_memo(&table->memos, kernel->rows, key, sizeof key);
    fill_memo(&state, memo);
    for (int64_t i = 0; i < kernel->rows_count; i++) {
        free(levels[i].holders.items);
        free(levels[i].ranges.items);
        free(levels[i].slots.items);
    }
    return memo->value;
}
