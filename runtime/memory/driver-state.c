#include "memory/driver-state.h"

#include <errno.h>

#include "memory/driver-libc.h"

void enter_driver(struct thread_state *state) {
    state->error = errno;
    state->raised = fetestexcept(FE_ALL_EXCEPT);
    save_float_environment(&state->floating_point);
    if (fegetexcept() > 0)
        fedisableexcept(FE_ALL_EXCEPT);
    state->was_in_driver = shield_program(true);
}

void leave_driver(const struct thread_state *state) {
    shield_program(state->was_in_driver);
    load_float_environment(&state->floating_point);
    int lost = state->raised & ~fetestexcept(FE_ALL_EXCEPT);
    if (lost)
        fesetexcept(lost);
    errno = state->error;
}
