#include "stream/team.h"

#include <assert.h>

#include "stream/ending.h"
#include "stream/flow.h"
#include "stream/layout.h"
#include "stream/pace.h"
#include "stream/watchdog.h"
#include "stream/stragglers.h"

/* Each thread that is woken wakes more in turn. */
enum { MOST_WAKES = 3 };

/* A stream that ends sooner need not wake a thread just to watch it. */
enum { LEAST_STANDBY_NANOSECONDS = 500000, MOST_STANDBY_NANOSECONDS = 4000000 };

/* Until a stream is this old, waking its watchdog to dismiss it would be a large part of its time. */
enum { YOUNG_NANOSECONDS = 300000 };

/* Looks that find nothing to watch before the watchdog sleeps for good. */
enum { IDLE_LOOKS = 4 };

/* How long an exit waits for the source to stop. */
enum { SOURCE_GRACE_NANOSECONDS = 20000000 };

/* While the source has room, it stops for the remote executor only this often. */
enum { EXCHANGE_NANOSECONDS = 20000 };

/* A function here that takes a run is entered and left with the run's lock, unless its name or comment says otherwise.
   One that returns the time may have released the lock in between. */

/* Threads to wake once the lock is released. */
struct wakes {
    struct pool_thread *threads[MOST_WAKES + 2];
    unsigned count;
    bool caller, watchdog;
};

static bool caller_helps(const struct run *run) {
    return run->pace.caller_helps || run->source_state == SOURCE_ENDED;
}

/* Whether the caller may be stuck in the source.  After an item has left, nobody waits to find out. */
static bool source_is_late(const struct run *run) {
    return run->source_state == SOURCE_RUNS && (run->source.is_overdue || is_leaving(run));
}

static bool is_stalled(const struct run *run) {
    return run->overdue_calls || source_is_late(run);
}

static bool is_patient(const struct run *run) {
    return run->source_state == SOURCE_RUNS && !is_stalled(run);
}

/* How many more helpers should be in calls. */
static unsigned helper_vacancies(const struct run *run) {
    unsigned most = run->pace.helpers;
    if (source_is_late(run))
        most = MAX(most, run->pace.threads);
    /* A late call may only be waiting for a CPU, so each brings in just one thread more than there are CPUs. */
    if (run->overdue_calls)
        most = MAX(most, run->limits.cpus) + run->overdue_calls;
    return most - MIN(run->helper_calls, most);
}

static bool needs_looks(const struct run *run) {
    return run->hiding || may_have_stragglers(run);
}

static bool is_watched(const struct run *run) {
    return run->watchdog != NO_WATCHDOG || run->arriving;
}

/* While calls take many items each, the last idle helper is worth more as the watchdog.  If it steps in for a late
   call, all calls take single items; so where those would jam the lock, it does that only if no other call is on
   time. */
static bool watchdog_may_work(const struct run *run) {
    if (run->pace.span == 1)
        return true;
    if (!is_stalled(run))
        return !run->pace.caller_helps;
    return run->pace.single_items_pay || run->calls == run->overdue_calls;
}

static bool enlist(struct run *run, struct wakes *wakes) {
    if (run->helpers + 1 >= run->limits.worker_slots)
        return false;
    struct pool_thread *thread = pool_enlist(&run->job, run->limits.pool_size);
    if (!thread)
        return false;
    wakes->threads[wakes->count++] = thread;
    run->helpers++;
    run->arriving++;
    return true;
}

static void hurry_standby(struct run *run, struct wakes *wakes) {
    pool_hurry(run->standby);
    wakes->threads[wakes->count++] = run->standby;
    run->standby = NULL;
}

static bool lacks_helpers(const struct run *run, unsigned wanted, const struct wakes *wakes) {
    return run->arriving - (run->standby != NULL) < wanted && wakes->count < MOST_WAKES;
}

static void call_watchdog(struct run *run, struct wakes *wakes) {
    if (run->watchdog == NO_WATCHDOG || run->watchdog == WATCHDOG_CALLED)
        return;
    run->watchdog = WATCHDOG_CALLED;
    wakes->watchdog = true;
}

