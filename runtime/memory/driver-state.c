#include "memory/driver-state.h"

#include <dlfcn.h>
#include <errno.h>

#include "core/interposers.h"
#include "core/wait.h"
#include "memory/table.h"

static _Thread_local bool in_driver __attribute__((tls_model("initial-exec")));
static _Atomic int64_t nanoseconds;

int64_t time_with_device(void) {
    return atomic_load_explicit(&nanoseconds, memory_order_relaxed);
}

/* A sanitizer calls sigaction, and so this, before it has started.  */
__attribute__((no_sanitize("address", "thread"))) bool is_in_driver(void) {
    return in_driver;
}

bool shield_program(bool on) {
    bool before = in_driver;
    in_driver = on;
    return before;
}

bool can_shield_program(void) {
    return dlsym(RTLD_DEFAULT, "rand") == interposers.own_rand;
}

void enter_driver(struct thread_state *state) {
    state->error = errno;
    state->raised = fetestexcept(FE_ALL_EXCEPT);
    save_float_environment(&state->floating_point);
    /* A driver's compiler and threads would inherit the program's modes.  */
    if (fegetexcept() > 0 || !has_default_rounding() || flushes_subnormals())
        fesetenv(FE_DFL_ENV);
    state->was_in_driver = shield_program(true);
    state->start = own_table && !state->was_in_driver ? now_nanoseconds() : 0;
}

void leave_driver(const struct thread_state *state) {
    if (state->start)
        atomic_fetch_add_explicit(&nanoseconds, now_nanoseconds() - state->start, memory_order_relaxed);
    shield_program(state->was_in_driver);
    load_float_environment(&state->floating_point);
    int lost = state->raised & ~fetestexcept(FE_ALL_EXCEPT);
    if (lost)
        fesetexcept(lost);
    errno = state->error;
}
