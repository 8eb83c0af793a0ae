/* What the C++ library keeps for each thread about exceptions, by the Itanium ABI.  An item may be abandoned in a `catch`. */
#ifndef SPAR_STREAM_HANDLERS_H
#define SPAR_STREAM_HANDLERS_H

struct handler_state {
    void *handled;
    unsigned in_flight;
};

/* Both are null in a program without that library. */
struct handler_state *__cxa_get_globals(void) __attribute__((weak));
void __cxa_end_catch(void) __attribute__((weak));

static inline struct handler_state current_handlers(void) {
    return __cxa_get_globals ? *__cxa_get_globals() : (struct handler_state){0};
}

/* Destroys the exceptions that the thread has caught since. */
static inline void leave_handlers_since(struct handler_state before) {
    if (!__cxa_get_globals)
        return;
    struct handler_state *thread = __cxa_get_globals();
    while (thread->handled && thread->handled != before.handled)
        __cxa_end_catch();
    thread->in_flight = before.in_flight;
}

#endif