static bool caller_is_needed(const struct run *run) {
    if (run->source_state == SOURCE_ENDED)
        return is_drained(run);
    return is_leaving(run) || (source_has_room(run) && !must_await_executor(run));
}

static void choose_wakes(struct run *run, struct wakes *wakes) {
    unsigned calls = startable_calls(run, is_patient(run));
    if (run->caller_waits) {
        bool is_needed = caller_is_needed(run), takes_a_call = !is_needed && calls && caller_helps(run);
        bool must_watch = needs_looks(run) && !run->caller_watches && !is_watched(run) && !enlist(run, wakes);
        wakes->caller = is_needed || takes_a_call || must_watch;
        run->caller_waits = !wakes->caller;
        calls -= takes_a_call;
    }
    unsigned wanted = MIN(calls, helper_vacancies(run));
    if (wanted && run->standby)
        call_watchdog(run, wakes); /* it is awake, and the standby can take its place */
    if (run->watchdog == WATCHDOG_CALLED && run->standby)
        wanted -= wanted != 0;
    while (lacks_helpers(run, wanted, wakes) && enlist(run, wakes)) {}
    if (lacks_helpers(run, wanted, wakes) && watchdog_may_work(run)) {
        if (run->watchdog != NO_WATCHDOG)
            call_watchdog(run, wakes);
        else if (run->standby)
            hurry_standby(run, wakes);
    }

    if (run->watchdog == WATCHDOG_TICKS || run->watchdog == WATCHDOG_CALLED)
        return;
    if (!needs_watching(run))
        return;
    if (!is_watched(run))
        enlist(run, wakes);
    call_watchdog(run, wakes);
}

static int64_t unlock_and_wake(struct run *run, struct wakes *wakes, int64_t now) {
    choose_wakes(run, wakes);
    bool took_long = wakes->count || wakes->caller || wakes->watchdog || run->calls > 1;
    lock_release(&run->lock);
    if (wakes->caller)
        event_set(&run->caller_event);
    if (wakes->watchdog)
        event_set(&run->watchdog_event);
    for (unsigned i = 0; i < wakes->count; i++)
        pool_wake(wakes->threads[i]);
    return took_long ? now_nanoseconds() : now;
}

int64_t team_unlock(struct run *run, int64_t now) {
    return unlock_and_wake(run, &(struct wakes){0}, now);
}

/* Runs the call that was started on a worker slot. */
static int64_t work(struct run *run, struct call *worker, struct wakes *wakes, int64_t now) {
    worker->thread = pthread_self();
    worker->began = unlock_and_wake(run, wakes, now);
    int outcome = call_run(run, worker);
    now = now_nanoseconds();
    lock_acquire(&run->lock);
    call_finish(run, worker, outcome, now);
    return now;
}

struct wait {
    event *event;
    int64_t start, spin, nanoseconds;
};

static int wait_for_event(void *argument, struct spar_cursor *unused) {
    (void)unused;
    const struct wait *wait = argument;
    bool is_due = false;
    while (wait->spin && !event_is_set(wait->event) && !is_due && keep_spinning(wait->start, wait->spin))
        is_due = wait->nanoseconds != FOREVER && now_nanoseconds() - wait->start >= wait->nanoseconds;
    if (!is_due)
        event_wait(wait->event, wait->nanoseconds);
    return SPAR_DONE;
}

/* Waits without the lock for an event, for at most `nanoseconds`, the first `spin` of them awake. */
static int64_t await(struct run *run, event *event, int64_t spin, int64_t nanoseconds, struct wakes *wakes,
                     int64_t now) {
    event_reset(event);
    struct wait wait = {.event = event, .spin = spin, .nanoseconds = nanoseconds};
    wait.start = unlock_and_wake(run, wakes, now);
    struct exit_call jump;
    int outcome =
        event == &run->caller_event ? call_catching_jump(wait_for_event, &wait, &jump) : wait_for_event(&wait, NULL);
    lock_acquire(&run->lock);
    if (outcome == CALLED_EXIT && !run->is_interrupted) {
        run->interruption = jump;
        run->is_interrupted = true;
    }
    return now_nanoseconds();
}

/* The caller */

