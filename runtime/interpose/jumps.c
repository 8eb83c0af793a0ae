/* The ways out of a call other than exit: longjmp, the end of the thread, and a failed assertion. */
#undef _FORTIFY_SOURCE /* it renames longjmp */
#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <setjmp.h>
#include <threads.h>

#include "interpose/hooks.h"
#include "interpose/rebind.h"

_Noreturn void __longjmp_chk(jmp_buf target, int value);

// clang-format off
#define FUNCTIONS(X)                                                                                                   \
    X(longjmp) X(_longjmp) X(siglongjmp) X(__longjmp_chk) X(pthread_exit) X(thrd_exit) X(pthread_cancel)               \
    X(__assert_fail) X(__assert_perror_fail) X(__assert)
// clang-format on
DEFINE_NEXT(FUNCTIONS)
DEFINE_REBINDING(FUNCTIONS)

#define DEFINE_JUMP(function)                                                                                          \
    __attribute__((no_sanitize("address", "thread"))) void function(jmp_buf target, int value) {                       \
        spar_hooks.catch_jump(target, value);                                                                          \
        NEXT(function)(target, value);                                                                                 \
        __builtin_unreachable();                                                                                       \
    }

DEFINE_JUMP(longjmp)
DEFINE_JUMP(_longjmp)
DEFINE_JUMP(siglongjmp)
DEFINE_JUMP(__longjmp_chk)

/* libc then runs the item's clean-up handlers, and unwinds to the stream's catcher. */
void pthread_exit(void *result) {
    spar_hooks.prepare_thread_exit(result);
    NEXT(pthread_exit)(result);
    __builtin_unreachable();
}

void thrd_exit(int result) {
    spar_hooks.prepare_thread_exit((void *)(uintptr_t)result);
    NEXT(thrd_exit)(result);
    __builtin_unreachable();
}

int pthread_cancel(pthread_t thread) {
    return spar_hooks.cancel_with_helpers(thread, NEXT(pthread_cancel));
}

void __assert_fail(const char *text, const char *file, unsigned line, const char *function) {
    spar_hooks.hold_assertion(text, file, line, function);
    NEXT(__assert_fail)(text, file, line, function);
    __builtin_unreachable();
}

void __assert_perror_fail(int error_number, const char *file, unsigned line, const char *function) {
    spar_hooks.hold_item();
    NEXT(__assert_perror_fail)(error_number, file, line, function);
    __builtin_unreachable();
}

void __assert(const char *text, const char *file, int line) {
    __assert_fail(text, file, (unsigned)line, NULL);
}
