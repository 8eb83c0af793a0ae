/* Tells libspar which locks a thread holds; see core/file-locks.h and stream/held-locks.h. */
#include <pthread.h>
#include <stdio.h>
#include <threads.h>

#include "interpose/hooks.h"
#include "interpose/rebind.h"

/* Each is X(function, type of lock, kind). */
#define LOCKS(X)                                                                                                       \
    X(pthread_mutex_lock, pthread_mutex_t, LOCK_MUTEX)                                                                 \
    X(pthread_mutex_trylock, pthread_mutex_t, LOCK_MUTEX)                                                              \
    X(pthread_rwlock_rdlock, pthread_rwlock_t, LOCK_FOR_READING)                                                       \
    X(pthread_rwlock_wrlock, pthread_rwlock_t, LOCK_FOR_WRITING)                                                       \
    X(pthread_spin_lock, pthread_spinlock_t, LOCK_SPINNING)                                                            \
    X(mtx_lock, mtx_t, LOCK_C11_MUTEX)

// clang-format off
#define FUNCTIONS(X)                                                                                                   \
    X(pthread_mutex_unlock) X(pthread_rwlock_unlock) X(pthread_spin_unlock) X(mtx_unlock) X(pthread_mutex_lock)        \
    X(pthread_mutex_trylock) X(pthread_rwlock_rdlock) X(pthread_rwlock_wrlock) X(pthread_spin_lock) X(mtx_lock)        \
    X(flockfile) X(ftrylockfile) X(funlockfile)
// clang-format on
DEFINE_NEXT(FUNCTIONS)
DEFINE_REBINDING(FUNCTIONS)

/* An allocator that dlsym calls during the look-up goes without its locks: the process has one thread then. */
#define DEFINE_LOCK(function, type, kind)                                                                              \
    __attribute__((no_sanitize("address", "thread"))) int function(type *object) {                                     \
        __typeof__(&function) real = NEXT(function);                                                                   \
        int failure = real ? real(object) : 0;                                                                         \
        if (!failure)                                                                                                  \
            spar_hooks.note_lock((void *)object, kind);                                                                \
        return failure;                                                                                                \
    }

#define DEFINE_UNLOCK(function, type)                                                                                  \
    __attribute__((no_sanitize("address", "thread"))) int function(type *object) {                                     \
        __typeof__(&function) real = NEXT(function);                                                                   \
        spar_hooks.note_unlock((void *)object);                                                                        \
        return real ? real(object) : 0;                                                                                \
    }

LOCKS(DEFINE_LOCK)
DEFINE_UNLOCK(pthread_mutex_unlock, pthread_mutex_t)
DEFINE_UNLOCK(pthread_rwlock_unlock, pthread_rwlock_t)
DEFINE_UNLOCK(pthread_spin_unlock, pthread_spinlock_t)
DEFINE_UNLOCK(mtx_unlock, mtx_t)

void flockfile(FILE *file) {
    NEXT(flockfile)(file);
    spar_hooks.note_file_lock(file);
    spar_hooks.note_lock(file, LOCK_FILE);
}

int ftrylockfile(FILE *file) {
    int failure = NEXT(ftrylockfile)(file);
    if (failure)
        return failure;
    spar_hooks.note_file_lock(file);
    spar_hooks.note_lock(file, LOCK_FILE);
    return 0;
}

void funlockfile(FILE *file) {
    spar_hooks.note_unlock(file);
    if (spar_hooks.note_file_unlock(file))
        NEXT(funlockfile)(file);
}