/* The wait for the last items is the only one in which a late wake delays the program. */
static int64_t caller_spin(const struct run *run) {
    if (run->calls >= run->limits.cpus)
        return 0;
    return run->source_state == SOURCE_ENDED ? LONG_SPIN_NANOSECONDS : SPIN_NANOSECONDS;
}

static bool executor_has_work(const struct run *run) {
    const struct remote_executor *executor = run->executor;
    if (!executor || !executor->is_open)
        return false;
    if (executor->calls || executor->pending_replies || executor->takes_all)
        return true;
    for (unsigned i = 0; i < run->stream->part_count; i++) {
        const struct part_state *part_state = &run->part_states[i];
        bool may_be_expensive = !part_state->meter.items || item_cost(&part_state->meter) >= executor->least_cost;
        if (executor->travels[i] && part_state->queue.items && may_be_expensive)
            return true;
    }
    return false;
}

/* Releases the lock meanwhile.  Returns how long the caller may sleep. */
static int64_t exchange(struct run *run, int64_t *now) {
    if (!executor_has_work(run))
        return FOREVER;
    team_unlock(run, *now);
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state); /* MPI has cancellation points */
    int64_t patience = run->executor->exchange();
    pthread_setcancelstate(cancel_state, NULL);
    lock_acquire(&run->lock);
    *now = now_nanoseconds();
    return patience;
}

int64_t team_exchange(struct run *run, int64_t now) {
    if (now - MAX(run->executor->last_exchange, run->began) >= EXCHANGE_NANOSECONDS)
        exchange(run, &now);
    return now;
}

/* As an unsigned number, FOREVER is the longest. */
static int64_t shorter_wait(int64_t a, int64_t b) {
    return (int64_t)MIN((uint64_t)a, (uint64_t)b);
}

int64_t team_help_or_wait(struct run *run, int64_t now) {
    struct wakes wakes = {0};
    int64_t patience = exchange(run, &now);
    bool watches = needs_looks(run) && !is_watched(run) && !enlist(run, &wakes);
    if (watches)
        look_at_calls(run, now);
    bool relieves = run->overdue_calls && !is_watched(run);
    if ((caller_helps(run) || relieves) &&
        call_start(run, callers_slot(run), caller_helps(run) ? 0 : TAKE_SERIAL_ONLY, now))
        return work(run, callers_slot(run), &wakes, now);
    if (!patience && !wakes.count)
        return now;
    int64_t spin = patience == FOREVER ? caller_spin(run) : 0, tick = watches ? next_tick(run) : FOREVER;
    run->caller_waits = true;
    run->caller_watches = watches;
    now = await(run, &run->caller_event, spin, shorter_wait(tick, patience), &wakes, now);
    run->caller_waits = false;
    return now;
}

/* Helpers */

static bool helper_starts_call(struct run *run, struct call *worker, struct wakes *wakes, int64_t now) {
    if (!helper_vacancies(run))
        return false;
    unsigned how = is_patient(run) ? TAKE_PATIENTLY : 0;
    if (run->pace.span > 1 && !is_watched(run) && startable_calls(run, how) && !enlist(run, wakes)) {
        if (!watchdog_may_work(run))
            return false;
        if (is_stalled(run))
            how |= TAKE_ONE_ITEM;
    }
    return call_start(run, worker, how, now);
}

/* An enclosing stream's item can be made to exit only on its own thread. */
static bool exit_awaits_source(const struct run *run) {
    return run->source_state == SOURCE_RUNS && !run->is_nested && is_drained(run) && !leaves_by_jump(&run->leaving);
}

static int64_t await_source_or_exit(struct run *run, int64_t now) {
    run->watchdog = WATCHDOG_TICKS;
    if (run->executor && !run->executor->needs_caller) {
        lock_release(&run->lock);
        run->executor->close();
        lock_acquire(&run->lock);
    }
    for (int64_t deadline = now + SOURCE_GRACE_NANOSECONDS; exit_awaits_source(run);) {
        if (now >= deadline)
            exit_past_source(run);
        else
            now = await(run, &run->watchdog_event, 0, deadline - now, &(struct wakes){0}, now);
    }
    run->watchdog = NO_WATCHDOG;
    return now;
}

