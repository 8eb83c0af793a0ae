#include "ranks/remote-run.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "core/trace.h"
#include "ranks/proxy.h"
#include "ranks/undo-ranges.h"
#include "stream/exits.h"
#include "ranks/output.h"

/* A batch that is this late gives its unstarted items back. */
enum { LATE_FACTOR = 4, LATE_NANOSECONDS = 2000000, ITEMS_BETWEEN_LOOKS = 8 };

enum { OUTPUT_PIECE_BYTES = 4 << 20, OUTPUT_NAP_NANOSECONDS = 100000 };

/* What a worker keeps from one task to the next. */
struct worker_slot {
    struct write_back_writer writer;
    char *copies; /* null until it has worked in this run */
    block_list scratch;
    struct call *call;
    struct worker_slot *next, *next_free;

    /* Of the task in hand. */
    struct task *task;
    struct results results; /* of the items that have not been reported */
    size_t first_archive;   /* of those */
    int64_t start;
    undo_range_list undo_ranges;
    struct items_output output;
    atomic_bool has_waited; /* an item has, and is all that is left of the task */
    bool is_serving_thread;
};

static struct remote_run *current_run;

static _Thread_local const char *stage_name __attribute__((tls_model("initial-exec")));

const char *running_stage(void) {
    return stage_name;
}

static const struct spar_stream_sizes *sizes_of(const struct remote_run *remote) {
    return (const struct spar_stream_sizes *)remote->context;
}

/* What the set-up allocates is the worker's, so an item that points there gets a copy. */
static void set_up(const struct remote_run *remote, struct worker_slot *worker) {
    size_t bytes = sizes_of(remote)->copies_bytes;
    worker->copies = memset(heap_allocate(bytes, remote->offload->stream->copies_alignment), 0, bytes);
    if (!remote->offload->set_up)
        return;
    heap_start_log(&worker->scratch);
    remote->offload->set_up(remote->context, worker->copies);
    heap_end_log(0);
}

static void add_exit(struct message *reply, const struct exit_call *exit) {
    MESSAGE_PUT(reply, struct exit_record, .function = (int32_t)exit->function, .status = exit->status,
                .error_number = exit->error_number, .line = exit->line);
    message_add_text(reply, exit->file);
    message_add_text(reply, exit->message);
    exit_cancel(exit);
}

static bool is_late(const struct batch *batch, size_t done, int64_t start) {
    if (!batch->may_be_cut || (done >= ITEMS_BETWEEN_LOOKS && done % ITEMS_BETWEEN_LOOKS))
        return false;
    return now_nanoseconds() - start > LATE_FACTOR * batch->expected + LATE_NANOSECONDS;
}

static void take_output_of_item(struct worker_slot *worker) {
    worker->output.item = worker->call->item_of_first_slot;
    output_log_take(worker->call->run, output_key(worker->call), collect_output, &worker->output);
}

/* Adds the results so far to a message, and starts them afresh. */
static void report(struct remote_run *remote, struct worker_slot *worker, struct message *reply) {
    struct task *task = worker->task;
    struct results *results = &worker->results;
    results->nanoseconds = now_nanoseconds() - worker->start;
    if (keeps_trace)
        trace_add((struct trace_event){.category = "part",
                                       .name = remote->offload->stream->parts[results->ticket.part].name,
                                       .start = worker->start,
                                       .end = worker->start + results->nanoseconds,
                                       .unit = "items",
                                       .amount = results->count,
                                       .is_on_device = false});
    results->raised = (unsigned)(fetestexcept(FE_ALL_EXCEPT) & ~remote->inherited_exceptions);
    *(struct results *)message_add(reply, sizeof *results) = *results;
    add_undo_ranges(reply, &worker->undo_ranges);
    struct write_back_options how = {.state = &remote->state,
                                     .state_index = &remote->state_index,
                                     .is_exact = task->batch.is_exact,
                                     .extra = NULL,
                                     .extra_count = 0};
    for (size_t i = 0; i < results->count; i++)
        write_back(&worker->writer, &task->log, &task->log.archives.items[worker->first_archive++], &how, reply);
    *results = (struct results){.kind = RESULTS, .ticket = results->ticket};
}

