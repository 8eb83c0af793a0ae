/* For LD_PRELOAD: refuses every thread after the first THREADS_ALLOWED. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    static atomic_int requests;
    const char *allowed = getenv("THREADS_ALLOWED");
    if (allowed && requests++ >= atoi(allowed)) return errno = EAGAIN;
    __typeof__(&pthread_create) create = dlsym(RTLD_NEXT, "pthread_create");
    return create(id, attributes, run, argument);
}
