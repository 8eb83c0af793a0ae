#include "ranks/remote-run.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "core/trace.h"
#include "stream/exits.h"

/* A batch that is this late gives its unstarted items back. */
enum { LATE_FACTOR = 4, LATE_NANOSECONDS = 2000000, ITEMS_BETWEEN_LOOKS = 8 };

/* What a worker keeps from one task to the next. */
struct worker_slot {
    struct write_back_writer writer;
    char *copies; /* null until it has worked in this run */
    block_list scratch;
    struct worker_slot *next, *next_free;
};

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

/* The three passes keep the marshalling out of the time that the root takes for the part's. */
static void perform(struct remote_run *remote, struct worker_slot *worker, struct task *task) {
    const struct spar_part *part = &remote->offload->stream->parts[task->batch.ticket.part];
    struct write_back_log *log = &task->log;
    struct message *reply = &task->reply->message;
    struct results results = {.kind = RESULTS, .ticket = task->batch.ticket};
    struct exit_call exit;
    stage_name = part->name;
    if (!worker->copies)
        set_up(remote, worker);
    LIST_EACH (archive, &log->archives) {
        if (task->batch.has_own_context)
            memcpy(archive->context, remote->context, remote->offload->context_bytes);
        open_archive(log, archive, &remote->state);
    }
    int64_t start = now_nanoseconds();
    LIST_EACH (archive, &log->archives) {
        if (results.count && is_late(&task->batch, results.count, start))
            results.stopped_at = archive->wire.frame;
        if (results.stopped_at)
            break;
        struct spar_cursor cursor = {
            .frame = archive->frame, .end = NULL, .stride = archive->frame_bytes, .copies = worker->copies};
        results.outcome = call_catching_exit(part->run, archive->context, &cursor, &exit);
        results.count += results.outcome != CALLED_EXIT || exit.function != BY_SIGNAL; /* its data may be broken */
        if (results.outcome != SPAR_DONE)
            results.stopped_at = archive->wire.frame;
        if (results.stopped_at)
            break;
    }
    results.nanoseconds = now_nanoseconds() - start;
    if (keeps_trace)
        trace_add((struct trace_event){.category = "part",
                                       .name = part->name,
                                       .start = start,
                                       .end = start + results.nanoseconds,
                                       .unit = "items",
                                       .amount = results.count,
                                       .is_on_device = false});
    results.raised = (unsigned)(fetestexcept(FE_ALL_EXCEPT) & ~remote->inherited_exceptions);
    *(struct results *)message_add(reply, sizeof results) = results;
    struct write_back_options how = {.state = &remote->state,
                                     .state_index = &remote->state_index,
                                     .is_exact = task->batch.is_exact,
                                     .extra = NULL,
                                     .extra_count = 0};
    for (size_t i = 0; i < results.count; i++)
        write_back(&worker->writer, log, &log->archives.items[i], &how, reply);
    if (results.outcome == CALLED_EXIT && is_jump(&exit) &&
        asprintf(&exit.message,
                 "%s leaves the loop by longjmp or pthread_exit on another rank; mark it as "
                 "spar_stage(\"local\")",
                 part->name) < 0)
        fatal("out of memory");
    if (results.outcome == CALLED_EXIT)
        add_exit(reply, &exit);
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
    worker->next = remote->worker_slots;
    remote->worker_slots = worker;
    return worker;
}

/* Needs the lock, and releases it meanwhile.   False if no task waits. */
static bool perform_next(struct remote_run *remote) {
    struct task *task = pop_task(&remote->waiting);
    if (!task)
        return false;
    struct worker_slot *worker = take_worker_slot(remote);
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
    while (perform_next(remote)) {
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
}

void remote_run_work(struct remote_run *remote, bool may_work) {
    lock_acquire(&remote->lock);
    bool works = may_work && !remote->active;
    for (const struct task *task = remote->waiting.first; task && !works && remote->active < remote->workers;
         task = task->next) {
        struct pool_thread *thread = pool_enlist(&remote->job, larger(remote->workers, default_workers()) + 1);
        works = !thread && !remote->active;
        if (!thread)
            break;
        remote->active++;
        pool_wake(thread);
    }
    if (works)
        perform_next(remote);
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
