#include "stream/held-locks.h"

#include <pthread.h>
#include <stdio.h>
#include <threads.h>

#include "stream/catcher.h"

/* A sanitizer takes locks before it has started. */
__attribute__((no_sanitize("address", "thread"))) void note_lock(void *object, enum lock_kind kind) {
    struct exit_catcher *catcher = exit_catcher;
    if (catcher && catcher->held.count < MOST_HELD_LOCKS)
        catcher->held.locks[catcher->held.count++] = (struct held_lock){.object = object, .kind = kind};
}

__attribute__((no_sanitize("address", "thread"))) void note_unlock(const void *object) {
    if (!exit_catcher)
        return;
    struct held_locks *held = &exit_catcher->held;
    for (unsigned i = held->count; i--;) {
        if (held->locks[i].object != object)
            continue;
        for (held->count--; i < held->count; i++)
            held->locks[i] = held->locks[i + 1];
        return;
    }
}

static void release(struct held_lock lock) {
    switch (lock.kind) {
    case LOCK_MUTEX:
        pthread_mutex_unlock(lock.object);
        break;
    case LOCK_C11_MUTEX:
        mtx_unlock(lock.object);
        break;
    case LOCK_FOR_READING:
    case LOCK_FOR_WRITING:
        pthread_rwlock_unlock(lock.object);
        break;
    case LOCK_SPINNING:
        pthread_spin_unlock(lock.object);
        break;
    case LOCK_FILE:
        funlockfile(lock.object);
        break;
    }
}

static void take(struct held_lock lock) {
    switch (lock.kind) {
    case LOCK_MUTEX:
        pthread_mutex_lock(lock.object);
        break;
    case LOCK_C11_MUTEX:
        mtx_lock(lock.object);
        break;
    case LOCK_FOR_READING:
        pthread_rwlock_rdlock(lock.object);
        break;
    case LOCK_FOR_WRITING:
        pthread_rwlock_wrlock(lock.object);
        break;
    case LOCK_SPINNING:
        pthread_spin_lock(lock.object);
        break;
    case LOCK_FILE:
        flockfile(lock.object);
        break;
    }
}

struct held_locks release_item_locks(void) {
    struct held_locks held = exit_catcher->held;
    exit_catcher->held.count = 0;
    for (unsigned i = held.count; i--;)
        release(held.locks[i]);
    return held;
}

void retake_item_locks(const struct held_locks *held) {
    for (unsigned i = 0; i < held->count; i++)
        take(held->locks[i]);
}
