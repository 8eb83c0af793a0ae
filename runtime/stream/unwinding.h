/* Unwinds an item that is not needed, as a cancelled thread is unwound.  It starts only from a call that the compiler knows
   may throw: one of the plugin's own (see plugin/emit/waiting-calls.h), or pthread_once. */
#ifndef SPAR_STREAM_UNWINDING_H
#define SPAR_STREAM_UNWINDING_H

#include <stdbool.h>

/* Runs the clean-ups up to the part's function, or to a `noexcept` function, and then does as abandon_item. */
_Noreturn void unwind_item(void);

/* Waits until it is known whether an earlier item leaves the loop before this thread's item can exit. */
bool is_exit_cancelled(void);

#endif
