#undef _FORTIFY_SOURCE /* it renames _longjmp to a function that ThreadSanitizer does not follow */
#undef NDEBUG
#include "stream/exits.h"

#include <assert.h>
#include <err.h>
#include <errno.h>
#include <error.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/fatal.h"
#include "core/pool.h"
#include "core/stacks.h"
#include "stream/cancellation.h"
#include "stream/catcher.h"
#include "stream/turn.h"
#include "spar/abi-cxx.h"

/* What pthread_cleanup_push and pthread_cleanup_pop call; <pthread.h> hides them under -fexceptions. */
void __pthread_register_cancel(__pthread_unwind_buf_t *buffer) __cleanup_fct_attribute;
void __pthread_unregister_cancel(__pthread_unwind_buf_t *buffer) __cleanup_fct_attribute;

/* What setjmp returns in a catcher. */
enum { CALLING, UNWOUND_BY_LIBC, UNWOUND_BY_US };

/* A signal's handler may run on another stack. */
enum { MOST_COPIED_WORDS = 1 << 17 };

void __lsan_do_leak_check(void) __attribute__((weak));

/* glibc's list of open files. */
extern FILE *_IO_list_all;

_Thread_local struct exit_catcher *exit_catcher;
_Thread_local unsigned thread_exits_caught;

/* Of an epilogue, in which exits go straight on. */
static _Thread_local struct exit_catcher *jump_catcher __attribute__((tls_model("initial-exec")));

/* What pthread_exit was last given. */
static _Thread_local void *thread_result = PTHREAD_CANCELED;

static pid_t process;

static void start_process(void) {
    process = getpid();
    exit_catcher = jump_catcher = NULL;
}

__attribute__((constructor)) static void watch_forks(void) {
    start_process();
    pthread_atfork(NULL, NULL, start_process);
}

/* A child of vfork shares the catcher, and runs no fork handler. */
bool exit_is_caught(void) {
    return exit_catcher && getpid() == process;
}

/* The item may have been in a handler of a signal. */
static void clean_up_after(struct exit_catcher *catcher) {
    restore_own_mask();
    struct exit_catcher *outer = exit_catcher;
    exit_catcher = catcher;
    release_item_locks();
    exit_catcher = outer;
}

static int call_catching(struct exit_catcher **current, spar_part_function *function, void *context,
                         struct spar_cursor *cursor, struct exit_call *caught) {
    struct exit_catcher catcher, *outer = *current;
    catcher.caught = caught;
    catcher.held.count = 0;
    catcher.handlers = current_handlers();
    catcher.abandonment = (struct abandonment){0};
    int outcome;
    switch (_setjmp(catcher.resume)) {
    case CALLING:
        __pthread_register_cancel(&catcher.unwinding);
        /* cppcheck-suppress autoVariables ; it is taken back below */
        *current = &catcher;
        outcome = function(context, cursor);
        break;
    case UNWOUND_BY_LIBC:
        *caught = (struct exit_call){.function = BY_THREAD_EXIT, .target = thread_result};
        thread_result = PTHREAD_CANCELED;
        thread_exits_caught++;
        __attribute__((fallthrough));
    default:
        outcome = CALLED_EXIT;
        clean_up_after(&catcher);
    }
    *current = outer;
    __pthread_unregister_cancel(&catcher.unwinding);
    return outcome;
}

int call_catching_exit(spar_part_function *function, void *context, struct spar_cursor *cursor,
                       struct exit_call *caught) {
    return call_catching(&exit_catcher, function, context, cursor, caught);
}

int call_catching_jump(spar_part_function *function, void *context, struct exit_call *caught) {
    return call_catching(&jump_catcher, function, context, NULL, caught);
}

static _Noreturn void unwind_to(struct exit_catcher *catcher, struct exit_call call) {
    pool_abandon_gangs_below(catcher);
    *catcher->caught = call;
    _longjmp(catcher->resume, UNWOUND_BY_US);
}

/* A handler runs with its signal blocked.  The pool's threads never run these handlers. */
static bool may_be_in_asynchronous_handler(void) {
    const signal_bits asynchronous = SIGNAL_BIT(SIGALRM) | SIGNAL_BIT(SIGVTALRM) | SIGNAL_BIT(SIGPROF) |
                                     SIGNAL_BIT(SIGINT) | SIGNAL_BIT(SIGQUIT) | SIGNAL_BIT(SIGTERM) |
                                     SIGNAL_BIT(SIGHUP);
    return !is_own_thread() && change_real_mask(SIG_BLOCK, 0) & asynchronous;
}

