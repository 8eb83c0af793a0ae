/* libspar's handler stands in front of the program's actions for the signals of faults.  The program still sets and
   reads its own, through the interposers. */
#ifndef SPAR_CORE_FAULT_HANDLERS_H
#define SPAR_CORE_FAULT_HANDLERS_H

#include <signal.h>
#include <stdbool.h>

#include "core/signal-mask.h"

struct fault {
    int number;
    siginfo_t *information;
    ucontext_t *context;
};

/* Once for the process.  The handler runs with no more signals blocked, and on a stack of its own. */
void install_fault_handler(void (*handler)(int number, siginfo_t *information, void *context));

/* Gives this thread that stack, unless it has one. */
void provide_signal_stack(void);

/* Between these two, the kernel has the program's action for the signal.  The second takes what the first returns, and
   keeps errno. */
struct action_change {
    bool is_guarded;
    signal_bits mask;
};

struct action_change begin_action_change(int number);
void end_action_change(int number, struct action_change change);

/* Whether the kernel would send the signal to libspar's handler. */
bool is_signal_handled(int number);

/* Whether the kernel would end the process rather than run a handler of the program's. */
bool is_fatal(const struct fault *fault);

/* For the handler, which must then return.  The process ends as it does so, at the place of the fault. */
void end_by_fault(const struct fault *fault);

void call_program_handler(const struct fault *fault);

#endif
