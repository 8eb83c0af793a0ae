#include "core/wait.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/sanitizer.h"

enum { BILLION = 1000000000, PAUSES_PER_STEP = 4, LOCK_SPINS = 400 };

enum { UNLOCKED, LOCKED, CONTENDED };

enum { EVENT_CLEAR, EVENT_AWAITED, EVENT_SET };

int64_t now_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * BILLION + now.tv_nsec;
}

static void relax(void) {
#if defined __x86_64__ || defined __i386__
    __builtin_ia32_pause();
#elif defined __aarch64__
    __asm__ volatile("yield");
#endif
}

bool keep_spinning(int64_t start, int64_t nanoseconds) {
    int64_t waited = now_nanoseconds() - start;
    if (waited > nanoseconds)
        return false;
    if (waited > YIELD_AFTER_NANOSECONDS)
        sched_yield();
    for (int i = 0; i < PAUSES_PER_STEP; i++)
        relax();
    return true;
}

static void futex(atomic_uint *word, int operation, unsigned value, const struct timespec *timeout) {
    int saved_errno = errno;
    syscall(SYS_futex, word, operation, value, timeout, NULL, 0);
    errno = saved_errno;
}

void sleep_while_equal(atomic_uint *word, unsigned value, int64_t nanoseconds) {
    struct timespec timeout = {nanoseconds / BILLION, nanoseconds % BILLION};
    futex(word, FUTEX_WAIT_PRIVATE, value, nanoseconds == FOREVER ? NULL : &timeout);
}

void wake_sleepers(atomic_uint *word) {
    futex(word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL);
}

void sleep_for(int64_t nanoseconds) {
    sleep_while_equal(&(atomic_uint){0}, 0, nanoseconds);
}

void event_reset(event *event) {
    atomic_store_explicit(event, EVENT_CLEAR, memory_order_relaxed);
}

void event_reset_before_check(event *event) {
    atomic_store(event, EVENT_CLEAR);
}

void event_set(event *event) {
    if (atomic_exchange(event, EVENT_SET) == EVENT_AWAITED)
        wake_sleepers(event);
}

bool event_is_set(const event *event) {
    return atomic_load_explicit(event, memory_order_acquire) == EVENT_SET;
}

void event_wait(event *event, int64_t nanoseconds) {
    unsigned state = EVENT_CLEAR;
    if (atomic_compare_exchange_strong(event, &state, EVENT_AWAITED) || state == EVENT_AWAITED)
        sleep_while_equal(event, EVENT_AWAITED, nanoseconds);
}

static void take(light_lock *lock) {
    for (int i = 0; i < LOCK_SPINS; i++) {
        unsigned expected = UNLOCKED;
        if (atomic_load_explicit(lock, memory_order_relaxed) == UNLOCKED &&
            atomic_compare_exchange_weak(lock, &expected, LOCKED))
            return;
        relax();
    }
    while (atomic_exchange(lock, CONTENDED) != UNLOCKED)
        sleep_while_equal(lock, CONTENDED, FOREVER);
}

void lock_acquire(light_lock *lock) {
    take(lock);
    announce_acquire(lock);
}

bool lock_try(light_lock *lock) {
    unsigned expected = UNLOCKED;
    if (!atomic_compare_exchange_strong(lock, &expected, LOCKED))
        return false;
    announce_acquire(lock);
    return true;
}

void lock_release(light_lock *lock) {
    announce_release(lock);
    if (atomic_exchange(lock, UNLOCKED) == CONTENDED)
        futex(lock, FUTEX_WAKE_PRIVATE, 1, NULL);
}
