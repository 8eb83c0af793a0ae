#include "core/signal-mask.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* These go to the thread that causes them, so its real mask follows the program's. */
#define WRITE_SIGNALS (SIGNAL_BIT(SIGPIPE) | SIGNAL_BIT(SIGXFSZ))

#define FAULT_SIGNALS                                                                                                  \
    (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGILL) | SIGNAL_BIT(SIGTRAP) |        \
     SIGNAL_BIT(SIGSYS) | SIGNAL_BIT(SIGABRT))

static _Thread_local struct {
    struct signal_state program;
    signal_bits adopted; /* the mask as the job began */
    bool is_own_thread, is_known;
} self __attribute__((tls_model("initial-exec")));

static signal_bits bits_of(const sigset_t *signals) {
    signal_bits bits;
    memcpy(&bits, signals, sizeof bits);
    return bits;
}

signal_bits change_real_mask(int how, signal_bits signals) {
    signal_bits old = 0;
    syscall(SYS_rt_sigprocmask, how, &signals, &old, sizeof old);
    return old;
}

/* sigfillset leaves out those that libc keeps to itself. */
static signal_bits blockable_signals(void) {
    sigset_t all;
    sigfillset(&all);
    return bits_of(&all) & ~SIGNAL_BIT(SIGKILL) & ~SIGNAL_BIT(SIGSTOP);
}

signal_bits asynchronous_signals(void) {
    return blockable_signals() & ~FAULT_SIGNALS & ~WRITE_SIGNALS;
}

struct signal_state program_signal_state(void) {
    if (!self.is_known) {
        self.is_known = true;
        self.program.mask = change_real_mask(SIG_BLOCK, 0);
    }
    if (!self.program.thread)
        self.program.thread = gettid();
    return self.program;
}

bool is_in_signal_handler(void) {
    return !self.is_own_thread && self.is_known && change_real_mask(SIG_BLOCK, 0) & ~self.program.mask & ~FAULT_SIGNALS;
}

/* A SIGPIPE that an earlier job left pending here is not for this one. */
static void drop_pending(signal_bits signals) {
    int saved_errno = errno;
    while (syscall(SYS_rt_sigtimedwait, &signals, NULL, &(struct timespec){0}, sizeof signals) > 0) {}
    errno = saved_errno;
}

void adopt_signal_state(struct signal_state state) {
    signal_bits changed = (self.program.mask ^ state.mask) & WRITE_SIGNALS;
    if (changed & self.program.mask)
        drop_pending(changed & self.program.mask);
    self.program = state;
    self.adopted = state.mask;
    self.is_own_thread = self.is_known = true;
    if (changed)
        restore_own_mask();
}

/* A sanitizer calls sigprocmask, and so these two, before it has started. */
__attribute__((no_sanitize("address", "thread"))) bool is_own_thread(void) {
    return self.is_own_thread;
}

static bool has_pending(signal_bits signals) {
    sigset_t pending;
    return signals && sigpending(&pending) == 0 && bits_of(&pending) & signals;
}

__attribute__((no_sanitize("address", "thread"))) bool change_program_mask(int how, const sigset_t *signals,
                                                                           sigset_t *old) {
    if (!self.is_own_thread) {
        self.is_known &= !signals;
        return false;
    }
    if (signals && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK)
        return false; /* libc reports it */
    signal_bits before = self.program.mask;
    if (signals) {
        signal_bits given = bits_of(signals) & blockable_signals();
        self.program.mask = how == SIG_BLOCK ? before | given : how == SIG_UNBLOCK ? before & ~given : given;
    }
    if (old)
        memcpy(old, &before, sizeof before);
    bool delivers = has_pending(before & ~self.program.mask);
    if (delivers)
        apply_program_mask();
    if (delivers || (before ^ self.program.mask) & WRITE_SIGNALS)
        restore_own_mask();
    return true;
}

void apply_program_mask(void) {
    if (self.is_own_thread)
        change_real_mask(SIG_SETMASK, self.program.mask);
}

void restore_own_mask(void) {
    if (self.is_own_thread)
        change_real_mask(SIG_SETMASK, asynchronous_signals() | (self.program.mask & WRITE_SIGNALS));
}

pid_t thread_for_raise(int number) {
    bool stays_pending = self.is_own_thread && self.adopted & self.program.mask & SIGNAL_BIT(number);
    return stays_pending ? self.program.thread : gettid();
}

/* The one thread of a child is the program's. */
static void become_child(void) {
    apply_program_mask();
    self.is_own_thread = self.is_known = false;
    self.program.thread = 0;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, become_child);
}
