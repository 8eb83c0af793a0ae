/* The loops that the plugin generates around a source and a part, for tests that drive the runtime directly. */
#ifndef BY_HAND_H
#define BY_HAND_H

#include <spar/abi.h>

/* Each takes one item, and returns SPAR_DONE unless it leaves the loop. */
typedef int item_function(void *context, void *frame, void *copies);

static inline int run_source(item_function *produce, void *context, struct spar_cursor *cursor) {
    for (char *frame = cursor->frame;;) {
        int outcome = produce(context, frame, cursor->copies);
        if (outcome != SPAR_DONE) return outcome;
        frame += cursor->stride;
        __atomic_store_n(&cursor->frame, frame, __ATOMIC_RELEASE);
        if (frame >= __atomic_load_n(&cursor->end, __ATOMIC_RELAXED) && !(frame = spar_stream_advance(cursor)))
            return SPAR_DONE;
    }
}

static inline int run_part(item_function *process, void *context, struct spar_cursor *cursor) {
    char *frame = cursor->frame;
    do {
        int outcome = process(context, frame, cursor->copies);
        if (outcome != SPAR_DONE) return outcome;
        frame += cursor->stride;
        __atomic_store_n(&cursor->frame, frame, __ATOMIC_RELEASE);
    } while (frame < __atomic_load_n(&cursor->end, __ATOMIC_RELAXED));
    return SPAR_DONE;
}

#define SOURCE(produce)                                                                                                \
    static int produce##_loop(void *context, struct spar_cursor *cursor) {                                             \
        return run_source(produce, context, cursor);                                                                   \
    }

#define PART(process)                                                                                                  \
    static int process##_loop(void *context, struct spar_cursor *cursor) { return run_part(process, context, cursor); }

__attribute__((constructor)) static void need_interposers(void) { spar_needs_exit(); }

#endif
