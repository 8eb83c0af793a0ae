#include "loop/results.h"

#include <stdlib.h>
#include <string.h>

char *allocate_records(const struct spar_loop *loop, size_t count) {
    size_t size;
    if (__builtin_mul_overflow(count, loop->record_size, &size)) return NULL;
    /* A record's size is a multiple of its alignment.  */
    char *records = aligned_alloc(loop->record_size & -loop->record_size, size);
    return records ? memset(records, 0, size) : NULL;
}

bool keep_result(const struct spar_result *result, const char *record, void *context) {
    if (!record[result->assigned]) return false;
    memcpy((char *)context + result->context_offset, record + result->value, result->size);
    return true;
}
