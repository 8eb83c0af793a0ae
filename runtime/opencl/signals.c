/* Keeps drivers out of the program's signals.  PoCL and its LLVM install handlers for a dozen of
   them and an alternate stack, and a driver's threads inherit the mask of the thread that first calls it.  */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

#include "opencl/opencl.h"

static struct link_map *object_at(const void *address) {
    Dl_info symbol;
    void *object = NULL;
    return dladdr1(address, &symbol, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

/* Another thread of the program may set a handler meanwhile, and that one must stay.  A driver's
   lies in an object that was loaded after this module.  */
static bool belongs_to_driver(const struct sigaction *action) {
    void *handler;
    memcpy(&handler, &action->sa_handler, sizeof handler);
    const struct link_map *module = object_at(&opencl_device);
    for (const struct link_map *object = object_at(handler); object; object = object->l_prev)
        if (object == module)
            return true;
    return false;
}

void opencl_save_signals(struct opencl_signals *saved) {
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++)
        sigdelset(&blocked, synchronous[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &saved->mask);
    sigaltstack(NULL, &saved->alternate_stack);

    /* sigaction fails for the numbers that libc keeps to itself, here and below.  */
    memset(saved->actions, 0, sizeof saved->actions);
    for (int number = 1; number < _NSIG; number++)
        sigaction(number, NULL, &saved->actions[number]);
}

void opencl_restore_signals(const struct opencl_signals *saved) {
    for (int number = 1; number < _NSIG; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 && now.sa_handler != saved->actions[number].sa_handler &&
            belongs_to_driver(&now))
            sigaction(number, &saved->actions[number], NULL);
    }
    sigaltstack(&saved->alternate_stack, NULL);
    pthread_sigmask(SIG_SETMASK, &saved->mask, NULL);
}
