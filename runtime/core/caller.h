/* The program's thread for which a helper works.  The program's code must not be able to tell the two apart. */
#ifndef SPAR_CORE_CALLER_H
#define SPAR_CORE_CALLER_H

#include <locale.h>

#include "core/float-environment.h"
#include "core/signal-mask.h"

/* The call of a stream's part or source that this thread is in; null in the scheduler, and outside streams. */
extern _Thread_local struct call *current_call __attribute__((tls_model("initial-exec")));

struct caller {
    struct float_environment environment;
    locale_t locale;
    struct signal_state signals;
};

/* Describes this thread, or on a helper the thread for which it works.  Seldom makes a system call. */
static inline void save_caller(struct caller *caller) {
    save_float_environment(&caller->environment);
    caller->locale = uselocale((locale_t)0);
    caller->signals = program_signal_state();
}

/* uselocale also refreshes the thread's tables for isalpha and its kin, which another thread's setlocale leaves stale. */
static inline void act_as_caller(const struct caller *caller) {
    load_float_environment(&caller->environment);
    uselocale(caller->locale);
    adopt_signal_state(caller->signals);
}

/* The program may free its locale once the job is over. */
static inline void stop_acting_as_caller(void) {
    uselocale(LC_GLOBAL_LOCALE);
}

#endif
