#include "core/exit-hook.h"

/* glibc's support for C++ thread_local.  Those destructors are the first thing that a return from main runs.  */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);

static void (*_Atomic exit_hook)(void);

void run_exit_hook(void) {
    void (*hook)(void) = exit_hook;
    if (hook)
        hook();
}

static void end_thread(void *unused) {
    (void)unused;
    run_exit_hook();
}

bool before_exit(void (*hook)(void)) {
    exit_hook = hook;
    return __cxa_thread_atexit_impl(end_thread, (void *)0, (void *)&exit_hook) == 0;
}