/* Waiting for a turn */

/* The items before the one in hand must pass the sink first, so the root gets them now, and the unstarted ones too. */
static void report_wait(struct remote_run *remote, struct worker_slot *worker, uint64_t item) {
    struct task *task = worker->task;
    worker->results.is_interim = true;
    worker->results.stopped_at = task->log.archives.items[worker->results.count].wire.frame;
    report(remote, worker, &task->interim->message);
    take_output_of_item(worker);
    add_items_output(&task->interim->message, &worker->output);
    struct span *span = &worker->results.ticket.span;
    *span = (struct span){.first = item, .slot = span->slot + (unsigned)(item - span->first), .count = 1};
    lock_acquire(&remote->lock);
    LIST_APPEND(&remote->held, task);
    lock_release(&remote->lock);
}

/* Another thread may take the place of a worker that waits, since an older item may be in the queue. */
static void count_held_worker(struct remote_run *remote, int change) {
    lock_acquire(&remote->lock);
    remote->held_workers += (unsigned)change;
    lock_release(&remote->lock);
    event_set(&remote->finished_event);
}

static struct worker_slot *worker_of(struct remote_run *remote, const struct call *call) {
    lock_acquire(&remote->lock);
    struct worker_slot *worker = remote->worker_slots;
    while (worker->call != call)
        worker = worker->next;
    lock_release(&remote->lock);
    return worker;
}

/* The helpers of a marked loop in the item may call this too, several at once. */
static enum turn await_remote_turn(struct call *call, int64_t nanoseconds) {
    struct remote_run *remote = current_run;
    uint64_t item = item_in_hand(call);
    enum turn turn = proxy_turn(item);
    if (turn != TURN_PENDING || !nanoseconds)
        return turn;
    struct worker_slot *worker = worker_of(remote, call);
    if (worker->is_serving_thread)
        fatal("the system refuses a thread, which an item needs to wait for its turn; raise the limit on processes");
    bool is_first = !atomic_exchange(&worker->has_waited, true);
    if (is_first)
        report_wait(remote, worker, item);
    count_held_worker(remote, 1);
    turn = proxy_await_turn(item, nanoseconds);
    count_held_worker(remote, -1);
    if (is_first)
        worker->start = now_nanoseconds();
    return turn;
}

/* The item's turn has come.  Its worker waits until each piece has left, so that they do not pile up. */
static void send_output(struct call *call, const struct output *output) {
    struct remote_run *remote = current_run;
    struct worker_slot *worker = worker_of(remote, call);
    take_output_of_item(worker);
    for (size_t sent = 0; sent < output->bytes || worker->output.count; sent += OUTPUT_PIECE_BYTES) {
        struct output piece = *output;
        piece.text = (const char *)output->text + sent;
        piece.bytes = smaller(output->bytes - sent, OUTPUT_PIECE_BYTES);
        collect_output(&piece, &worker->output);
        lock_acquire(&remote->lock);
        remote->urgent_output = &worker->output;
        lock_release(&remote->lock);
        event_set(&remote->finished_event);
        while (remote->urgent_output)
            sleep_for(OUTPUT_NAP_NANOSECONDS);
    }
}

/* Running */

/* The root's frames lie this far apart. */
static uint64_t item_of(const struct remote_run *remote, const struct task *task, const struct archive *archive) {
    size_t stride = round_up(larger(archive->frame_bytes, 1), larger(remote->offload->stream->frame_alignment, 1));
    return task->batch.ticket.span.first + (archive->wire.frame - task->batch.first_frame) / stride;
}

static int run_item(struct remote_run *remote, struct worker_slot *worker, const struct archive *archive) {
    const struct spar_stream *stream = remote->offload->stream;
    struct call *call = worker->call;
    call->cursor = (struct spar_cursor){
        .frame = archive->frame, .end = NULL, .stride = archive->frame_bytes, .copies = worker->copies};
    if (!stream->attachments_offset)
        return call_catching_exit(stream->parts[call->part].run, archive->context, &call->cursor, &call->exit);
    /* What the frame holds here is the root's list, or nothing at all. */
    void **attachments = (void **)(archive->frame + stream->attachments_offset), *roots_list = *attachments;
    *attachments = NULL;
    int outcome = call_catching_exit(stream->parts[call->part].run, archive->context, &call->cursor, &call->exit);
    collect_undo_ranges(&worker->undo_ranges, attachments, &worker->task->log, archive, &remote->state);
    *attachments = roots_list;
    return outcome;
}

