/* Brackets calls into a driver.  The brackets may nest.  */
#ifndef SPAR_MEMORY_DRIVER_STATE_H
#define SPAR_MEMORY_DRIVER_STATE_H

#include <stdbool.h>
#include <stdint.h>

#include "core/float-environment.h"

/* Drivers leave their own errno and floating-point flags behind.  */
struct thread_state {
    int error, raised;
    bool was_in_driver;
    int64_t start;
    struct float_environment floating_point;
};

void enter_driver(struct thread_state *state);
void leave_driver(const struct thread_state *state);

/* While this is on, interpose/driver.c keeps the calling thread from the program's random numbers and signal handlers.
   Returns what it was before.  */
bool shield_program(bool on);
bool is_in_driver(void);

/* It cannot if that file's library was loaded after the C library.  */
bool can_shield_program(void);

/* The nanoseconds that threads with a table have spent between the two calls.  */
int64_t time_with_device(void);

#endif
