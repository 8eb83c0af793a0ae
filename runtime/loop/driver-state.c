#include "loop/driver-state.h"

#include <errno.h>

#include "loop/driver-random.h"

void enter_driver(struct thread_state *state) {
    state->error = errno;
    feholdexcept(&state->floating_point);
    use_driver_random(true);
}

void leave_driver(const struct thread_state *state) {
    use_driver_random(false);
    fesetenv(&state->floating_point);
    errno = state->error;
}