static void run_items(struct remote_run *remote, struct worker_slot *worker) {
    struct task *task = worker->task;
    struct results *results = &worker->results;
    struct call *call = worker->call;
    bool knows_turns = may_hold_items(remote) && (!worker->is_serving_thread || follows_turns(remote));
    current_call = knows_turns ? call : NULL;
    LIST_EACH (archive, &task->log.archives) {
        if (knows_turns)
            call->item_of_first_slot = item_of(remote, task, archive);
        bool is_unwanted = knows_turns && proxy_turn(call->item_of_first_slot) == TURN_NEVER_COMES;
        if (is_unwanted || (results->count && is_late(&task->batch, results->count, worker->start))) {
            results->stopped_at = archive->wire.frame;
            break;
        }
        int outcome = run_item(remote, worker, archive);
        take_output_of_item(worker);
        /* After a fault, or if it was abandoned, its data may be broken. */
        bool is_broken =
            outcome == CALLED_EXIT && (call->exit.function == BY_SIGNAL ||
                                       (knows_turns && proxy_turn(call->item_of_first_slot) == TURN_NEVER_COMES));
        results->count += !is_broken;
        results->outcome = outcome;
        if (outcome != SPAR_DONE)
            results->stopped_at = archive->wire.frame;
        if (outcome != SPAR_DONE || worker->has_waited)
            break;
    }
    current_call = NULL;
}

/* The three passes keep the marshalling out of the time that the root takes for the part's. */
static void perform(struct remote_run *remote, struct worker_slot *worker, struct task *task) {
    struct message *reply = &task->reply->message;
    struct exit_call *exit = &worker->call->exit;
    stage_name = remote->offload->stream->parts[task->batch.ticket.part].name;
    if (!worker->copies)
        set_up(remote, worker);
    LIST_EACH (archive, &task->log.archives) {
        if (task->batch.has_own_context)
            memcpy(archive->context, remote->context, remote->offload->context_bytes);
        open_archive(&task->log, archive, &remote->state);
    }
    worker->task = task;
    worker->results = (struct results){.kind = RESULTS, .ticket = task->batch.ticket};
    worker->first_archive = 0;
    worker->has_waited = false;
    worker->start = now_nanoseconds();
    proxy_begin_call(worker->call, &task->batch);
    run_items(remote, worker);
    proxy_end_call(worker->call);
    bool has_exited = worker->results.outcome == CALLED_EXIT;
    report(remote, worker, reply);
    if (has_exited && is_jump(exit) &&
        asprintf(&exit->message,
                 "%s leaves the loop by longjmp or pthread_exit on another rank; mark it as spar_stage(\"local\")",
                 stage_name) < 0)
        fatal("out of memory");
    if (has_exited)
        add_exit(reply, exit);
    add_items_output(reply, &worker->output);
    stage_name = NULL;
}

/* The lock is held. */
static struct worker_slot *take_worker_slot(struct remote_run *remote) {
    assert(lock_is_held(&remote->lock));
    struct worker_slot *worker = remote->free_worker_slots;
    if (worker) {
        remote->free_worker_slots = worker->next_free;
        return worker;
    }
    if (!(worker = calloc(1, sizeof *worker)))
        fatal("out of memory");
    worker->call = proxy_add_call();
    worker->next = remote->worker_slots;
    remote->worker_slots = worker;
    return worker;
}

/* Needs the lock, and releases it meanwhile.   False if no task waits. */
static bool perform_next(struct remote_run *remote, bool is_serving_thread) {
    struct task *task = pop_task(&remote->waiting);
    if (!task)
        return false;
    struct worker_slot *worker = take_worker_slot(remote);
    worker->is_serving_thread = is_serving_thread;
    lock_release(&remote->lock);
    perform(remote, worker, task);
    lock_acquire(&remote->lock);
    worker->next_free = remote->free_worker_slots;
    remote->free_worker_slots = worker;
    push_task(&remote->finished, task);
    return true;
}

