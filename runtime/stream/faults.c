#undef _FORTIFY_SOURCE /* as in exits.c */
#include "stream/faults.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/fault-handlers.h"
#include "core/registers.h"
#include "stream/catcher.h"
#include "stream/ending.h"
#include "stream/stragglers.h"
#include "stream/turn.h"
#include "stream/lanes.h"
#include "spar/abi-cxx.h"

#define BLOCKABLE_FAULTS (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGILL))

/* How long the heap's locks may take to come free. */
enum { PROBE_SECONDS = 2 };

const struct remote_faults *_Atomic remote_faults;

/* Where a look at the heap ends if it faults or takes too long. */
static _Thread_local jmp_buf *failed_probe;

static void visit_every_arena(void) {
#if __GLIBC_PREREQ(2, 33)
    mallinfo2();
#else
    mallinfo();
#endif
}

/* A fault inside malloc leaves the heap locked or broken, and then no other item can finish.  timer_create may itself
   call malloc. */
static bool heap_is_usable(int number) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = number, ._sigev_un._tid = gettid()};
    int timer = 0;
    if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) != 0)
        return true;
    jmp_buf failure;
    volatile bool is_usable = false;
    struct exit_catcher *catcher = exit_catcher;
    exit_catcher = NULL;
    if (!_setjmp(failure)) {
        failed_probe = &failure;
        syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){.it_value.tv_sec = PROBE_SECONDS}, NULL);
        visit_every_arena();
        is_usable = true;
    }
    syscall(SYS_timer_delete, timer);
    failed_probe = NULL;
    exit_catcher = catcher;
    return is_usable;
}

void hold_item(void) {
    if (wait_without_locks(NULL) == TURN_NEVER_COMES)
        abandon_item();
}

static bool is_remote_item(void) {
    const struct remote_faults *remote = remote_faults;
    return remote && remote->is_in_item() && exit_is_caught();
}

void hold_assertion(const char *text, const char *file, unsigned line, const char *function) {
    hold_item();
    char *message;
    if (is_remote_item() && asprintf(&message, "%s\n%s", function ? function : "", text) >= 0)
        exit_resume(
            (struct exit_call){.function = BY_ASSERTION, .line = line, .file = strdup(file), .message = message});
}

/* Rather than sent by another process, or by a timer. */
static bool is_caused_here(const siginfo_t *information) {
    return information->si_code > 0 || (information->si_code == SI_TKILL && information->si_pid == getpid());
}

/* A helper of a marked loop works for the item that runs the loop.  If that one is not needed, nor is its share. */
static void hold_loop_helper(void) {
    current_call = pool_served_call();
    enum turn turn = wait_for_turn(NULL, FOREVER);
    current_call = NULL;
    if (turn == TURN_NEVER_COMES)
        pool_abandon_share();
}

/* This thread is then in no stream. */
static void end_streams(bool rewinds) {
    struct call *call = current_call;
    current_call = NULL;
    exit_catcher = NULL;
    for (; call; call = call->run->enclosing) {
        const struct run *run = call->run;
        char *frame = call->cursor.frame;
        end_stream_at(call);
        if (rewinds && run->has_helpers)
            run->stream->epilogue(run->context, frame, call == &run->source ? 0 : call->part + 1, true);
    }
}

static void hold_fault(const struct fault *fault) {
    bool is_loop_helper = !exit_catcher && pool_served_call();
    bool is_in_stream = current_call && exit_is_caught();
    if (!is_loop_helper && !is_in_stream && !is_remote_item())
        return;
    bool goes_on_at_once = is_in_stream && !is_remote_item() && is_oldest(current_call) && !is_fatal(fault) &&
                           !current_call->run->enclosing;
    if (goes_on_at_once || !heap_is_usable(fault->number))
        return;
    if (is_loop_helper) {
        hold_loop_helper();
        return;
    }
    hold_item();
    if (is_remote_item())
        exit_resume((struct exit_call){
            .function = BY_SIGNAL, .status = fault->number, .message = remote_faults->describe(fault->number)});
    if (!is_fatal(fault))
        return;
    release_item_locks();
    end_streams(false);
}

void spar_item_will_exit(int may_throw) {
    if (!current_call || !exit_is_caught() || is_remote_item())
        return;
    int saved_errno = errno;
    if (wait_without_locks(NULL) == TURN_NEVER_COMES)
        spar_item_abandon(may_throw);
    end_streams(true);
    disown_blocked_files();
    errno = saved_errno;
}

int spar_item_ends_process(int is_sure) {
    if (!is_sure && (!current_call || current_call->run->has_handler))
        return false;
    if (wait_without_locks(NULL) == TURN_NEVER_COMES)
        return false;
    spar_item_will_exit(false);
    return true;
}

static void handle_fault(int number, siginfo_t *information, void *context) {
    if (failed_probe)
        _longjmp(*failed_probe, 1);
    int saved_errno = errno;
    struct fault fault = {.number = number, .information = information, .context = context};
    if (exit_catcher || pool_served_call())
        load_interrupted_modes(context);
    if (is_straggler_signal(information)) {
        abandon_if_safe(context);
        return;
    }
    if (information->si_code > 0)
        give_up_lanes();
    if (is_caused_here(information))
        hold_fault(&fault);
    errno = saved_errno;
    if (is_fatal(&fault))
        end_by_fault(&fault);
    else
        call_program_handler(&fault);
}

void prepare_to_hold_faults(void) {
    static _Thread_local bool is_prepared __attribute__((tls_model("initial-exec")));
    if (is_prepared)
        return;
    is_prepared = true;
    install_fault_handler(handle_fault);
    provide_signal_stack();
}

signal_bits unblock_faults(void) {
    signal_bits blocked = program_signal_state().mask & BLOCKABLE_FAULTS;
    return blocked && !is_own_thread() ? change_real_mask(SIG_UNBLOCK, blocked) & blocked : 0;
}
