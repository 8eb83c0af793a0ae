#include "ranks/progress.h"

#include <sched.h>
#include <stddef.h>
#include <sys/param.h>

#include "core/thread.h"
#include "core/wait.h"

/* All in nanoseconds. */
enum {
    LEAST_NAP = 50000,
    IDLE_NAP = 2000000,   /* between runs, so that a short one need not wake the progress thread */
    LONG_IDLE = 50000000, /* then it sleeps until the next */
    LOCK_PATIENCE = 1000000000
};

static light_lock lock;
static event progress_event, task_event;
static void (*_Atomic task)(void);
static atomic_bool is_last_task, has_begun_last_task, is_asleep;

/* The lock guards these. */
static int64_t (*current_poll)(bool is_caller);
static unsigned runs, callers_polls;
static int64_t callers_nap;

void lock_progress(void) {
    lock_acquire(&lock);
}
void unlock_progress(void) {
    lock_release(&lock);
}

/* Returns how long to sleep. */
static int64_t take_turn(void) {
    static unsigned seen_runs, seen_polls;
    static int64_t last_busy, last_nap;
    if (!lock_try(&lock))
        return MAX(last_nap, LEAST_NAP);
    int64_t now = now_nanoseconds(), nap = IDLE_NAP;
    if (current_poll || runs != seen_runs)
        last_busy = now;
    bool caller_has_polled = callers_polls != seen_polls;
    bool caller_may_be_asleep = current_poll && callers_nap && runs == seen_runs;
    if (caller_has_polled && !caller_may_be_asleep) {
        nap = MIN(MAX(2 * last_nap, LEAST_NAP), IDLE_NAP);
    } else if (current_poll) {
        nap = current_poll(false);
    } else if (now - last_busy > LONG_IDLE) {
        nap = FOREVER;
        is_asleep = true;
    }
    seen_runs = runs;
    seen_polls = callers_polls;
    lock_release(&lock);
    last_nap = nap;
    return nap;
}

static void run_progress_thread(void *unused) {
    (void)unused;
    for (;;) {
        event_reset_before_check(&progress_event);
        void (*given)(void) = atomic_exchange(&task, NULL);
        bool is_last = given && is_last_task;
        if (is_last) {
            lock_acquire(&lock);
            has_begun_last_task = true;
        }
        if (given) {
            given();
            event_set(&task_event);
        }
        if (is_last)
            return;
        int64_t nap = take_turn();
        if (nap)
            event_wait(&progress_event, nap);
    }
}

static void await_task(void) {
    while (!event_is_set(&task_event))
        event_wait(&task_event, FOREVER);
    event_reset(&task_event);
}

bool progress_thread_start(void (*first)(void)) {
    static bool has_started;
    if (has_started)
        return true;
    task = first;
    has_started = start_thread(run_progress_thread, NULL);
    if (has_started && first)
        await_task();
    return has_started;
}

bool progress_thread_end(void (*last)(void), int64_t patience) {
    is_last_task = true;
    task = last;
    event_set(&progress_event);
    for (int64_t start = now_nanoseconds(); !event_is_set(&task_event); event_wait(&task_event, IDLE_NAP)) {
        int64_t limit = has_begun_last_task ? patience : LOCK_PATIENCE;
        if (limit != FOREVER && now_nanoseconds() - start > limit)
            return false;
    }
    return true;
}

void set_progress_callback(int64_t (*poll)(bool is_caller)) {
    lock_acquire(&lock);
    current_poll = poll;
    runs++;
    lock_release(&lock);
    if (poll && is_asleep && atomic_exchange(&is_asleep, false))
        event_set(&progress_event);
}

int64_t make_progress(void) {
    if (!lock_try(&lock)) {
        sched_yield();
        return 0;
    }
    int64_t nap = current_poll ? current_poll(true) : FOREVER;
    callers_nap = nap;
    callers_polls++;
    lock_release(&lock);
    return nap;
}