/* One wait of the watchdog, and a look. */
static int64_t watch(struct run *run, unsigned *idle_looks, struct wakes *wakes, int64_t now) {
    *idle_looks = needs_watching(run) ? 0 : *idle_looks + 1;
    bool ticks = *idle_looks <= IDLE_LOOKS;
    bool spins = now - run->began < YOUNG_NANOSECONDS && run->helper_calls + 1 < run->limits.cpus;
    run->watchdog = ticks ? WATCHDOG_TICKS : WATCHDOG_SLEEPS;
    if (!ticks)
        run->tick = 0;
    int64_t tick = next_tick(run);
    if (spins)
        tick = MIN(tick, SPIN_NANOSECONDS / 2);
    now = await(run, &run->watchdog_event, spins ? SPIN_NANOSECONDS : 0, ticks ? tick : FOREVER, wakes, now);
    run->watchdog = NO_WATCHDOG;
    look_at_calls(run, now);
    return now;
}

/* Works and watches until the run has no use for this thread. */
static void serve(struct run *run, struct call *worker, struct wakes *wakes) {
    unsigned idle_looks = 0;
    for (int64_t now = now_nanoseconds(); !run->is_over; *wakes = (struct wakes){0}) {
        if (helper_starts_call(run, worker, wakes, now)) {
            now = work(run, worker, wakes, now);
        } else if (run->watchdog != NO_WATCHDOG || (run->standby && run->source_state == SOURCE_ENDED)) {
            if (exit_awaits_source(run))
                call_watchdog(run, wakes);
            return;
        } else if (exit_awaits_source(run)) {
            now = await_source_or_exit(run, now);
        } else {
            now = watch(run, &idle_looks, wakes, now);
        }
    }
}

/* A helper's whole stay.  Takes and releases the lock itself. */
static void help(struct job *job) {
    struct run *run = (struct run *)((char *)job - offsetof(struct run, job));
    struct wakes wakes = {0};
    struct cancellable_helper self;
    join_cancellation(run->cancellation, &self);
    lock_acquire(&run->lock);
    run->arriving--;
    if (run->standby == pool_self())
        run->standby = NULL;
    struct call *worker = worker_slot_take(run);
    serve(run, worker, &wakes);
    worker_slot_release(run, worker);
    run->helpers--;
    if (run->is_over) {
        lock_release(&run->lock);
    } else {
        pool_become_idle();
        unlock_and_wake(run, &wakes, 0);
    }
    leave_cancellation(run->cancellation, &self);
}

bool team_gather(struct run *run) {
    if (run->limits.worker_slots == 1 || run->goes_alone)
        return false;
    pool_prepare(&run->job, help);
    run->began = now_nanoseconds();
    run->helpers = run->arriving = 1;
    struct pool_thread *thread = pool_enlist(&run->job, run->limits.pool_size);
    if (!thread)
        return false;
    pool_wake(thread);
    /* Neither this nor the items in lockstep are the source's cost. */
    int64_t first_item = run->lockstep_items == 1 ? run->began - run->source.began : 0;
    run->source.began = now_nanoseconds() - first_item;
    return true;
}

bool team_gather_later(struct run *run, int64_t now, int64_t expected_duration) {
    if (run->limits.worker_slots == 1 || run->goes_alone)
        return false;
    pool_prepare(&run->job, help);
    run->began = now;
    int64_t delay = MIN(LEAST_STANDBY_NANOSECONDS + 2 * expected_duration, MOST_STANDBY_NANOSECONDS);
    run->standby = pool_enlist_later(&run->job, run->limits.pool_size, now + delay);
    if (!run->standby)
        return false;
    pool_wake(run->standby);
    run->helpers = run->arriving = 1;
    return true;
}

void team_dismiss(struct run *run) {
    assert(lock_is_held(&run->lock));
    assert(!run->calls && !run->helper_calls && !run->replicated_calls);
    assert(!run->kept_places && !run->overdue_calls);
    run->is_over = true;
    lock_release(&run->lock);
    event_set(&run->watchdog_event);
    pool_dismiss(&run->job);
    if (run->turns.relief.help)
        pool_dismiss(&run->turns.relief);
}
