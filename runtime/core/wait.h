/* Time, spinning and sleeping.  None of these changes errno. */
#ifndef SPAR_CORE_WAIT_H
#define SPAR_CORE_WAIT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define CACHE_LINE 64

/* Waking a sleeping thread costs about this much, so a shorter wait is cheaper awake. */
#define SPIN_NANOSECONDS 50000

/* For a thread that has reason to expect work soon. */
#define LONG_SPIN_NANOSECONDS 400000

/* Past this, a spinner yields: the thread that it waits for may need its CPU. */
#define YIELD_AFTER_NANOSECONDS 5000

#define FOREVER (-1)

int64_t now_nanoseconds(void);

/* One step of a busy wait that began at `start`.  False once it has lasted `nanoseconds`. */
bool keep_spinning(int64_t start, int64_t nanoseconds);

/* Sleeps while *word is `value`, for at most `nanoseconds`.  May return early. */
void sleep_while_equal(atomic_uint *word, unsigned value, int64_t nanoseconds);
void wake_sleepers(atomic_uint *word);
void sleep_for(int64_t nanoseconds);

/* Wakes one known thread, with a system call only if it sleeps.  Starts zeroed, and stays set until it is reset. */
typedef atomic_uint event;

/* For a waiter that holds the lock under which its condition changes. */
void event_reset(event *event);

/* For one that has no such lock, and checks its condition next: a change after the check then sets the event again. */
void event_reset_before_check(event *event);

void event_set(event *event);
bool event_is_set(const event *event);

/* Waits until the event is set, for at most `nanoseconds`.  May return early. */
void event_wait(event *event, int64_t nanoseconds);

/* A lock for a few instructions' work.  Zero is unlocked. */
typedef atomic_uint light_lock;
void lock_acquire(light_lock *lock);
bool lock_try(light_lock *lock);
void lock_release(light_lock *lock);

/* For assertions.  It cannot tell by which thread. */
static inline bool lock_is_held(const light_lock *lock) {
    return atomic_load_explicit(lock, memory_order_relaxed) != 0;
}

#endif
