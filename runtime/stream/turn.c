/* A waiting item keeps its thread, and its place among the workers.  So all of them may wait while the oldest item stands
   in a queue.  One more thread, the relief, then takes that item; it never has to wait itself. */
#include "stream/turn.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#include "spar/limits.h"
#include "stream/flow.h"
#include "stream/held-locks.h"
#include "stream/layout.h"
#include "stream/pace.h"
#include "stream/team.h"
#include "stream/watchdog.h"
#include "core/sanitizer.h"
#include "stream/catcher.h"

/* The watchdog may be waiting too, so a waiting item looks at the other calls, at intervals that grow. */
enum { FIRST_LOOK_NANOSECONDS = 50000, LAST_LOOK_NANOSECONDS = 4000000 };

/* Waits that are at most this many items apart are frequent. */
enum { FREQUENT_WAIT_ITEMS = 2 };

const char WAIT_FOR_DESCRIPTORS[] = "descriptors", WAIT_FOR_MEMORY[] = "memory", WAIT_FOR_BRANCH[] = "a branch";
const char WAIT_FOR_OUTPUT[] = "output", WAIT_FOR_STDIN[] = "stdin";

bool is_oldest(const struct call *call) {
    const struct run *run = call->run;
    if (is_in_sink(call) && !run->stream->unordered)
        return true;
    if (run->stream->unordered || item_in_hand(call) > __atomic_load_n(&run->retired, __ATOMIC_ACQUIRE))
        return false;
    announce_acquire(&call->run->retired);
    return true;
}

static bool is_before(const struct call *other, const struct call *call) {
    return other->span.count && other->span.first < call->span.first;
}

static bool has_earlier_work(const struct call *call) {
    const struct run *run = call->run;
    for (unsigned i = 0; i < run->worker_slots_used; i++)
        if (is_before(&run->worker_slots[i], call))
            return true;
    return oldest_item(run) < run->leaving.item ||
           (run->turns.has_relief_slot && is_before(&run->worker_slots[run->limits.worker_slots], call));
}

/* `item` is NO_ITEM for await_earlier_calls. */
static enum turn turn_of(const struct call *call, uint64_t item) {
    const struct run *run = call->run;
    if (run->leaving.item < item_in_hand(call))
        return item == NO_ITEM && has_earlier_work(call) ? TURN_PENDING : TURN_NEVER_COMES;
    /* Earlier items may be waiting to enter this part. */
    if (run->stream->unordered && call != &run->source && run->stream->parts[call->part].serial)
        return TURN_HAS_COME;
    return oldest_item(run) >= item ? TURN_HAS_COME : TURN_PENDING;
}

/* The relief */

/* Entered and left with the lock. */
static void take_oldest_items(struct run *run) {
    struct call *worker = relief_slot(run);
    int64_t now = now_nanoseconds();
    while (run->turns.waiting && call_start_oldest(run, worker, now)) {
        worker->began = team_unlock(run, now);
        int outcome = call_run(run, worker);
        now = now_nanoseconds();
        lock_acquire(&run->lock);
        call_finish(run, worker, outcome, now);
    }
    run->turns.is_relieved = false;
}

static void relieve(struct job *job) {
    struct run *run = (struct run *)((char *)job - offsetof(struct run, turns.relief));
    lock_acquire(&run->lock);
    if (run->is_over) {
        lock_release(&run->lock);
        return;
    }
    take_oldest_items(run);
    team_unlock(run, 0);
    event_set(&run->watchdog_event); /* an exit may now be due */
}

static void call_relief(struct run *run) {
    struct turns *turns = &run->turns;
    if (!turns->relief.help)
        pool_prepare(&turns->relief, relieve);
    turns->is_relieved = true;
    struct pool_thread *thread = pool_enlist(&turns->relief, SPAR_MOST_WORKERS);
    if (thread)
        pool_wake(thread);
    else
        take_oldest_items(run);
}

static bool is_team_stuck(const struct run *run) {
    unsigned source_waits = run->source.is_waiting;
    bool caller_is_busy = source_waits || callers_slot(run)->is_waiting;
    return caller_is_busy && run->helpers <= run->helper_calls && run->calls + source_waits <= run->turns.waiting;
}

/* Waiting */

static void begin_wait(struct run *run, struct call *call, int64_t now) {
    struct turns *turns = &run->turns;
    uint64_t item = item_in_hand(call);
    if (item != turns->last_item) {
        turns->are_frequent = turns->last_item && item <= turns->last_item + FREQUENT_WAIT_ITEMS;
        turns->last_item = MAX(turns->last_item, item);
    }
    pace_update(run);
    call->deadline = now;
    call->is_waiting = true;
    turns->waiting++;
}

static void end_wait(struct run *run, struct call *call, const char *reason, int64_t nanoseconds) {
    run->turns.waiting--;
    call->is_waiting = false;
    call->began += nanoseconds; /* the wait is not the part's cost */
    if (!reason)
        return;
    run->turns.nanoseconds += nanoseconds;
    run->turns.reason = reason;
}

