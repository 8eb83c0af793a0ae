#include "core/names.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <string.h>

#include "core/fatal.h"
#include "core/wait.h"

static light_lock lock;
static void *names;

static void lock_names(void) {
    lock_acquire(&lock);
}
static void unlock_names(void) {
    lock_release(&lock);
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(lock_names, unlock_names, unlock_names);
}

static int compare(const void *a, const void *b) {
    return strcmp(a, b);
}

const char *intern_name(const char *text) {
    int saved_errno = errno;
    lock_names();
    const char *const *known = tfind(text, &names, compare);
    const char *name = known ? *known : strdup(text);
    if (!name || (!known && !tsearch(name, &names, compare)))
        fatal("out of memory");
    unlock_names();
    errno = saved_errno;
    return name;
}
