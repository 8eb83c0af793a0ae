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

static bool is_alike(const struct past_run *run, const struct launch *launch, const uint64_t *values,
                     const bool *is_in_formulas) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    for (int64_t i = 0; i < kernel->argument_count; i++)
        if (is_in_formulas[i] && kernel->arguments[i].source != SPAR_FROM_MEMORY &&
            run->arguments[i].value != values[i])
            return false;
    return memcmp(run->count, launch->count, sizeof run->count) == 0;
}

/* An address is good only while the values that led to it hold, so they are read in the first order.  */
static bool fetch_again(struct launch *launch, const bool *is_in_formulas) {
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
        if (!fetch_value(launch, argument) || (is_in_formulas[order[n]] && argument->value != before))
            return false;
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
        found = run && is_alike(run, launch, values, record->is_in_formulas);
        if (found)
            memcpy(launch->arguments, run->arguments, kernel->argument_count * sizeof *run->arguments);
    }
    lock_release(&record->runs_lock);
    for (int64_t i = 0; found && i < kernel->argument_count; i++)
        if (kernel->arguments[i].source != SPAR_FROM_MEMORY)
            launch->arguments[i].value = values[i];
    return found && fetch_again(launch, record->is_in_formulas) && has_same_objects(launch);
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