/* Releases the lock meanwhile. */
static int64_t sleep_until_progress(struct run *run, int64_t nanoseconds, int64_t now) {
    unsigned progress = run->turns.progress;
    team_unlock(run, now);
    sleep_while_equal(&run->turns.progress, progress, nanoseconds);
    lock_acquire(&run->lock);
    return now_nanoseconds();
}

static enum turn wait_with_lock(struct call *call, uint64_t item, const char *reason, int64_t nanoseconds) {
    struct run *run = call->run;
    int64_t start = now_nanoseconds(), now = start, look = FIRST_LOOK_NANOSECONDS;
    bool is_caller = call == &run->source || call == callers_slot(run);
    begin_wait(run, call, now);
    while (turn_of(call, item) == TURN_PENDING && (nanoseconds == FOREVER || now - start < nanoseconds)) {
        look_at_calls(run, now);
        if (is_caller && run->executor)
            now = team_exchange(run, now);
        bool is_overdue = look == LAST_LOOK_NANOSECONDS || is_team_stuck(run);
        if (is_overdue && !run->turns.is_relieved && oldest_item_is_queued(run))
            call_relief(run);
        if (turn_of(call, item) != TURN_PENDING)
            break;
        now = sleep_until_progress(run, nanoseconds == FOREVER ? look : MIN(look, nanoseconds), now);
        look = MIN(2 * look, LAST_LOOK_NANOSECONDS);
    }
    end_wait(run, call, reason, now - start);
    return turn_of(call, item);
}

static enum turn wait_here(struct call *call, uint64_t item, const char *reason, int64_t nanoseconds) {
    struct run *run = call->run;
    lock_acquire(&run->lock);
    if (nanoseconds)
        call_keep_item_in_hand(run, call);
    enum turn turn = turn_of(call, item);
    if (turn == TURN_PENDING && nanoseconds)
        turn = wait_with_lock(call, item, reason, nanoseconds);
    team_unlock(run, 0);
    return turn;
}

enum turn wait_for_items(struct call *call, uint64_t item, const char *reason, int64_t nanoseconds) {
    struct run *run = call->run;
    if (!run->has_helpers || is_oldest(call))
        return TURN_HAS_COME;
    if (run->destroys_later_items) /* the scheduler has stopped */
        return TURN_NEVER_COMES;
    int saved_errno = errno;
    struct call *own_call = current_call;
    struct exit_catcher *catcher = exit_catcher;
    current_call = NULL; /* a signal handler must not come in here again, or unwind the scheduler */
    exit_catcher = NULL;
    enum turn turn =
        run->await_remote_turn ? run->await_remote_turn(call, nanoseconds) : wait_here(call, item, reason, nanoseconds);
    exit_catcher = catcher;
    current_call = own_call;
    errno = saved_errno;
    return turn;
}

enum turn wait_for_turn(const char *reason, int64_t nanoseconds) {
    enum turn turn = TURN_HAS_COME;
    for (struct call *call = current_call; call && turn == TURN_HAS_COME; call = call->run->enclosing)
        turn = wait_for_items(call, item_in_hand(call), reason, nanoseconds);
    return turn;
}

void await_turn(const char *reason) {
    if (wait_for_turn(reason, FOREVER) == TURN_NEVER_COMES)
        abandon_from_call();
}

enum turn wait_without_locks(const char *reason) {
    enum turn turn = exit_is_caught() ? wait_for_turn(NULL, 0) : TURN_HAS_COME;
    if (turn != TURN_PENDING)
        return turn;
    struct held_locks held = release_item_locks();
    turn = wait_for_turn(reason, FOREVER);
    retake_item_locks(&held);
    return turn;
}

static FILE *empty_input;

static void open_empty_input(void) {
    empty_input = fopencookie(NULL, "r", (cookie_io_functions_t){0});
}

/* An item that runs on finds no input.  It cannot close that file, since that call is skipped. */
void *spar_item_stdin(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (wait_without_locks(WAIT_FOR_STDIN) == TURN_HAS_COME)
        return stdin;
    if (!may_run_on() || pthread_once(&once, open_empty_input) || !empty_input)
        abandon_item();
    run_on();
    return empty_input;
}

void await_earlier_calls(struct call *call) {
    assert(__atomic_load_n(&call->run->leaving.item, __ATOMIC_RELAXED) < item_in_hand(call));
    struct held_locks held = release_item_locks();
    wait_for_items(call, NO_ITEM, NULL, FOREVER);
    retake_item_locks(&held);
}

static bool is_quiet(const struct run *run, const struct call *call) {
    unsigned running = run->calls - (call != &run->source);
    return running <= run->turns.waiting - run->source.is_waiting;
}

void await_quiet(struct call *call) {
    struct run *run = call->run;
    if (!run->has_helpers || run->await_remote_turn)
        return;
    lock_acquire(&run->lock);
    for (int64_t now = now_nanoseconds(); !is_quiet(run, call);)
        now = sleep_until_progress(run, LAST_LOOK_NANOSECONDS / 4, now);
    lock_release(&run->lock);
}