void catch_jump(jmp_buf target, int value) {
    if (target->__mask_was_saved && !is_own_thread())
        change_program_mask(SIG_BLOCK, &target->__saved_mask, NULL); /* which then is read again */
    struct exit_catcher *catcher = exit_catcher ? exit_catcher : jump_catcher;
    if (catcher)
        catcher->abandonment.call = NULL; /* the jump may come from a signal's handler, and leave that call */
    if (!catcher || target == catcher->resume || jump_stays_below(target, catcher) || getpid() != process)
        return;
    unwind_to(catcher, (struct exit_call){.function = BY_LONGJMP,
                                          .status = value,
                                          .error_number = errno,
                                          .may_be_interruption = may_be_in_asynchronous_handler(),
                                          .target = target});
}

/* libc cannot take back the end of a thread, so it waits for the item's turn. */
void prepare_thread_exit(void *result) {
    if (wait_without_locks(NULL) == TURN_NEVER_COMES)
        spar_item_abandon(may_run_on());
    thread_result = result;
}

static _Noreturn void resume_jump(struct exit_call call) {
    if (call.message) /* it comes from another rank */
        fatal("%s", call.message);
    errno = call.error_number;
    if (call.function == BY_LONGJMP) {
        catch_jump(call.target, call.status);
        siglongjmp(call.target, call.status);
    }
    await_canceller();
    pthread_exit(call.target);
}

static _Noreturn void fail_assertion(struct exit_call call) {
    char *text = strchr(call.message, '\n');
    *text++ = '\0';
    __assert_fail(text, call.file, call.line, *call.message ? call.message : NULL);
}

/* The stage cannot go on from the place of its fault, even if the program's handler returns. */
static _Noreturn void end_by_signal(struct exit_call call) {
    notice("%s", call.message ? call.message : strsignal(call.status));
    raise(call.status);
    signal(call.status, SIG_DFL);
    change_real_mask(SIG_UNBLOCK, SIGNAL_BIT(call.status));
    raise(call.status);
    abort();
}

/* What the frames of an item that exits point to is no leak, so LeakSanitizer must still find their pointers. */
__attribute__((no_sanitize("address"))) static void *copy_of_stack(const struct exit_catcher *catcher) {
    __builtin_unwind_init(); /* the callers' registers come onto the stack */
    void *volatile mark = NULL, *volatile *lowest = &mark;
    __asm__("" : "+r"(lowest)); /* it is read past its end */
    size_t count = ((uintptr_t)catcher - (uintptr_t)lowest) / sizeof *lowest;
    void **copy = __lsan_do_leak_check && count < MOST_COPIED_WORDS ? malloc(count * sizeof *copy) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = lowest[i];
    return copy;
}

void exit_resume(struct exit_call call) {
    if (is_jump(&call))
        resume_jump(call);
    if (exit_is_caught() && !call.stack && !exit_catcher->abandonment.is_jumping)
        call.stack = copy_of_stack(exit_catcher);
    if (exit_is_caught())
        unwind_to(exit_catcher, call);
    const char *format = call.message ? "%s" : NULL, *message = call.message ? call.message : "";
    errno = call.error_number;
    switch (call.function) {
    case BY_ASSERTION:
        fail_assertion(call);
    case BY_SIGNAL:
        end_by_signal(call);
    case BY_IMMEDIATE_EXIT:
        _exit(call.status);
    case BY_EXIT:
    case BY_LONGJMP:
    case BY_THREAD_EXIT:
        break;
    case BY_ERR:
        warn(format, message);
        break;
    case BY_ERRX:
        warnx(format, message);
        break;
    case BY_ERROR:
        error(0, call.error_number, "%s", message);
        break;
    case BY_ERROR_AT_LINE:
        error_at_line(0, call.error_number, call.file, call.line, "%s", message);
        break;
    }
    free(call.message); /* error_at_line keeps the file's name */
    exit(call.status);
}

void exit_cancel(const struct exit_call *call) {
    free(call->stack);
    free(call->file);
    free(call->message);
}

void disown_blocked_files(void) {
    for (FILE *file = _IO_list_all; file; file = file->_chain) {
        if (ftrylockfile(file) == 0)
            funlockfile(file);
        else if (__freading(file))
            __fsetlocking(file, FSETLOCKING_BYCALLER);
    }
}
