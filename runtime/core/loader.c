#include "core/loader.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Each thread that iterates adds 1, and each that forks FORKING.  The program's locks are interposed, so this is none. */
enum { FORKING = 1 << 16 };
static atomic_uint users;

static void prepare_for_fork(void) {
    users += FORKING;
    while (users % FORKING)
        sched_yield();
}

static void resume_parent(void) {
    users -= FORKING;
}

static void resume_child(void) {
    users = 0;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(prepare_for_fork, resume_parent, resume_child);
}

int each_loaded_object(int (*visit)(struct dl_phdr_info *object, size_t size, void *data), void *data) {
    while (users++ >= FORKING) {
        users--;
        while (users >= FORKING)
            sched_yield();
    }
    int result = dl_iterate_phdr(visit, data);
    users--;
    return result;
}
