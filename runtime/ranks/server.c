/* The thread that serves makes all of a rank's calls of MPI.  Pool threads run the batches, so that the next ones
   arrive meanwhile; but a lone worker's short batch costs less here than a hand-over would. */
#include "ranks/server.h"

#include <stdlib.h>
#include <sys/param.h>

#include "core/fatal.h"
#include "ranks/cluster.h"
#include "ranks/crashes.h"
#include "ranks/output.h"
#include "ranks/proxy.h"
#include "ranks/remote-run.h"
#include "ranks/services.h"
#include "ranks/surroundings.h"
#include "ranks/tally.h"
#include "stream/leftover-folders.h"

/* All in nanoseconds. */
enum { SHORT_BATCH = 1000000, LEAST_NAP = 50000, NAP_IN_RUN = 1000000, NAP_BETWEEN_RUNS = 4000000 };

enum { LOOKS_PER_BATCH = 4, MOST_KEPT_FRAME_BYTES = 1 << 20 };

static struct {
    struct remote_run remote;
    struct request *state_request, *output_request;
    struct close_run closing; /* its kind is 0 until the root has said so */
    unsigned tasks;           /* whose results have not been sent */
    struct task_queue leaving, spare;
    int64_t expected; /* of the latest batch */
    bool is_stopped;
    struct service_host host;
} server;

static void open_run(struct request *request) {
    struct remote_run *remote = &server.remote;
    remote->opening = *MESSAGE_TAKE(&request->message, struct open_run, 1);
    const struct spar_offload *offload = image_address(remote->opening.offload, sizeof *offload);
    size_t frame_bytes = remote->opening.frame_bytes;
    bool is_known = offload && offload->version == SPAR_ABI_VERSION;
    if (remote->offload || !is_known || frame_bytes > MOST_BYTES ||
        __builtin_popcountl(remote->opening.context_alignment) != 1)
        message_is_damaged(&request->message);
    remote->offload = offload;
    remote->context = heap_allocate(offload->context_bytes, remote->opening.context_alignment);
    remote->sample = heap_allocate(frame_bytes, offload->stream->frame_alignment);
    remote->state.message = &request->message;
    remote->state.tracks_writes = remote->opening.tracks_writes;
    remote->state.restores_statics = server.host.restores_statics || remote->opening.replaces_constants;
    deserialize(&remote->state, (struct destination){.frame = remote->sample,
                                                     .context = remote->context,
                                                     .frame_bytes = frame_bytes,
                                                     .context_bytes = offload->context_bytes});
}

static void parse_batch(struct request *request) {
    const struct remote_run *remote = &server.remote;
    struct task *task = request->owner = server.spare.first ? pop_task(&server.spare) : calloc(1, sizeof *task);
    if (!task)
        fatal("out of memory");
    task->batch = *MESSAGE_TAKE(&request->message, struct batch, 1);
    if (!remote->offload || task->batch.ticket.part >= remote->offload->stream->part_count ||
        task->batch.count > request->message.size / sizeof(struct wire_archive))
        message_is_damaged(&request->message);
    size_t alignment = larger(remote->offload->stream->frame_alignment, remote->opening.context_alignment);
    size_t frame_bytes = remote->opening.frame_bytes, context_bytes = remote->offload->context_bytes;
    size_t context_offset = round_up(frame_bytes + 1, alignment);
    size_t stride = context_offset + (task->batch.has_own_context ? round_up(context_bytes, alignment) : 0);
    if (task->frames_room < stride * task->batch.count + alignment) {
        free(task->frames);
        task->frames = heap_allocate(task->frames_room = stride * task->batch.count + alignment, 1);
    }
    task->request = request;
    task->log.message = &request->message;
    task->log.tracks_writes = true;
    char *frame = (char *)round_up((uintptr_t)task->frames, alignment);
    for (uint32_t i = 0; i < task->batch.count; i++, frame += stride) {
        char *context = task->batch.has_own_context ? frame + context_offset : remote->context;
        deserialize(&task->log, (struct destination){.frame = frame,
                                                     .context = context,
                                                     .frame_bytes = frame_bytes,
                                                     .context_bytes = task->batch.has_own_context ? context_bytes : 0});
    }
}

