/* NVIDIA's driver disturbs libc's random number generator, and the program's own sequence would change with it.  Saving
   the state around the driver would not do: another thread, such as a stream's source, may be drawing numbers meanwhile.
   So libspar stands in front of these four functions.  */
#include "loop/driver-random.h"

#include <stdlib.h>

#include "core/libc.h"

static _Thread_local bool in_driver;
static _Thread_local unsigned driver_seed;

void use_driver_random(bool on) { in_driver = on; }

int rand(void) { return in_driver ? rand_r(&driver_seed) : LIBC(rand)(); }

long random(void) { return in_driver ? rand_r(&driver_seed) : LIBC(random)(); }

static void seed_generator(void (*libc_seed)(unsigned), unsigned seed) {
    if (in_driver)
        driver_seed = seed;
    else
        libc_seed(seed);
}

void srand(unsigned seed) { seed_generator(LIBC(srand), seed); }

void srandom(unsigned seed) { seed_generator(LIBC(srandom), seed); }
