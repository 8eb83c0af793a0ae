#define _GNU_SOURCE
#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "simple.h"

enum { WORKERS = 3, MEGABYTE = 1 << 20, PAGE = 4096 };

static _Thread_local volatile char large_variable[8 * MEGABYTE];
static void (*check)(void);
static int slot;
static cpu_set_t affinity;

static void meet_and_check(__attribute__((unused)) struct item *item) {
    observe_meet(slot, WORKERS);
    if (gettid() != getpid()) check();
}

static void on_workers(void (*function)(void)) {
    check = function;
    run_simple((struct simple){.sizes.workers = WORKERS, .items = WORKERS, .stage = meet_and_check});
    slot++;
}

static void use_stack(void) {
    volatile char deep[30 * MEGABYTE];
    for (size_t i = sizeof deep; i; i -= PAGE) deep[i - 1] = 1;
    large_variable[0] = deep[PAGE - 1];
}

static volatile double one = 1, zero, third;
static volatile long double long_third;

static void divide_as_caller(void) { CHECK(one / 3 == third && (long double)one / 3 == long_third); }

static void divide_by_zero(void) { CHECK(one / zero > 0); }

static void check_rounding(int mode) {
    fesetround(mode);
    third = one / 3;
    long_third = (long double)one / 3;
    on_workers(divide_as_caller);
    CHECK(fegetround() == mode);
}

static bool is_blocked(int signal) {
    sigset_t mask;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, NULL, &mask, _NSIG / 8); /* libc's call would give the program's mask */
    return sigismember(&mask, signal);
}

static bool has_program_mask(void) { return is_blocked(SIGUSR2) && !is_blocked(SIGTERM) && !is_blocked(SIGINT); }

static void check_signals(void) {
    CHECK(is_blocked(SIGINT) && is_blocked(SIGTERM) && is_blocked(SIGALRM) && is_blocked(SIGCHLD));
    CHECK(!is_blocked(SIGPIPE) && !is_blocked(SIGSEGV) && !is_blocked(SIGBUS) && !is_blocked(SIGFPE));
    pid_t child = fork();
    if (child == 0) _exit(!has_program_mask());
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void check_unpinned(void) {
    cpu_set_t own;
    CHECK(sched_getaffinity(0, sizeof own, &own) == 0 && CPU_EQUAL(&own, &affinity));
}

int main(void) {
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR2);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    CHECK(sched_getaffinity(0, sizeof affinity, &affinity) == 0);

    on_workers(use_stack);
    on_workers(check_unpinned);
    on_workers(check_signals);
    CHECK(has_program_mask());

    check_rounding(FE_UPWARD);
    check_rounding(FE_DOWNWARD);
    CHECK(!fetestexcept(FE_DIVBYZERO));
    on_workers(divide_by_zero);
    CHECK(fetestexcept(FE_DIVBYZERO));
}