static uint64_t kind_of(const struct request *request) {
    return request->message.size ? *(const uint64_t *)request->message.bytes : 0;
}

static void parse_message(struct request *request) {
    switch (kind_of(request)) {
    case OPEN_RUN:
        open_run(request);
        break;
    case BATCH:
        parse_batch(request);
        break;
    case CLOSE_RUN:
        message_take(&request->message, 1, server.remote.offload ? sizeof(struct close_run) : SIZE_MAX);
        break;
    case SURROUNDINGS:
        adopt_surroundings(&request->message);
        break;
    case TURN_NEWS:
    case STOP:
        message_take(&request->message, 1, sizeof(struct news_message));
        break;
    default:
        service_for(kind_of(request), &request->message)->parse(request);
    }
}

static void queue_task(struct task *task) {
    struct remote_run *remote = &server.remote;
    task->reply = new_request();
    task->interim = may_hold_items(remote) ? new_request() : NULL;
    proxy_learn(task->batch.news);
    server.tasks++;
    server.expected = task->batch.expected;
    lock_acquire(&remote->lock);
    push_task(&remote->waiting, task);
    lock_release(&remote->lock);
}

static void finish_run(void) {
    struct request *reply = server.closing.wants_reply ? new_request() : NULL;
    if (reply)
        MESSAGE_PUT(&reply->message, uint64_t, RUN_CLOSED);
    remote_run_end(&server.remote, server.closing.copies, reply ? &reply->message : NULL);
    if (reply) {
        add_output(&reply->message);
        for (char *path; (path = take_leftover_folder()); free(path))
            message_add_text(&reply->message, path);
        message_add_text(&reply->message, NULL);
        send_request(reply, 0);
        flush_requests();
        for (int64_t start = now_nanoseconds(); !is_complete(reply);)
            if (!keep_spinning(start, LONG_SPIN_NANOSECONDS))
                sleep_for(LEAST_NAP);
        recycle_request(reply);
    }
    remote_run_clear(&server.remote);
    recycle_request(server.state_request);
    server.closing.kind = 0;
}

/* The root may open the next run as soon as it has the last results, so this one is finished first. */
static void finish_run_if_due(void) {
    if (server.closing.kind && !server.tasks)
        finish_run();
}

static void complete_message(struct request *request) {
    switch (kind_of(request)) {
    case OPEN_RUN:
        server.state_request = request;
        open_archive(&server.remote.state, server.remote.state.archives.items, NULL);
        remote_run_begin(&server.remote);
        return;
    case BATCH:
        queue_task(request->owner);
        return;
    case CLOSE_RUN:
        server.closing = *(const struct close_run *)request->message.bytes;
        proxy_learn(server.closing.news);
        break;
    case TURN_NEWS:
        proxy_learn(((const struct news_message *)request->message.bytes)->news);
        break;
    case SURROUNDINGS:
        break;
    case STOP:
        proxy_learn(((const struct news_message *)request->message.bytes)->news);
        proxy_end();
        server.is_stopped = true;
        break;
    default:
        service_for(kind_of(request), &request->message)->complete(request, &server.host);
        return;
    }
    recycle_request(request);
    finish_run_if_due();
}

static void send_urgent_output(struct remote_run *remote) {
    if (server.output_request && is_complete(server.output_request)) {
        recycle_request(server.output_request);
        server.output_request = NULL;
        remote->urgent_output = NULL;
    } else if (remote->urgent_output && !server.output_request) {
        server.output_request = new_request();
        MESSAGE_PUT(&server.output_request->message, uint64_t, OUTPUT);
        add_items_output(&server.output_request->message, remote->urgent_output);
        send_request(server.output_request, 0);
    }
}

