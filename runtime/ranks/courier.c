#include "ranks/courier.h"

#include <sched.h>
#include <stddef.h>
#include <sys/param.h>

#include "core/thread.h"
#include "core/wait.h"

/* All in nanoseconds. */
enum {
    LEAST_NAP = 50000,
    IDLE_NAP = 2000000,   /* between runs, so that a short one need not wake the courier */
    LONG_IDLE = 50000000, /* then it sleeps until the next */
    LOCK_PATIENCE = 1000000000
};

static light_lock lock;
static bell courier_bell, task_bell;
static void (*_Atomic task)(void);
static atomic_bool is_last_task, is_asleep;

/* The lock guards these. */
static int64_t (*current_round)(bool is_caller);
static unsigned runs, callers_rounds;
static int64_t callers_patience;

void lock_courier(void) {
    lock_acquire(&lock);
}
void unlock_courier(void) {
    lock_release(&lock);
}

static bool await_lock(void) {
    for (int64_t start = now_nanoseconds(); !lock_try(&lock); sleep_while_equal(&(atomic_uint){0}, 0, LEAST_NAP))
        if (now_nanoseconds() - start > LOCK_PATIENCE)
            return false;
    return true;
}

/* Returns how long to sleep. */
static int64_t take_turn(void) {
    static unsigned seen_runs, seen_rounds;
    static int64_t last_busy, last_nap;
    if (!lock_try(&lock))
        return MAX(last_nap, LEAST_NAP);
    int64_t now = now_nanoseconds(), nap = IDLE_NAP;
    if (current_round || runs != seen_runs)
        last_busy = now;
    if (callers_rounds != seen_rounds && (!current_round || !callers_patience || runs != seen_runs))
        nap = MIN(MAX(2 * last_nap, LEAST_NAP), IDLE_NAP); /* the caller is doing it */
    else if (current_round)
        nap = current_round(false);
    else if (now - last_busy > LONG_IDLE)
        nap = FOREVER, is_asleep = true;
    seen_runs = runs, seen_rounds = callers_rounds;
    lock_release(&lock);
    return last_nap = nap;
}

static void carry(void *unused) {
    (void)unused;
    for (;;) {
        atomic_store(&courier_bell, 0); /* silences it before the look for a task */
        void (*given)(void) = atomic_exchange(&task, NULL);
        bool is_last = given && is_last_task;
        if (given && (!is_last || await_lock()))
            given();
        if (given)
            bell_ring(&task_bell);
        if (is_last)
            return;
        int64_t nap = take_turn();
        if (nap)
            bell_sleep(&courier_bell, nap);
    }
}

static void await_task(void) {
    while (!bell_has_rung(&task_bell))
        bell_sleep(&task_bell, FOREVER);
    bell_silence(&task_bell);
}

bool courier_start(void (*first)(void)) {
    static bool has_started;
    if (has_started)
        return true;
    task = first;
    has_started = start_thread(carry, NULL);
    if (has_started && first)
        await_task();
    return has_started;
}

void courier_end(void (*last)(void)) {
    is_last_task = true;
    task = last;
    bell_ring(&courier_bell);
    await_task();
}

void set_rounds(int64_t (*round)(bool is_caller)) {
    lock_acquire(&lock);
    current_round = round;
    runs++;
    lock_release(&lock);
    if (round && is_asleep && atomic_exchange(&is_asleep, false))
        bell_ring(&courier_bell);
}

int64_t make_round(void) {
    if (!lock_try(&lock))
        return sched_yield(), 0;
    int64_t patience = callers_patience = current_round ? current_round(true) : FOREVER;
    callers_rounds++;
    lock_release(&lock);
    return patience;
}
