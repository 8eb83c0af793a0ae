#include "stream/homes.h"

#include <pthread.h>

#include "core/loader.h"

/* For the main thread libc reads a file to find that, so the answer is kept. */
static const void *end_of_callers_stack(const struct run *run) {
    static _Thread_local struct {
        const char *low, *high;
        pthread_t thread;
    } known;
    if (pthread_equal(known.thread, run->caller) && is_between(run, known.low, known.high))
        return known.high;
    pthread_attr_t attributes;
    void *low = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(run->caller, &attributes) != 0)
        return run;
    if (pthread_attr_getstack(&attributes, &low, &bytes) != 0)
        bytes = 0;
    pthread_attr_destroy(&attributes);
    known.low = low;
    known.high = known.low + bytes;
    known.thread = run->caller;
    return is_between(run, known.low, known.high) ? (const void *)known.high : run;
}

static int holds_address(struct dl_phdr_info *object, size_t size, void *address) {
    (void)size;
    return segment_at(object, (uintptr_t)address) != NULL;
}

bool outlives_run(const struct run *run, const void *address) {
    return each_loaded_object(holds_address, (void *)address) || is_between(address, run, end_of_callers_stack(run));
}
