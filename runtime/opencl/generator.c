/* NVIDIA's driver seeds libc's random number generator and draws from it.  interpose/driver.c keeps it away, unless that
   library came through dlopen; then the generator gets another state while the driver starts or builds.  */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "opencl/opencl.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the next two */
static unsigned hiding_threads;
static char *own_state; /* the program's, while it is hidden */

static const void *library_of(const void *function) {
    Dl_info found;
    return dladdr(function, &found) ? found.dli_fbase : NULL;
}

static bool is_generator_exposed(void) {
    return library_of(rand) == library_of(rand_r) && access("/dev/nvidiactl", F_OK) == 0;
}

void opencl_hide_generator(void) {
    static int32_t spare_state[32];
    bool is_exposed = is_generator_exposed();
    pthread_mutex_lock(&lock);
    if (hiding_threads++ == 0 && is_exposed)
        own_state = initstate(1, (char *)spare_state, sizeof spare_state);
    pthread_mutex_unlock(&lock);
}

void opencl_restore_generator(void) {
    pthread_mutex_lock(&lock);
    if (--hiding_threads == 0 && own_state) {
        setstate(own_state);
        own_state = NULL;
    }
    pthread_mutex_unlock(&lock);
}
