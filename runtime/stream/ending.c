#include "stream/ending.h"

#include <errno.h>

#include "core/fatal.h"
#include "stream/attachments.h"
#include "stream/copies.h"
#include "stream/flow.h"
#include "stream/layout.h"
#include "stream/tally.h"
#include "stream/unwinding.h"
#include "stream/speculation.h"

/* How long a process that is about to die waits for later items to stop. */
enum { DYING_NANOSECONDS = 200000000, DYING_LOOK_NANOSECONDS = 1000000 };

static void **attachments_of(const struct run *run, char *frame) {
    return (void **)(frame + run->stream->attachments_offset);
}

static uint64_t newest_item(const struct span_queue *queue) {
    return queue->spans[queue->length - 1].first;
}

/* The queue that holds the newest item of all, or null. */
static struct span_queue *newest_queue(struct run *run) {
    struct span_queue *newest = NULL;
    for (size_t i = 0; i < run->stream->part_count; i++) {
        struct span_queue *queue = &run->part_states[i].queue;
        if (queue->length && (!newest || newest_item(queue) > newest_item(newest)))
            newest = queue;
    }
    return newest;
}

/* The item counts as being in the source, so that what its destructors print or do to files is dropped with the rest. */
static void destroy_objects(struct run *run, uint64_t item, char *frame) {
    struct call *enclosing = current_call, *call = &run->source;
    call->item_of_first_slot = item - (size_t)(frame - run->ring) / run->stride;
    call->cursor.frame = frame;
    current_call = call;
    if (call_catching_exit(run->stream->abandon, run->context, &call->cursor, &call->exit) == CALLED_EXIT)
        exit_cancel(&call->exit);
    current_call = enclosing;
}

/* An exit leaves its own item's objects as they are, unless it is an enclosing item's that is not needed.  The end
   of a thread destroys them. */
static void abandon_unneeded_items(struct run *run) {
    bool is_cancelled =
        run->leaving.outcome == CALLED_EXIT && !leaves_by_jump(&run->leaving) && run->is_nested && is_exit_cancelled();
    run->destroys_later_items = true;
    for (size_t part = run->stream->part_count; part--;) {
        const struct span_queue *queue = &run->part_states[part].queue;
        for (const struct span *span = queue->spans; span < queue->spans + queue->length; span++)
            for (unsigned i = 0; i < span->count; i++)
                if (span->first + i > run->leaving.item)
                    destroy_objects(run, span->first + i, frame_at(run, span->slot + i));
    }
    run->destroys_later_items = is_cancelled;
    if (is_cancelled || (run->leaving.outcome == CALLED_EXIT && run->leaving.exit.function == BY_THREAD_EXIT))
        destroy_objects(run, run->leaving.item, run->leaving.frame);
    run->destroys_later_items = false;
}

static void undo_later_items(struct run *run) {
    speculation_end(run);
    if (!run->stream->attachments_offset)
        return;
    for (struct span_queue *queue; (queue = newest_queue(run));) {
        struct span span = queue_take(queue, queue->length - 1, queue->spans[queue->length - 1].count);
        for (unsigned i = span.count; i-- && span.first + i > run->leaving.item;) {
            void **attachments = attachments_of(run, frame_at(run, span.slot + i));
            attachments_undo(run, attachments);
            attachments_free(attachments);
        }
    }
}

static int finish_leaving_item(void *argument, struct spar_cursor *unused) {
    (void)unused;
    struct run *run = argument;
    const struct spar_stream *stream = run->stream;
    const struct leaving_item *leaving = &run->leaving;
    if (leaves_by_jump(leaving) && stream->tear_down)
        copies_tear_down(run);
    if (run->executor && !run->has_run_epilogue)
        run->executor->conclude(run, leaves_by_jump(leaving));
    if (is_observed && !run->has_run_epilogue)
        tally_run(run);
    errno = run->caller_errno;
    run->result = stream->epilogue(run->context, leaving->frame, leaving->part, leaving->outcome == CALLED_EXIT);
    return leaving->outcome;
}

int run_conclude(struct run *run) {
    if (run->stream->abandon)
        abandon_unneeded_items(run);
    undo_later_items(run);
    /* An exit in a nested epilogue is the enclosing item's, which may yet be cancelled: it must not leak this run. */
    int outcome = run->is_nested ? call_catching_exit(finish_leaving_item, run, NULL, &run->leaving.exit)
                                 : call_catching_jump(finish_leaving_item, run, &run->leaving.exit);
    /* The run stays, since exit handlers may use the item's variables. */
    if (outcome == CALLED_EXIT && !run->is_nested && !is_jump(&run->leaving.exit))
        exit_resume(run->leaving.exit);
    int saved_errno = errno;
    if (run->stream->attachments_offset)
        attachments_free(attachments_of(run, run->leaving.frame));
    run_destroy(run);
    pthread_setcanceltype(run->cancel_type, NULL);
    /* The caller was cancelled in an item that was not needed.  It cannot be cancelled again. */
    bool must_end = thread_exits_caught != run->thread_exits_before;
    if (must_end && (outcome != CALLED_EXIT || run->leaving.exit.function == BY_LONGJMP))
        pthread_exit(PTHREAD_CANCELED);
    if (outcome == CALLED_EXIT && !is_jump(&run->leaving.exit) && run->stream->effect_flags & SPAR_HOST_UNWINDS &&
        is_exit_cancelled()) {
        exit_cancel(&run->leaving.exit);
        unwind_item();
    }
    if (outcome == CALLED_EXIT)
        exit_resume(run->leaving.exit);
    if (run->is_interrupted)
        exit_resume(run->interruption);
    errno = saved_errno;
    return run->result;
}

void exit_past_source(struct run *run) {
    call_pass_on(run, &run->source);
    undo_later_items(run);
    disown_blocked_files();
    if (call_catching_jump(finish_leaving_item, run, &run->leaving.exit) == CALLED_EXIT) {
        if (!is_jump(&run->leaving.exit))
            exit_resume(run->leaving.exit);
        run->leaving.outcome = CALLED_EXIT;
        run->has_run_epilogue = true;
        return;
    }
    fatal("%s: a function that is declared not to return has returned", run->stream->where);
}

void end_stream_at(struct call *call) {
    struct run *run = call->run;
    if (!run->has_helpers)
        return;
    lock_acquire(&run->lock);
    call_keep_item_in_hand(run, call);
    item_leaves(run, call->span, call == &run->source ? 0 : call->part + 1, SPAR_JUMPS, &call->exit);
    unsigned own_calls = call != &run->source;
    for (int64_t start = now_nanoseconds(); now_nanoseconds() - start < DYING_NANOSECONDS;) {
        bool has_ranks = run->executor && !run->executor->needs_caller && run->executor->pending_replies;
        if (run->calls <= own_calls && (call == &run->source || (run->source_state != SOURCE_RUNS && !has_ranks)))
            break;
        lock_release(&run->lock);
        sleep_for(DYING_LOOK_NANOSECONDS);
        lock_acquire(&run->lock);
    }
    if (run->source.span.count)
        call_pass_on(run, &run->source);
    undo_later_items(run);
}