static bool send_results(void) {
    struct remote_run *remote = &server.remote;
    if (!server.tasks)
        return false;
    lock_acquire(&remote->lock);
    struct task_queue finished = remote->finished;
    remote->finished.first = NULL;
    bool has_any = finished.first || remote->held.count;
    LIST_EACH (task, &remote->held) {
        add_output(&(*task)->interim->message);
        send_request((*task)->interim, 0);
    }
    remote->held.count = 0;
    send_urgent_output(remote);
    lock_release(&remote->lock);
    for (struct task *task; (task = pop_task(&finished)); server.tasks--) {
        add_output(&task->reply->message);
        send_request(task->reply, 0);
        push_task(&server.leaving, task);
    }
    finish_run_if_due();
    flush_requests();
    return has_any;
}

static bool has_left(const struct task *task) {
    return is_complete(task->reply) && (!task->interim || is_complete(task->interim));
}

static void retire_tasks(void) {
    while (server.leaving.first && has_left(server.leaving.first)) {
        struct task *task = pop_task(&server.leaving);
        write_back_log_clear(&task->log);
        recycle_request(task->request);
        recycle_request(task->reply);
        if (task->interim)
            recycle_request(task->interim);
        if (task->frames_room > MOST_KEPT_FRAME_BYTES) {
            free(task->frames);
            task->frames = NULL;
            task->frames_room = 0;
        }
        push_task(&server.spare, task);
    }
}

static bool has_transfers(void) {
    return has_pending_receives() || has_pending_sends() || server.leaving.first || server.output_request;
}

/* Spins only on a CPU that a worker is not using. */
static void rest(int64_t last_event) {
    struct remote_run *remote = &server.remote;
    struct service_activity activity = services_activity();
    bool is_moving = has_transfers() || activity.is_sending;
    bool has_idle_worker = (!server.tasks || server.tasks < remote->workers) && !activity.uses_all_workers;
    int64_t spin = is_moving ? SPIN_NANOSECONDS : 0;
    if (activity.is_in_lockstep)
        spin = LOCKSTEP_SPIN_NANOSECONDS;
    else if (has_idle_worker)
        spin = is_moving ? TRANSFER_SPIN_NANOSECONDS : LONG_SPIN_NANOSECONDS;
    if (spin && keep_spinning(last_event, spin))
        return;
    int64_t nap =
        nap_after(now_nanoseconds() - last_event, remote->offload || activity.is_open ? NAP_IN_RUN : NAP_BETWEEN_RUNS);
    if (!has_idle_worker)
        nap = MAX(nap, MIN(MAX(server.expected / LOOKS_PER_BATCH, LEAST_NAP), NAP_IN_RUN));
    event_wait(&remote->finished_event, is_moving ? MIN(nap, TRANSFER_NAP_NANOSECONDS) : nap);
}

/* Whether handing the next batch to a pool thread would cost more than the messages that wait for it. */
static bool should_run_batch_here(void) {
    if (!server.expected || has_transfers())
        return false;
    return server.expected < (server.remote.workers == 1 ? SHORT_BATCH : SPIN_NANOSECONDS / 4);
}

bool serve_root(bool goes_on) {
    static const struct message_handler handler = {.parse = parse_message, .complete = complete_message};
    struct remote_run *remote = &server.remote;
    server.host = (struct service_host){.wakeup = &remote->finished_event, .restores_statics = goes_on};
    watch_for_crashes();
    server.is_stopped = false;
    for (int64_t last_event = now_nanoseconds(); !server.is_stopped;) {
        bool has_moved = poll_requests(&handler);
        event_reset_before_check(&remote->finished_event);
        if (server.tasks) {
            remote_run_work(remote, should_run_batch_here());
            proxy_interrupt_stragglers();
        }
        has_moved |= send_results();
        has_moved |= poll_services();
        if (has_pending_sends())
            flush_requests();
        retire_tasks();
        if (has_moved)
            last_event = now_nanoseconds();
        else
            rest(last_event);
    }
    stop_watching_for_crashes();
    stop_services();
    if (goes_on)
        restore_surroundings();
    release_output();
    while (!remote->offload && server.leaving.first)
        retire_tasks();
    close_requests();
    gather_observations();
    return !remote->offload && !services_activity().is_open;
}
