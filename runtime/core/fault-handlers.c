#include "core/fault-handlers.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/registers.h"
#include "core/wait.h"

enum { SIGNAL_STACK_BYTES = 256 << 10 };

/* A bad access this close to the stack pointer is an overflow. */
enum { OVERFLOW_REACH_BYTES = 64 << 10 };

/* glibc's other name for sigaction, which nobody interposes. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

static const int fault_signals[] = {
    SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT,
#ifdef __aarch64__
    SIGTRAP, /* __builtin_trap */
#endif
};

static struct {
    light_lock lock; /* guards the actions; taken with asynchronous signals blocked */
    void (*_Atomic handler)(int, siginfo_t *, void *);
    struct sigaction program_actions[SIGSEGV + 1];
} faults;

static pthread_key_t stack_key;
static _Thread_local bool has_signal_stack __attribute__((tls_model("initial-exec")));

static signal_bits lock_actions(void) {
    signal_bits mask = change_real_mask(SIG_BLOCK, asynchronous_signals());
    lock_acquire(&faults.lock);
    return mask;
}

static void unlock_actions(signal_bits mask) {
    lock_release(&faults.lock);
    change_real_mask(SIG_SETMASK, mask);
}

static bool is_ours(const struct sigaction *action) {
    return action->sa_sigaction == faults.handler;
}

/* An ignored signal must stay so for the programs that this one executes. */
static void take_over(int number) {
    struct sigaction ours = {.sa_sigaction = faults.handler,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
    struct sigaction present;
    __sigaction(number, NULL, &present);
    if (!is_ours(&present))
        faults.program_actions[number] = present;
    if (present.sa_handler != SIG_IGN)
        __sigaction(number, &ours, NULL);
}

void install_fault_handler(void (*handler)(int, siginfo_t *, void *)) {
    if (faults.handler)
        return;
    signal_bits mask = lock_actions();
    faults.handler = handler;
    for (size_t i = 0; i < sizeof fault_signals / sizeof *fault_signals; i++)
        take_over(fault_signals[i]);
    unlock_actions(mask);
}

bool is_signal_handled(int number) {
    struct sigaction present;
    return faults.handler && __sigaction(number, NULL, &present) == 0 && is_ours(&present);
}

/* A sanitizer calls sigaction, and so these two, before it has started. */
__attribute__((no_sanitize("address", "thread"))) struct action_change begin_action_change(int number) {
    struct action_change change = {.is_guarded = false};
    for (size_t i = 0; faults.handler && i < sizeof fault_signals / sizeof *fault_signals; i++)
        change.is_guarded |= number == fault_signals[i];
    if (!change.is_guarded)
        return change;
    change.mask = lock_actions();
    if (is_signal_handled(number))
        __sigaction(number, &faults.program_actions[number], NULL);
    return change;
}

__attribute__((no_sanitize("address", "thread"))) void end_action_change(int number, struct action_change change) {
    if (!change.is_guarded)
        return;
    take_over(number);
    unlock_actions(change.mask);
}

static struct sigaction program_action(int number, bool is_delivered) {
    signal_bits mask = lock_actions();
    struct sigaction action = faults.program_actions[number];
    if (is_delivered && action.sa_flags & SA_RESETHAND)
        faults.program_actions[number].sa_handler = SIG_DFL;
    unlock_actions(mask);
    return action;
}

static bool is_stack_overflow(const struct fault *fault) {
    uintptr_t address = (uintptr_t)fault->information->si_addr, top = stack_pointer_of(fault->context);
    bool is_access = fault->number == SIGSEGV && fault->information->si_code == SEGV_MAPERR;
    is_access |= fault->number == SIGSEGV && fault->information->si_code == SEGV_ACCERR;
    return is_access && top && address - (top - OVERFLOW_REACH_BYTES) < 2 * OVERFLOW_REACH_BYTES;
}

bool is_fatal(const struct fault *fault) {
    struct sigaction action = program_action(fault->number, false);
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
        return true;
    bool is_blocked = program_signal_state().mask & SIGNAL_BIT(fault->number) && fault->information->si_code > 0;
    return is_blocked || (is_stack_overflow(fault) && !(action.sa_flags & SA_ONSTACK));
}

/* The same signal waits, blocked, until the handler has returned to the place that the core is to show. */
void end_by_fault(const struct fault *fault) {
    change_real_mask(SIG_BLOCK, SIGNAL_BIT(fault->number));
    __sigaction(fault->number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), fault->number, fault->information) != 0)
        syscall(SYS_tgkill, getpid(), gettid(), fault->number);
}

void call_program_handler(const struct fault *fault) {
    struct sigaction action = program_action(fault->number, true);
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
        return; /* it has just changed, and a fault comes again */
    signal_bits blocked;
    memcpy(&blocked, &action.sa_mask, sizeof blocked);
    change_real_mask(SIG_BLOCK, blocked | (action.sa_flags & SA_NODEFER ? 0 : SIGNAL_BIT(fault->number)));
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(fault->number, fault->information, fault->context);
    else
        action.sa_handler(fault->number);
}

void provide_signal_stack(void) {
    if (has_signal_stack || !faults.handler)
        return;
    has_signal_stack = true;
    int saved_errno = errno;
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE) {
        stack = (stack_t){.ss_size = SIGNAL_STACK_BYTES};
        /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 */
        stack.ss_sp = mmap(NULL, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
        if (stack.ss_sp != MAP_FAILED) {
            mprotect(stack.ss_sp, (size_t)getpagesize(), PROT_NONE);
            sigaltstack(&stack, NULL);
            pthread_setspecific(stack_key, stack.ss_sp);
        }
    }
    errno = saved_errno;
}

static void free_signal_stack(void *memory) {
    stack_t present;
    bool is_in_use = sigaltstack(NULL, &present) == 0 && present.ss_sp == memory;
    if (!is_in_use || sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
        munmap(memory, SIGNAL_STACK_BYTES);
    has_signal_stack = false;
}

static void unlock_in_child(void) {
    faults.lock = 0;
}

__attribute__((constructor)) static void prepare_for_faults(void) {
    pthread_key_create(&stack_key, free_signal_stack);
    pthread_atfork(NULL, NULL, unlock_in_child);
}
