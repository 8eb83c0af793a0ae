/* NVIDIA's driver disturbs libc's random number generator, and PoCL installs signal handlers.  Saving and restoring
   would not do: another thread of the program may be drawing numbers or setting handlers meanwhile.  So libspar stands
   in front of these functions.  */
#include "memory/driver-libc.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

#include "core/libc.h"

static _Thread_local bool in_driver;
static _Thread_local unsigned driver_seed;

bool shield_program(bool on) {
    bool before = in_driver;
    in_driver = on;
    return before;
}

bool can_shield_program(void) {
    Dl_info own, found;
    return dladdr(__func__, &own) && dladdr(dlsym(RTLD_DEFAULT, "rand"), &found) && own.dli_fbase == found.dli_fbase;
}

/* glibc's other name for it needs no look-up, which neither a signal handler nor a sanitizer's start could bear.  */
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

__attribute__((no_sanitize("address", "thread"))) int sigaction(int number, const struct sigaction *action,
                                                                struct sigaction *old) {
    return __sigaction(number, in_driver ? NULL : action, old);
}

int rand(void) {
    return in_driver ? rand_r(&driver_seed) : LIBC(rand)();
}

long random(void) {
    return in_driver ? rand_r(&driver_seed) : LIBC(random)();
}

static void seed_generator(void (*libc_seed)(unsigned), unsigned seed) {
    if (in_driver)
        driver_seed = seed;
    else
        libc_seed(seed);
}

void srand(unsigned seed) {
    seed_generator(LIBC(srand), seed);
}

void srandom(unsigned seed) {
    seed_generator(LIBC(srandom), seed);
}
