/* The program sets and reads its own actions for signals, though libspar's handler may stand in front of them; see
   core/fault-handlers.h. */
#include <signal.h>

#include "interpose/hooks.h"
#include "interpose/rebind.h"

sighandler_t bsd_signal(int number, sighandler_t handler);

#define FUNCTIONS(X) X(signal) X(bsd_signal) X(sysv_signal) X(__sysv_signal)
#define ALL_FUNCTIONS(X) FUNCTIONS(X) X(sigaction)
DEFINE_NEXT(FUNCTIONS)
DEFINE_REBINDING(ALL_FUNCTIONS)

__attribute__((no_sanitize("address", "thread"))) int sigaction(int number, const struct sigaction *action,
                                                                struct sigaction *old) {
    return spar_hooks.set_signal_action(number, action, old);
}

#define DEFINE_SIGNAL(function)                                                                                        \
    sighandler_t function(int number, sighandler_t handler) {                                                          \
        struct action_change change = spar_hooks.begin_action_change(number);                                          \
        sighandler_t old = NEXT(function)(number, handler);                                                            \
        spar_hooks.end_action_change(number, change);                                                                  \
        return old;                                                                                                    \
    }

FUNCTIONS(DEFINE_SIGNAL)
