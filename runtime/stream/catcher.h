/* Where a call of the program's code lands if that code does not return.  It lies on the calling thread's stack. */
#ifndef SPAR_STREAM_CATCHER_H
#define SPAR_STREAM_CATCHER_H

#include <pthread.h>
#include <setjmp.h>

#include "stream/abandonment.h"
#include "stream/exits.h"
#include "stream/handlers.h"
#include "stream/held-locks.h"

struct exit_catcher {
    /* The second is what pthread_cleanup_push gives to libc, and starts like the first. */
    union {
        jmp_buf resume;
        __pthread_unwind_buf_t unwinding;
    };
    struct exit_call *caught;
    struct held_locks held;
    struct handler_state handlers; /* as the call began */
    struct abandonment abandonment;
};

#endif
