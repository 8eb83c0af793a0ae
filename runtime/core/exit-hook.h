/* One function that runs at exit before any handler or destructor, even those that are registered later.  */
#ifndef SPAR_CORE_EXIT_HOOK_H
#define SPAR_CORE_EXIT_HOOK_H

#include <stdbool.h>

/* HOOK may run more than once, and also runs if the calling thread ends.  False if memory is short.  */
bool before_exit(void (*hook)(void));

/* For the function that stands in front of exit.  */
void run_exit_hook(void);

#endif