static void help(struct job *job) {
    struct remote_run *remote = (struct remote_run *)((char *)job - offsetof(struct remote_run, job));
    lock_acquire(&remote->lock);
    while (perform_next(remote, false)) {
        lock_release(&remote->lock);
        event_set(&remote->finished_event);
        lock_acquire(&remote->lock);
    }
    pool_become_idle();
    remote->active--;
    lock_release(&remote->lock);
}

void remote_run_begin(struct remote_run *remote) {
    remote->workers = sizes_of(remote)->workers > 0 ? (unsigned)sizes_of(remote)->workers : default_workers();
    index_blocks(&remote->state_index, &remote->state, remote->state.archives.items);
    save_float_environment(&remote->own_environment);
    load_float_environment(&remote->opening.environment);
    remote->inherited_exceptions = fetestexcept(FE_ALL_EXCEPT);
    pool_prepare(&remote->job, help);
    current_run = remote;
    proxy_begin(remote->offload->stream, remote->context, may_hold_items(remote) ? await_remote_turn : NULL,
                send_output);
}

void remote_run_work(struct remote_run *remote, bool may_work) {
    lock_acquire(&remote->lock);
    bool works = may_work && !remote->active && !follows_turns(remote);
    unsigned places = remote->workers + remote->held_workers;
    for (const struct task *task = remote->waiting.first; task && !works && remote->active < places;
         task = task->next) {
        struct pool_thread *thread = pool_enlist(&remote->job, larger(places, default_workers()) + 1);
        works = !thread && !remote->active;
        if (!thread)
            break;
        remote->active++;
        pool_wake(thread);
    }
    if (works)
        perform_next(remote, true);
    lock_release(&remote->lock);
}

/* Merges all workers' copies into the first's, and returns that worker slot. */
static struct worker_slot *merge_copies(struct remote_run *remote, struct visit *places) {
    const struct spar_offload *offload = remote->offload;
    struct worker_slot *first = NULL;
    for (struct worker_slot *worker = remote->worker_slots; worker; worker = worker->next) {
        if (!worker->copies)
            continue;
        if (offload->finish_scratch)
            offload->finish_scratch(remote->context, worker->copies);
        LIST_EACH (block, &worker->scratch)
            heap_release_hold(*block, false);
        worker->scratch.count = 0;
        if (first && offload->merge)
            offload->merge(remote->context, worker->copies);
        if (first)
            continue;
        first = worker;
        traversal_begin(&first->writer.traversal, first->copies, 0, remote->context);
        for (size_t i = 0; i < offload->reduction_count; i++) {
            places[i] = place_variable(&first->writer.traversal, &offload->reductions[i]);
            write_pointer(remote->context + offload->reductions[i].original, (uintptr_t)places[i].start);
        }
    }
    return first;
}

void remote_run_end(struct remote_run *remote, uint64_t root_copies, struct message *reply) {
    assert(!remote->waiting.first && !remote->finished.first);
    size_t count = remote->offload->reduction_count;
    struct visit places[count + 1];
    pool_dismiss(&remote->job);
    remote->active = 0; /* some may have been withdrawn before they came */
    proxy_end();
    struct worker_slot *first = merge_copies(remote, places);
    for (size_t i = 0; i < count; i++)
        add_unset_block(&remote->state, places[i].start, root_copies + (uint64_t)(places[i].start - first->copies),
                        places[i].count * places[i].type->size);
    struct message unread = {0};
    struct write_back_options how = {.is_exact = true, .extra = places, .extra_count = count};
    if (reply || remote->state.values.count)
        write_back(&first->writer, &remote->state, remote->state.archives.items, &how, reply ? reply : &unread);
    if (unread.bytes)
        message_release(&unread);
    load_float_environment(&remote->own_environment);
}

void remote_run_clear(struct remote_run *remote) {
    write_back_log_clear(&remote->state);
    for (struct worker_slot *worker = remote->worker_slots; worker; worker = worker->next) {
        free(worker->copies);
        worker->copies = NULL;
    }
    free(remote->context);
    free(remote->sample);
    remote->offload = NULL;
}
