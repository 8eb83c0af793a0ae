#include "loop/launch.h"

#include <stdlib.h>
#include <string.h>

#include "loop/ranges.h"
#include "loop/recall.h"
#include "loop/results.h"

uint64_t given_value(const struct launch *launch, const struct spar_argument *argument) {
    const char *field = (const char *)launch->context + argument->offset;
    uint64_t value = 0;
    switch (argument->source) {
    case SPAR_FROM_CONTEXT:
        memcpy(&value, field, argument->size);
        return value;
    case SPAR_IN_CONTEXT:
        return (uintptr_t)field;
    case SPAR_FROM_ADDRESS:
        return (uintptr_t)argument->address;
    case SPAR_FROM_RESULTS:
        return (uintptr_t)launch->records;
    case SPAR_FROM_FAILURES:
        return (uintptr_t)launch->failures;
    default:
        return 0;
    }
}

const char *launch_prepare(struct launch *launch, uint64_t iterations) {
    const struct spar_loop *loop = launch->loop;
    const struct spar_kernel *kernel = loop->kernel;
    launch->count = launch->context;
    launch->record_count = kernel->record_per_iteration ? iterations : 1;
    if ((loop->result_count && !(launch->records = allocate_records(loop, launch->record_count))) ||
        (kernel->assertion_count && !(launch->failures = calloc(kernel->assertion_count, sizeof *launch->failures))))
        return "memory is short";

    uint64_t values[kernel->argument_count + 1];
    for (int64_t i = 0; i < kernel->argument_count; i++)
        values[i] = given_value(launch, &kernel->arguments[i]);
    if (recall_ranges(launch, values))
        return NULL;
    for (int64_t i = 0; i < kernel->argument_count; i++)
        launch->arguments[i] = (struct launch_argument){.value = values[i]};
    const char *trouble = find_ranges(launch);
    if (!trouble)
        remember_ranges(launch);
    return trouble;
}

void launch_release(struct launch *launch) {
    free(launch->records);
    free(launch->failures);
}
