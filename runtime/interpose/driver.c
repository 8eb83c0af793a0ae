/* NVIDIA's driver disturbs libc's random number generator, and PoCL installs signal handlers.  Saving and restoring
   would not do: another thread of the program may be drawing numbers or setting handlers meanwhile. */
#include <signal.h>
#include <stdlib.h>

#include "interpose/hooks.h"
#include "interpose/next.h"

#define FUNCTIONS(X) X(rand) X(random) X(srand) X(srandom) X(exit)
DEFINE_NEXT(FUNCTIONS)

static _Thread_local unsigned driver_seed;

__attribute__((constructor)) static void load(void) {
    find_next();
    spar_hooks.interposers->own_rand = rand;
}

__attribute__((no_sanitize("address", "thread"))) int sigaction(int number, const struct sigaction *action,
                                                                struct sigaction *old) {
    return spar_hooks.set_signal_action(number, action, old);
}

int rand(void) {
    return spar_hooks.is_in_driver() ? rand_r(&driver_seed) : NEXT(rand)();
}

long random(void) {
    return spar_hooks.is_in_driver() ? rand_r(&driver_seed) : NEXT(random)();
}

static void seed_generator(void (*libc_seed)(unsigned), unsigned seed) {
    if (spar_hooks.is_in_driver())
        driver_seed = seed;
    else
        libc_seed(seed);
}

void srand(unsigned seed) {
    seed_generator(NEXT(srand), seed);
}

void srandom(unsigned seed) {
    seed_generator(NEXT(srandom), seed);
}

/* Any thread's exit waits for a driver that is starting in the background. */
void exit(int status) {
    spar_hooks.run_exit_hook();
    NEXT(exit)(status);
    __builtin_unreachable();
}
