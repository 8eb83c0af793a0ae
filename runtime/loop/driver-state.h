/* Brackets calls into a driver.  */
#ifndef SPAR_LOOP_DRIVER_STATE_H
#define SPAR_LOOP_DRIVER_STATE_H

#include <fenv.h>

/* Drivers leave their own errno, floating-point flags and random seed behind.  */
struct thread_state {
    int error;
    fenv_t floating_point;
};

void enter_driver(struct thread_state *state);
void leave_driver(const struct thread_state *state);

#endif
