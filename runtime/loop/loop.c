/* The entry point of marked loops: offers a loop to the device, and otherwise runs it on the pool.  */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "loop/on-pool.h"
#include "loop/ranges.h"
#include "loop/results.h"

static void set_arguments(const struct launch *launch, const char *context, const char *records) {
    const struct spar_kernel *kernel = launch->loop->kernel;
    for (int64_t i = 0; i < kernel->argument_count; i++) {
        const struct spar_argument *argument = &kernel->arguments[i];
        launch->arguments[i] = (struct launch_argument){0};
        uint64_t *value = &launch->arguments[i].value;
        switch (argument->source) {
        case SPAR_FROM_CONTEXT: memcpy(value, context + argument->offset, argument->size); break;
        case SPAR_IN_CONTEXT: *value = (uintptr_t)(context + argument->offset); break;
        case SPAR_FROM_ADDRESS: *value = (uintptr_t)argument->address; break;
        case SPAR_FROM_RESULTS: *value = (uintptr_t)records; break;
        default: break;
        }
    }
}

static void keep_last_results(const struct spar_loop *loop, const char *records, size_t count, void *context) {
    for (int64_t i = 0; i < loop->result_count; i++)
        for (size_t n = count; n-- && !keep_result(&loop->results[i], records + n * loop->record_size, context);) {}
}

/* The device is there, but the values of this run's arguments rule it out.  */
static void explain_once(const struct spar_loop *loop, const char *reason) {
    static atomic_bool explained;
    if (!atomic_exchange(&explained, true))
        notice("%s:%ld: the loop runs on the host, because %s", loop->file, (long)loop->line, reason);
}

static bool run_on_device(const struct spar_loop *loop, void *context, uint64_t iterations) {
    size_t record_count = loop->kernel->record_per_iteration ? iterations : 1;
    char *records = loop->result_count ? allocate_records(loop, record_count) : NULL;
    struct launch_argument arguments[loop->kernel->argument_count + 1];
    struct launch launch = {loop, context, arguments};
    set_arguments(&launch, context, records);
    const char *trouble = loop->result_count && !records ? "memory is short" : find_ranges(&launch);
    if (trouble) explain_once(loop, trouble);
    bool ran = !trouble && device_run(&launch);
    if (ran) keep_last_results(loop, records, record_count, context);
    free(records);
    return ran;
}

void spar_loop_run(const struct spar_loop *loop, void *context) {
    if (loop->version != SPAR_LOOP_VERSION)
        fatal("this program was compiled by a newer SPar than its libspar; update libspar");
    const uint64_t *count = context;
    uint64_t iterations = 1;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        if (__builtin_mul_overflow(iterations, count[d], &iterations))
            fatal("%s:%ld: the loop has 2^64 iterations or more", loop->file, (long)loop->line);
    if (iterations == 0) return;

    int saved_errno = errno;
    default_workers(); /* checks the settings, wherever the loop then runs */
    if (!loop->kernel || !device_available() || !run_on_device(loop, context, iterations))
        run_on_pool(loop, context, iterations);
    errno = saved_errno;
}
