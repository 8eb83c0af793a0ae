/* The calling thread's side of a stream. */
#include <errno.h>

#include "core/fatal.h"
#include "core/file-locks.h"
#include "core/interposers.h"
#include "core/settings.h"
#include "core/stale.h"
#include "stream/checked-run.h"
#include "stream/copies.h"
#include "stream/ending.h"
#include "stream/flow.h"
#include "stream/history.h"
#include "stream/handlers.h"
#include "stream/layout.h"
#include "stream/pace.h"
#include "stream/tally.h"
#include "stream/team.h"
#include "stream/turn.h"
#include "stream/faults.h"
#include "stream/forks.h"
#include "stream/claims.h"
#include "stream/speculation.h"
#include "stream/unvouched.h"
#include "stream/refills.h"

/* A run in lockstep asks the pool for a helper once in so many items. */
enum { LOCKSTEP_ITEMS_PER_REQUEST = 16 };

/* One call in lockstep has ended, and the next begins. */
static void tally_step(struct run *run, const struct call *ended, unsigned items) {
    int64_t now = now_nanoseconds();
    tally_call(run, ended, items, now);
    run->source.began = callers_slot(run)->began = now;
}

/* With no helper, nobody could take over if the source blocked, so each item is finished before the next is read.
   Every one of them is item 0 in slot 0. */
static char *advance_in_lockstep(struct run *run) {
    struct call *worker = callers_slot(run);
    if (is_observed)
        tally_step(run, &run->source, 1);
    for (worker->part = 0; worker->part < run->stream->part_count; worker->part++) {
        worker->cursor.frame = run->ring;
        int outcome = call_run(run, worker);
        worker->began += worker->set_up_nanoseconds;
        worker->set_up_nanoseconds = 0;
        if (is_observed)
            tally_step(run, worker, outcome == SPAR_DONE);
        if (outcome == SPAR_DONE)
            continue;
        item_leaves(run, (struct span){0}, worker->part + 1, outcome, &worker->exit);
        return NULL;
    }
    if (run->claims)
        claims_clear(run->claims);
    if (run->refills)
        refills_reuse(run->refills);
    return run->source.cursor.frame = run->ring;
}

static char *advance_with_helpers(struct run *run) {
    int64_t now = now_nanoseconds();
    lock_acquire(&run->lock);
    source_pause(run, now);
    if (run->executor && !run->executor->needs_caller)
        now = team_exchange(run, now);
    while (!is_leaving(run) && (!source_has_room(run) || must_await_executor(run)))
        now = team_help_or_wait(run, now);
    if (is_leaving(run)) {
        lock_release(&run->lock);
        return NULL;
    }
    source_resume(run, now);
    run->source.began = team_unlock(run, now);
    return run->source.cursor.frame;
}

static void open_executor(struct run *run) {
    if (run->executor && run->has_helpers)
        run->executor->open(run);
}

void *spar_stream_advance(struct spar_cursor *source) {
    struct run *run = (struct run *)((char *)source - offsetof(struct run, source.cursor));
    int saved_errno = errno;
    struct exit_catcher *catcher = exit_catcher;
    if (run->is_forked) {
        resume_in_child(&run->source, SPAR_DONE);
        catcher = catcher ? catcher : run->forked_catcher;
    }
    exit_catcher = NULL; /* a signal handler's exit must not unwind the scheduler */
    current_call = NULL;
    if (!run->has_helpers && run->lockstep_items++ % LOCKSTEP_ITEMS_PER_REQUEST == 0) {
        run->has_helpers = team_gather(run);
        open_executor(run);
    }
    char *frame = run->has_helpers ? advance_with_helpers(run) : advance_in_lockstep(run);
    current_call = &run->source;
    exit_catcher = catcher;
    errno = saved_errno;
    return frame;
}

/* Without history the source gets one slot, and the first helper is sought when that is filled. */
static void start(struct run *run) {
    int64_t now = now_nanoseconds(), last_duration = history_duration(run->stream);
    lock_acquire(&run->lock);
    run->has_helpers = last_duration && team_gather_later(run, now, last_duration);
    if (run->has_helpers)
        history_recall(run);
    pace_update(run);
    source_resume(run, now);
    lock_release(&run->lock);
    open_executor(run);
}

static void drain(struct run *run, int source_outcome) {
    if (run->is_forked)
        resume_in_child(&run->source, source_outcome);
    int64_t now = now_nanoseconds();
    lock_acquire(&run->lock);
    source_end(run, source_outcome, now);
    while (!is_drained(run))
        now = team_help_or_wait(run, now);
    if (run->has_helpers)
        history_record(run, now);
    team_dismiss(run);
    if (run->executor)
        run->executor->close();
}

/* A thread that has been cancelled already is left to libc, since it may be in its clean-up handlers. */
static void prepare_for_cancellation(struct run *run) {
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &run->cancel_type);
    run->cancellation = cancellation_for_run(run->enclosing ? run->enclosing->run->cancellation : NULL);
    run->thread_exits_before = thread_exits_caught;
    if (run->cancellation && run->cancellation->is_requested)
        run->goes_alone = true;
}

/* The C++ library keeps it for this thread alone. */
static bool needs_callers_exception(const struct spar_stream *stream) {
    if (!(stream->effect_flags & SPAR_ASKS_FOR_EXCEPTION))
        return false;
    struct handler_state caller = current_handlers();
    if (!caller.handled && !caller.in_flight)
        return false;
    static atomic_bool has_explained;
    if (!atomic_exchange(&has_explained, true))
        notice(
            "%s: items run in order, because the loop starts while an exception is being handled, and may ask for it; "
            "move the loop out of the handler",
            stream->where);
    return true;
}

int stream_run(const struct spar_stream *stream, void *context, struct remote_executor *executor) {
    int caller_errno = errno;
    rebind_exit();
    struct run run;
    run_create(&run, stream, context, executor);
    run.caller = pthread_self();
    run.caller_errno = caller_errno;

    if (is_observed)
        run.created = now_nanoseconds();
    if (run.copies_stride || stream->set_up || stream->tear_down)
        copies_set_up(&run);

    struct exit_catcher *enclosing = exit_catcher;
    run.is_nested = enclosing;
    enum file_locks file_locks = release_file_locks(!run.is_nested);
    if (file_locks == FILE_LOCKS_KEPT || needs_callers_exception(stream))
        run.goes_alone = true;
    exit_catcher = NULL;
    run.enclosing = current_call;
    current_call = NULL;
    prepare_for_cancellation(&run);
    prepare_to_hold_faults();
    signal_bits blocked_faults = unblock_faults();
    speculation_begin(&run, enclosing);
    start(&run);
    errno = caller_errno;
    current_call = &run.source;
    int outcome = call_catching_exit(stream->source, context, &run.source.cursor, &run.source.exit);
    current_call = NULL;
    drain(&run, outcome);
    current_call = run.enclosing;
    exit_catcher = enclosing;
    if (blocked_faults)
        change_real_mask(SIG_BLOCK, blocked_faults);
    if (file_locks == FILE_LOCKS_RELEASED)
        retake_file_locks();
    return run_conclude(&run);
}

int spar_stream_run(const struct spar_stream *stream, void *context) {
    CHECK_VERSION(stream);
    stream = with_serial_parts(stream, context);
    int way_out;
    if (checks_loops() && stream_run_checked(stream, context, &way_out))
        return way_out;
    return stream_run(stream, context, NULL);
}
