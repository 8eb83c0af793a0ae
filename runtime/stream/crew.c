#include "stream/crew.h"

#include "stream/ending.h"
#include "stream/flow.h"
#include "stream/layout.h"
#include "stream/pace.h"
#include "stream/watch.h"

/* Each thread that is woken wakes more in turn. */
enum { MOST_WAKES = 3 };

/* A stream that ends sooner need not wake a thread just to watch it. */
enum { LEAST_STANDBY_NANOSECONDS = 500000, MOST_STANDBY_NANOSECONDS = 4000000 };

/* Until a stream is this old, waking its watcher to dismiss it would be a large part of its time. */
enum { YOUNG_NANOSECONDS = 300000 };

/* Looks that find nothing to watch before the watcher sleeps for good. */
enum { IDLE_LOOKS = 4 };

/* How long an exit waits for the source to stop. */
enum { SOURCE_GRACE_NANOSECONDS = 20000000 };

/* While the source has room, it stops for the outlet only this often. */
enum { EXCHANGE_NANOSECONDS = 20000 };

/* Threads to wake once the lock is released. */
struct wakes {
    struct pool_thread *threads[MOST_WAKES + 2];
    unsigned count;
    bool caller, watcher;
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

static bool is_watched(const struct run *run) {
    return run->watcher != NO_WATCHER || run->arriving;
}

/* While calls take many items each, the last idle helper is worth more as the watcher.  If it steps in for a late call,
   all calls take single items; so where those would jam the lock, it does that only if no other call is on time. */
static bool watcher_may_work(const struct run *run) {
    if (run->pace.span == 1)
        return true;
    if (!is_stalled(run))
        return !run->pace.caller_helps;
    return run->pace.single_items_pay || run->calls == run->overdue_calls;
}

static bool enlist(struct run *run, struct wakes *wakes) {
    if (run->helpers + 1 >= run->limits.seats)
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

static void call_watcher(struct run *run, struct wakes *wakes) {
    if (run->watcher == NO_WATCHER || run->watcher == WATCHER_CALLED)
        return;
    run->watcher = WATCHER_CALLED;
    wakes->watcher = true;
}

static bool caller_is_needed(const struct run *run) {
    if (run->source_state == SOURCE_ENDED)
        return is_drained(run);
    return is_leaving(run) || (source_has_room(run) && !must_await_outlet(run));
}

static void choose_wakes(struct run *run, struct wakes *wakes) {
    unsigned calls = startable_calls(run, is_patient(run));
    if (run->caller_waits) {
        bool is_needed = caller_is_needed(run), takes_a_call = !is_needed && calls && caller_helps(run);
        bool must_watch = run->hiding && !run->caller_watches && !is_watched(run) && !enlist(run, wakes);
        wakes->caller = is_needed || takes_a_call || must_watch;
        run->caller_waits = !wakes->caller;
        calls -= takes_a_call;
    }
    unsigned wanted = MIN(calls, helper_vacancies(run));
    if (wanted && run->standby)
        call_watcher(run, wakes); /* it is awake, and the standby can take its place */
    if (run->watcher == WATCHER_CALLED && run->standby)
        wanted -= wanted != 0;
    while (lacks_helpers(run, wanted, wakes) && enlist(run, wakes)) {}
    if (lacks_helpers(run, wanted, wakes) && watcher_may_work(run)) {
        if (run->watcher != NO_WATCHER)
            call_watcher(run, wakes);
        else if (run->standby)
            hurry_standby(run, wakes);
    }

    if (run->watcher == WATCHER_TICKS || run->watcher == WATCHER_CALLED)
        return;
    if (!needs_watching(run))
        return;
    if (!is_watched(run))
        enlist(run, wakes);
    call_watcher(run, wakes);
}

static int64_t unlock_and_wake(struct run *run, struct wakes *wakes, int64_t now) {
    choose_wakes(run, wakes);
    bool took_long = wakes->count || wakes->caller || wakes->watcher || run->calls > 1;
    lock_release(&run->lock);
    if (wakes->caller)
        bell_ring(&run->caller_bell);
    if (wakes->watcher)
        bell_ring(&run->watcher_bell);
    for (unsigned i = 0; i < wakes->count; i++)
        pool_rouse(wakes->threads[i]);
    return took_long ? now_nanoseconds() : now;
}

int64_t crew_unlock(struct run *run, int64_t now) {
    return unlock_and_wake(run, &(struct wakes){0}, now);
}

/* Runs the call that was started on a seat.  Keeps the lock, and returns the time. */
static int64_t work(struct run *run, struct call *seat, struct wakes *wakes, int64_t now) {
    seat->began = unlock_and_wake(run, wakes, now);
    int outcome = call_run(run, seat);
    now = now_nanoseconds();
    lock_acquire(&run->lock);
    call_finish(run, seat, outcome, now);
    return now;
}

/* Waits without the lock for a bell, for at most `nanoseconds`, the first `spin` of them awake.  Keeps the lock, and
   returns the time. */
static int64_t await(struct run *run, bell *bell, int64_t spin, int64_t nanoseconds, struct wakes *wakes, int64_t now) {
    bell_silence(bell);
    int64_t start = unlock_and_wake(run, wakes, now);
    bool is_due = false;
    while (spin && !bell_has_rung(bell) && !is_due && keep_spinning(start, spin))
        is_due = nanoseconds != FOREVER && now_nanoseconds() - start >= nanoseconds;
    if (!is_due)
        bell_sleep(bell, nanoseconds);
    lock_acquire(&run->lock);
    return now_nanoseconds();
}

/* The caller */

/* The wait for the last items is the only one in which a late wake delays the program. */
static int64_t caller_spin(const struct run *run) {
    if (run->calls >= run->limits.cpus)
        return 0;
    return run->source_state == SOURCE_ENDED ? LONG_SPIN_NANOSECONDS : SPIN_NANOSECONDS;
}

static bool has_business(const struct run *run) {
    const struct outlet *outlet = run->outlet;
    if (!outlet || !outlet->is_open)
        return false;
    if (outlet->calls || outlet->debts || outlet->takes_all)
        return true;
    for (unsigned i = 0; i < run->stream->part_count; i++) {
        const struct station *station = &run->stations[i];
        bool may_be_dear = !station->meter.items || item_cost(&station->meter) >= outlet->least_cost;
        if (outlet->travels[i] && station->queue.items && may_be_dear)
            return true;
    }
    return false;
}

/* Keeps the lock, and returns how long the caller may sleep. */
static int64_t exchange(struct run *run, int64_t *now) {
    if (!has_business(run))
        return FOREVER;
    crew_unlock(run, *now);
    int64_t patience = run->outlet->exchange();
    lock_acquire(&run->lock);
    *now = now_nanoseconds();
    return patience;
}

int64_t crew_exchange(struct run *run, int64_t now) {
    if (now - MAX(run->outlet->last_exchange, run->began) >= EXCHANGE_NANOSECONDS)
        exchange(run, &now);
    return now;
}

int64_t crew_help_or_wait(struct run *run, int64_t now) {
    struct wakes wakes = {0};
    int64_t patience = exchange(run, &now);
    bool watches = run->hiding && !is_watched(run) && !enlist(run, &wakes);
    if (watches)
        look_at_calls(run, now);
    bool relieves = run->overdue_calls && !is_watched(run);
    if ((caller_helps(run) || relieves) && call_start(run, run->seats, caller_helps(run) ? 0 : TAKE_SERIAL_ONLY, now))
        return work(run, run->seats, &wakes, now);
    if (!patience && !wakes.count)
        return now;
    int64_t spin = patience == FOREVER ? caller_spin(run) : 0, tick = watches ? next_tick(run) : FOREVER;
    run->caller_waits = true;
    run->caller_watches = watches;
    now = await(run, &run->caller_bell, spin, (int64_t)MIN((uint64_t)tick, (uint64_t)patience), &wakes, now);
    run->caller_waits = false;
    return now;
}

/* Helpers */

static bool helper_starts_call(struct run *run, struct call *seat, struct wakes *wakes, int64_t now) {
    if (!helper_vacancies(run))
        return false;
    unsigned how = is_patient(run) ? TAKE_PATIENTLY : 0;
    if (run->pace.span > 1 && !is_watched(run) && startable_calls(run, how) && !enlist(run, wakes)) {
        if (!watcher_may_work(run))
            return false;
        if (is_stalled(run))
            how |= TAKE_ONE_ITEM;
    }
    return call_start(run, seat, how, now);
}

/* An enclosing stream's item can be made to exit only on its own thread. */
static bool exit_awaits_source(const struct run *run) {
    return run->source_state == SOURCE_RUNS && !run->is_nested && is_drained(run) && run->leaver.outcome != SPAR_JUMPS;
}

static int64_t await_source_or_exit(struct run *run, int64_t now) {
    run->watcher = WATCHER_TICKS;
    if (run->outlet && !run->outlet->needs_caller) {
        lock_release(&run->lock);
        run->outlet->close();
        lock_acquire(&run->lock);
    }
    for (int64_t deadline = now + SOURCE_GRACE_NANOSECONDS; exit_awaits_source(run);) {
        if (now >= deadline)
            exit_past_source(run);
        now = await(run, &run->watcher_bell, 0, deadline - now, &(struct wakes){0}, now);
    }
    run->watcher = NO_WATCHER;
    return now;
}

/* One wait of the watcher, and a look.  Keeps the lock, and returns the time. */
static int64_t watch(struct run *run, unsigned *idle_looks, struct wakes *wakes, int64_t now) {
    *idle_looks = needs_watching(run) ? 0 : *idle_looks + 1;
    bool ticks = *idle_looks <= IDLE_LOOKS;
    bool spins = now - run->began < YOUNG_NANOSECONDS && run->helper_calls + 1 < run->limits.cpus;
    run->watcher = ticks ? WATCHER_TICKS : WATCHER_SLEEPS;
    if (!ticks)
        run->tick = 0;
    int64_t tick = next_tick(run);
    if (spins)
        tick = MIN(tick, SPIN_NANOSECONDS / 2);
    now = await(run, &run->watcher_bell, spins ? SPIN_NANOSECONDS : 0, ticks ? tick : FOREVER, wakes, now);
    run->watcher = NO_WATCHER;
    look_at_calls(run, now);
    return now;
}

/* Works and watches until the run has no use for this thread.  Keeps the lock. */
static void serve(struct run *run, struct call *seat, struct wakes *wakes) {
    unsigned idle_looks = 0;
    for (int64_t now = now_nanoseconds(); !run->is_over; *wakes = (struct wakes){0}) {
        if (helper_starts_call(run, seat, wakes, now)) {
            now = work(run, seat, wakes, now);
        } else if (run->watcher != NO_WATCHER || (run->standby && run->source_state == SOURCE_ENDED)) {
            if (exit_awaits_source(run))
                call_watcher(run, wakes);
            return;
        } else if (exit_awaits_source(run)) {
            now = await_source_or_exit(run, now);
        } else {
            now = watch(run, &idle_looks, wakes, now);
        }
    }
}

static void help(struct job *job) {
    struct run *run = (struct run *)((char *)job - offsetof(struct run, job));
    struct wakes wakes = {0};
    lock_acquire(&run->lock);
    run->arriving--;
    if (run->standby == pool_self())
        run->standby = NULL;
    struct call *seat = seat_take(run);
    serve(run, seat, &wakes);
    seat_give_back(run, seat);
    run->helpers--;
    if (run->is_over) {
        lock_release(&run->lock);
        return;
    }
    pool_become_idle();
    unlock_and_wake(run, &wakes, 0);
}

bool crew_gather(struct run *run) {
    if (run->limits.seats == 1)
        return false;
    pool_prepare(&run->job, help);
    run->began = now_nanoseconds();
    run->helpers = run->arriving = 1;
    struct pool_thread *thread = pool_enlist(&run->job, run->limits.pool_size);
    if (!thread)
        return false;
    pool_rouse(thread);
    /* Neither this nor the items in lockstep are the source's cost. */
    int64_t first_item = run->lockstep_items == 1 ? run->began - run->source.began : 0;
    run->source.began = now_nanoseconds() - first_item;
    return true;
}

bool crew_gather_later(struct run *run, int64_t now, int64_t expected_duration) {
    if (run->limits.seats == 1)
        return false;
    pool_prepare(&run->job, help);
    run->began = now;
    int64_t delay = MIN(LEAST_STANDBY_NANOSECONDS + 2 * expected_duration, MOST_STANDBY_NANOSECONDS);
    run->standby = pool_enlist_later(&run->job, run->limits.pool_size, now + delay);
    if (!run->standby)
        return false;
    pool_rouse(run->standby);
    run->helpers = run->arriving = 1;
    return true;
}

void crew_dismiss(struct run *run) {
    run->is_over = true;
    lock_release(&run->lock);
    bell_ring(&run->watcher_bell);
    pool_dismiss(&run->job);
}
