#include "loop/recall.h"

#include <stdlib.h>
#include <string.h>

#include "loop/builds.h"
#include "loop/objects.h"
#include "loop/ranges.h"

struct past_run {
    uint64_t count[SPAR_LOOP_DIMENSIONS];
    struct launch_argument arguments[];
};

enum { NO_BASE = -1 };

void find_roles(const struct spar_kernel *kernel, unsigned char *roles) {
    int64_t bases[kernel->formula_count + 1]; /* the pointer to which each formula adds a number */
    bases[kernel->formula_count] = NO_BASE;
    for (int64_t i = 0; i < kernel->formula_count; i++) {
        const struct spar_formula *each = &kernel->formulas[i];
        const int64_t operands[] = {each->a, each->b, each->c};
        bases[i] = NO_BASE;
        if (each->operation == SPAR_ARGUMENT) {
            bool may_move = kernel->arguments[each->a].passing != SPAR_PASS_SCALAR;
            bases[i] = may_move ? each->a : NO_BASE;
            roles[each->a] |= may_move ? IS_BASE : IS_NUMBER;
        }
        for (int n = 0; n < spar_operand_count(each->operation); n++)
            if (n == 0 && each->operation == SPAR_ADD)
                bases[i] = bases[each->a];
            else if (bases[operands[n]] != NO_BASE)
                roles[bases[operands[n]]] |= IS_NUMBER;
    }
    for (const struct spar_access *each = kernel->accesses; each < kernel->accesses + kernel->access_count; each++) {
        int64_t owner = each->flags & SPAR_FETCH ? kernel->arguments[each->argument].base : each->argument;
        if (bases[each->address] != owner || (each->flags & (SPAR_ENCLOSING | SPAR_POINTERS)))
            roles[owner] |= IS_NUMBER;
        if (bases[each->address] != owner && bases[each->address] != NO_BASE)
            roles[bases[each->address]] |= IS_NUMBER;
        if (bases[each->size] != NO_BASE)
            roles[bases[each->size]] |= IS_NUMBER;
        if (bases[each->condition] != NO_BASE && kernel->formulas[each->condition].operation != SPAR_ARGUMENT)
            roles[bases[each->condition]] |= IS_NUMBER;
    }
    for (int64_t i = 0; i < kernel->storage_count + kernel->rows_count; i++) {
        int64_t size =
            i < kernel->storage_count ? kernel->storage[i].size : kernel->rows[i - kernel->storage_count].size;
        if (bases[size] != NO_BASE)
            roles[bases[size]] |= IS_NUMBER;
    }
}

static bool may_replace(unsigned role, uint64_t old, uint64_t value) {
    return old == value || !role || (role == IS_BASE && old && value);
}

static bool is_alike(const struct past_run *run, const struct launch *launch, const uint64_t *values,
                     const unsigned char *roles) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    for (int64_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].source != SPAR_FROM_MEMORY &&
            !may_replace(roles[i], run->arguments[i].value, values[i]))
            return false;
    return memcmp(run->count, launch->count, sizeof run->count) == 0;
}

static void move_range(struct byte_range *range, uint64_t distance) {
    if (bytes_in(*range))
        *range = (struct byte_range){range->begin + distance, range->end + distance};
}

/* What the loop reaches through a pointer moves with it.  */
static void move_ranges(const struct launch *launch, int64_t index, uint64_t distance) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    struct launch_argument *argument = &launch->arguments[index];
    move_range(&argument->use.read, distance);
    move_range(&argument->use.written, distance);
    move_range(&argument->use.filled, distance);
    argument->cell.begin = (int64_t)((uint64_t)argument->cell.begin + distance);
    argument->cell.end = (int64_t)((uint64_t)argument->cell.end + distance);
    for (int64_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].source == SPAR_FROM_MEMORY && kernel->arguments[i].base == index)
            move_range(&launch->arguments[i].fetched, distance);
}

/* An address is good only while the values that led to it hold, so they are read in the first order.  */
static bool fetch_again(struct launch *launch, const unsigned char *roles) {
    int64_t count = launch->loop->kernel->argument_count;
    int64_t order[count + 1];
    unsigned fetches = 0;
    for (int64_t i = 0; i < count; i++)
        if (launch->arguments[i].fetch_number) {
            order[launch->arguments[i].fetch_number - 1] = i;
            fetches++;
        }
    for (unsigned n = 0; n < fetches; n++) {
        struct launch_argument *argument = &launch->arguments[order[n]];
        uint64_t before = argument->value;
        if (!fetch_value(launch, argument) || !may_replace(roles[order[n]], before, argument->value))
            return false;
        if (roles[order[n]] == IS_BASE && argument->value != before)
            move_ranges(launch, order[n], argument->value - before);
    }
    return true;
}

/* Another block may have come to lie where one was freed.  */
static bool has_same_objects(const struct launch *launch) {
    for (const struct launch_argument *each = launch->arguments;
         each < launch->arguments + launch->loop->kernel->argument_count; each++) {
        struct byte_range now;
        if (bytes_in(each->object) &&
            (find_object(each->value, &now) != LASTING_OBJECT || memcmp(&now, &each->object, sizeof now) != 0))
            return false;
    }
    return true;
}

bool recall_ranges(struct launch *launch, const uint64_t *values) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    struct kernel_record *record = kernel_record(kernel);
    bool found = false;
    lock_acquire(&record->runs_lock);
    for (unsigned age = 1; age <= PAST_RUNS && !found; age++) {
        const struct past_run *run = record->runs[(record->run_count - age) % PAST_RUNS];
        found = run && is_alike(run, launch, values, record->roles);
        if (found)
            memcpy(launch->arguments, run->arguments, kernel->argument_count * sizeof *run->arguments);
    }
    lock_release(&record->runs_lock);
    for (int64_t i = 0; found && i < kernel->argument_count; i++) {
        if (kernel->arguments[i].source == SPAR_FROM_MEMORY)
            continue;
        if (record->roles[i] == IS_BASE && values[i] != launch->arguments[i].value)
            move_ranges(launch, i, values[i] - launch->arguments[i].value);
        launch->arguments[i].value = values[i];
    }
    return found && fetch_again(launch, record->roles) && has_same_objects(launch) && !may_overwrite_fetched(launch);
}

void remember_ranges(const struct launch *launch) {
    struct kernel_record *record = kernel_record(launch->loop->kernel);
    size_t size = launch->loop->kernel->argument_count * sizeof *launch->arguments;
    lock_acquire(&record->runs_lock);
    struct past_run **run = &record->runs[record->run_count++ % PAST_RUNS];
    if (*run || (*run = malloc(sizeof **run + size))) {
        memcpy((*run)->count, launch->count, sizeof(*run)->count);
        memcpy((*run)->arguments, launch->arguments, size);
    }
    lock_release(&record->runs_lock);
}
