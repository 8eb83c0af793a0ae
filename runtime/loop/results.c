#include "loop/results.h"
#include "memory/driver-state.h"

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

char *allocate_records(const struct spar_loop *loop, size_t count) {
    size_t size;
    if (__builtin_mul_overflow(count, loop->record_size, &size))
        return NULL;
    /* A record's size is a multiple of its alignment.  */
    char *records = aligned_alloc(loop->record_size & -loop->record_size, size);
    return records ? memset(records, 0, size) : NULL;
}

bool keep_result(const struct spar_result *result, const char *record, void *context) {
    if (!record[result->assigned])
        return false;
    memcpy((char *)context + result->context_offset, record + result->value, result->size);
    return true;
}

void keep_last_results(const struct spar_loop *loop, const char *records, size_t count, void *context) {
    for (int64_t i = 0; i < loop->result_count; i++)
        for (size_t n = count; n-- && !keep_result(&loop->results[i], records + n * loop->record_size, context);) {}
}

void report_failures(const struct spar_kernel *kernel, const uint32_t *failures) {
    int64_t first = 0;
    for (int64_t i = 0; i < kernel->assertion_count; i++)
        first = failures[i] > failures[first] ? i : first;
    if (!failures[first])
        return;
    const struct spar_assertion *failed = &kernel->assertions[first];
    spar_host_access_all(SPAR_HOST_WRITES); /* for the program's handler, and for a debugger */
    shield_program(false);
    if (!failed->text)
        abort();
    __assert_fail(failed->text, failed->file, (unsigned)failed->line, failed->function);
}
