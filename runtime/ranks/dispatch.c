#include "ranks/dispatch.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "marshal/codecs.h"
#include "ranks/claim.h"
#include "ranks/cluster.h"
#include "ranks/files.h"
#include "ranks/output.h"
#include "ranks/progress.h"
#include "ranks/tally.h"
#include "ranks/turns.h"
#include "ranks/undo-ranges.h"
#include "stream/flow.h"
#include "stream/leftover-folders.h"
#include "stream/speculation.h"
#include "stream/team.h"
#include "stream/unvouched.h"

/* All in nanoseconds. */
enum { LEAST_NAP = 50000, LONGEST_NAP = 1000000, UNUSED_NAP = 2000000 };

/* Looks for messages in the time of one batch. */
enum { LOOKS_PER_BATCH = 4 };

/* Zero-copy payloads arrive inside MPI, where nothing times them. */
enum { RECEIVED_BYTES_PER_NANOSECOND = 8 };

/* What is known of a message with results between its two steps. */
struct reply {
    struct results results;
    struct exit_call exit;
    struct write_back_list write_backs;
    saved_bytes_list saved;
    int64_t nanoseconds; /* spent on it */
    struct reply *next;
};

static struct dispatch dispatch;
static struct reply *spare_replies;

static int rank_of(const struct peer *peer) {
    return (int)(peer - dispatch.peers.items) + 1;
}

static size_t frame_bytes(void) {
    return ((const struct spar_stream_sizes *)dispatch.run->context)->frame_bytes;
}

/* No less than its type's, which divides both its address and its size. */
static size_t context_alignment(void) {
    return alignment_of_address((uintptr_t)dispatch.run->context | dispatch.offload->context_bytes);
}

static size_t bytes_in(const struct message *message) {
    size_t bytes = message->size;
    LIST_EACH (payload, &message->payloads)
        bytes += payload->bytes;
    return bytes;
}

/* Sending */

static void serialize_state_variables(unsigned part, bool has_sample) {
    const struct spar_remote_stage *stage = &dispatch.offload->stages[part + 1];
    const struct stage_plan *plan = &dispatch.offload_plan->stages[part];
    for (const struct spar_live_variable *variable = stage->variables;
         variable < stage->variables + stage->variable_count; variable++)
        if (is_state_variable(plan, variable) ||
            (has_sample && is_sampled_variable(dispatch.offload_plan, plan, variable)))
            serialize_variable(&dispatch.serializer, variable);
}

/* An item's pointers that are the same for all items are found in the first frame that travels. */
static bool pack_state(unsigned sampled_part, char *frame) {
    const struct spar_offload *offload = dispatch.offload;
    int64_t start = now_nanoseconds();
    struct static_place place;
    image_find(offload, &place);
    struct request *request = new_request();
    MESSAGE_PUT(&request->message, struct open_run, .kind = OPEN_RUN, .offload = place.reference,
                .frame_bytes = frame_bytes(), .context_alignment = context_alignment(),
                .tracks_writes = dispatch.offload_plan->writes_state, .has_effects = dispatch.has_effects_away,
                .replaces_constants = dispatch.offload_plan->replaces_constants,
                .environment = dispatch.run->job.caller.environment);
    const struct spar_type whole = {.size = offload->context_bytes};
    serialize_begin(&dispatch.serializer, true, frame, frame_bytes(), dispatch.run->context);
    serialize_variable(&dispatch.serializer,
                       &(struct spar_live_variable){.flags = SPAR_LIVE_IN_CONTEXT, .type = &whole});
    for (unsigned part = 0; part < offload->stream->part_count; part++)
        if (dispatch.executor.travels[part])
            serialize_state_variables(part, part == sampled_part);
    LIST_EACH (global, &dispatch.offload_plan->globals)
        serialize_global(&dispatch.serializer, (*global)->address, (*global)->type);
    if (!serialize_end(&dispatch.serializer, &request->message)) {
        recycle_request(request);
        return false;
    }
    dispatch.offload_plan->opening = MIN(now_nanoseconds() - start, 2 * dispatch.offload_plan->opening + LEAST_NAP);
    dispatch.state = request;
    return true;
}

static bool enters(const struct spar_remote_stage *stage, const char *frame) {
    if (stage->entries == UINT64_MAX)
        return true;
    unsigned entry = MIN(*(const unsigned *)frame, 63);
    return stage->entries >> entry & 1;
}

static bool pack_item(unsigned part, char *frame, struct message *message) {
    const struct spar_remote_stage *stage = &dispatch.offload->stages[part + 1];
    if (!dispatch.state && !pack_state(part, frame))
        return false;
    serialize_begin(&dispatch.serializer, false, frame, frame_bytes(), dispatch.run->context);
    for (const struct spar_live_variable *variable = stage->variables;
         variable < stage->variables + stage->variable_count; variable++)
        if (!is_state_variable(&dispatch.offload_plan->stages[part], variable))
            serialize_variable(&dispatch.serializer, variable);
    return serialize_end(&dispatch.serializer, message);
}

/* Hands a batch back unsent: none of its items enters the part, or one cannot travel. */
static void cancel_order(const struct order *order, bool is_blocked) {
    struct run *run = dispatch.run;
    unsigned part = (unsigned)order->ticket.part;
    lock_acquire(&run->lock);
    if (is_blocked)
        keep_on_root(
            dispatch.offload_plan, dispatch.offload, part,
            "leads to memory whose extent is unknown, too large, or shared with another pointer; give it a spar_len",
            dispatch.serializer.obstacle);
    note_results(&dispatch, order->peer, &(struct results){.ticket = order->ticket}, 0);
    return_items(run, part, order->ticket.span, is_blocked ? 0 : order->ticket.span.count, SPAR_DONE, NULL);
    team_unlock(run, 0);
}

/* Returns whether this was the first batch of the run for its rank, which then got the state too. */
static bool send_batch(const struct order *order) {
    unsigned part = (unsigned)order->ticket.part, count = 0;
    struct stage_plan *plan = &dispatch.offload_plan->stages[part];
    struct request *request = new_request();
    message_add(&request->message, sizeof(struct batch));
    bool is_blocked = false;
    for (unsigned i = 0; i < order->ticket.span.count && !is_blocked; i++) {
        char *frame = frame_at(dispatch.run, order->ticket.span.slot + i);
        if (!enters(&dispatch.offload->stages[part + 1], frame))
            continue;
        bool is_packed = count > 0 && serialize_again(&dispatch.serializer, frame, &request->message);
        is_blocked = !is_packed && !pack_item(part, frame, &request->message);
        count++;
    }
    if (!count || is_blocked) {
        recycle_request(request);
        cancel_order(order, is_blocked);
        return false;
    }
    *(struct batch *)request->message.bytes =
        (struct batch){.kind = BATCH,
                       .ticket = order->ticket,
                       .news = order->news,
                       .first_frame = (uintptr_t)frame_at(dispatch.run, order->ticket.span.slot),
                       .count = count,
                       .is_exact = plan->is_exact,
                       .has_own_context = plan->has_own_context,
                       .may_be_cut = !sends_all_items(),

                       .expected = order->expected};
    bool opens = !order->peer->is_open;
    if (opens)
        send_request(dispatch.state, rank_of(order->peer));
    order->peer->is_open = true;
    request->owner = frame_at(dispatch.run, order->ticket.span.slot);
    size_t bytes = bytes_in(&request->message);
    send_and_free(request, rank_of(order->peer));
    if (is_observed)
        tally_message(rank_of(order->peer), true, bytes + (opens ? bytes_in(&dispatch.state->message) : 0),
                      order->ticket.sent);
    if (!opens) {
        int64_t now = now_nanoseconds();
        note_shipping(plan, now - order->ticket.sent + (int64_t)(plan->receiving * (float)order->ticket.span.count),
                      order->ticket.span.count, bytes, now);
    }
    return opens;
}

/* Returns how many ranks owe no answer. */
static unsigned close_ranks(struct turn_news news) {
    const struct spar_offload *offload = dispatch.offload;
    bool wants_reply =
        offload->merge || offload->finish_scratch || dispatch.offload_plan->writes_state || dispatch.has_effects_away;
    size_t copies_bytes = dispatch.run->copies_stride;
    unsigned settled = 0;
    LIST_EACH (peer, &dispatch.peers) {
        if (!peer->is_open)
            continue;
        if (offload->merge)
            peer->copies = heap_allocate(copies_bytes, MAX(offload->stream->copies_alignment, 1));
        struct request *request = new_request();
        MESSAGE_PUT(&request->message, struct close_run, .kind = CLOSE_RUN, .wants_reply = wants_reply, .news = news,
                    .copies = (uintptr_t)peer->copies);
        send_and_free(request, rank_of(peer));
        peer->is_open = wants_reply;
        settled += !wants_reply;
    }
    return settled;
}

/* Receiving */

static void check_results(const struct message *message, const struct peer *peer, const struct results *results) {
    const struct run *run = dispatch.run;
    struct span span = results->ticket.span;
    uint64_t stop = results->stopped_at - (uintptr_t)frame_at(run, span.slot);
    if (!peer->calls || span.count > peer->items || results->count > span.count ||
        (uint64_t)span.slot + span.count > run->limits.most_window || results->ticket.part >= sink_index(run) ||
        (results->is_interim && (!results->stopped_at || results->outcome != SPAR_DONE)) ||
        (results->stopped_at ? stop >= span.count * run->stride : results->outcome != SPAR_DONE))
        message_is_damaged(message);
}

static void parse_results(struct message *message, const struct peer *peer, struct reply *reply) {
    const struct results *results = MESSAGE_TAKE(message, struct results, 1);
    check_results(message, peer, results);
    /* MPI forbids a write to a buffer until its send is seen to be over. */
    await_sends(frame_at(dispatch.run, results->ticket.span.slot));
    reply->results = *results;
    take_undo_ranges(&reply->saved, message, dispatch.run, results->ticket.span);
    for (uint32_t i = 0; i < results->count; i++)
        read_write_back(&reply->write_backs, message);
    if (results->outcome != CALLED_EXIT)
        return;
    const struct exit_record *exit = MESSAGE_TAKE(message, struct exit_record, 1);
    reply->exit = (struct exit_call){.function = exit->function,
                                     .status = exit->status,
                                     .error_number = exit->error_number,
                                     .line = exit->line,
                                     .file = NULL,
                                     .message = NULL};
    reply->exit.file = message_take_text(message);
    reply->exit.message = message_take_text(message);
}

static void parse_message(struct request *request) {
    struct message *message = &request->message;
    const struct peer *peer = &dispatch.peers.items[request->rank - 1];
    int64_t start = now_nanoseconds();
    struct reply *reply = spare_replies ? spare_replies : calloc(1, sizeof *reply);
    if (!reply)
        fatal("out of memory");
    spare_replies = reply->next;
    request->owner = reply;
    uint64_t kind = reply->results.kind = *MESSAGE_TAKE(message, uint64_t, 1);
    if (kind == RUN_CLOSED && dispatch.is_closing && peer->is_open) {
        while (!is_complete(dispatch.state) && dispatch.offload_plan->writes_state) {}
        read_write_back(&reply->write_backs, message);
        take_output(message);
        for (char *path; (path = message_take_text(message)); free(path))
            note_leftover_folder(path);
        return;
    }
    if (kind == OUTPUT && peer->calls) {
        take_items_output(message, dispatch.run);
        return;
    }
    if (kind != RESULTS)
        message_is_damaged(message);
    message->position = 0;
    parse_results(message, peer, reply);
    take_items_output(message, dispatch.run);
    take_output(message);
    reply->nanoseconds = now_nanoseconds() - start;
}

static void finish_batch(struct peer *peer, const struct reply *reply, int64_t now) {
    struct run *run = dispatch.run;
    const struct results *results = &reply->results;
    struct span span = results->ticket.span;
    unsigned done = span.count;
    if (results->stopped_at)
        done = (unsigned)((results->stopped_at - (uintptr_t)frame_at(run, span.slot)) / run->stride);
    if (results->raised)
        run->job.raised |= (unsigned)results->raised & FE_ALL_EXCEPT;
    if (results->is_interim) {
        keep_item_away(&dispatch, peer, &results->ticket, done);
    } else {
        return_items(run, (unsigned)results->ticket.part, span, done, results->outcome, &reply->exit);
        note_results(&dispatch, peer, results, now);
    }
    if (!is_observed)
        return;
    tally_add(&run->part_states[results->ticket.part].away, results->nanoseconds, done);
    tally_rank_work(rank_of(peer), (struct tally){.nanoseconds = results->nanoseconds, .items = done});
}

static void complete_message(struct request *request) {
    struct reply *reply = request->owner;
    struct peer *peer = &dispatch.peers.items[request->rank - 1];
    int64_t start = is_observed ? now_nanoseconds() : 0;
    apply_write_backs(&reply->write_backs, &request->message);
    attach_saved_bytes(&reply->saved);
    if (is_observed)
        tally_message(request->rank, false, bytes_in(&request->message), start);
    int64_t now = now_nanoseconds();
    lock_acquire(&dispatch.run->lock);
    if (reply->results.kind == RESULTS) {
        struct stage_plan *plan = &dispatch.offload_plan->stages[reply->results.ticket.part];
        size_t payload_bytes = bytes_in(&request->message) - request->message.size;
        float nanoseconds = (float)(reply->nanoseconds + (int64_t)payload_bytes / RECEIVED_BYTES_PER_NANOSECOND);
        plan->receiving = nanoseconds / (float)reply->results.ticket.span.count;
        finish_batch(peer, reply, now);
    } else if (reply->results.kind == RUN_CLOSED) {
        peer->is_open = false;
        dispatch.executor.pending_replies--;
    }
    team_unlock(dispatch.run, now);
    reply->next = spare_replies;
    spare_replies = reply;
    recycle_request(request);
}

/* Polling.  All of it happens under the progress lock. */

/* Needs the run's lock, and releases it meanwhile.  Returns the time.

   An open rank counts as a pending reply, and so does the state until it has left, since the program may free it after
   the loop.  Both are counted beforehand, so that the run never looks finished while the lock is released. */
static int64_t send_order(const struct order *order) {
    enum { ONE_RANK = 1, THE_STATE = 1 };
    bool had_state = dispatch.state;
    dispatch.executor.pending_replies += ONE_RANK + THE_STATE;
    lock_release(&dispatch.run->lock);
    bool has_opened_rank = send_batch(order);
    bool has_packed_state = !had_state && dispatch.state;
    int64_t now = now_nanoseconds();
    lock_acquire(&dispatch.run->lock);
    if (!has_opened_rank)
        dispatch.executor.pending_replies -= ONE_RANK;
    if (!has_packed_state)
        dispatch.executor.pending_replies -= THE_STATE;
    return now;
}

/* Needs the run's lock.  The replicas that were kept for other ranks go back to the workers here. */
static void begin_closing(void) {
    dispatch.is_closing = true;
    dispatch.executor.takes_all = false;
    for (size_t i = 0; i < dispatch.run->stream->part_count; i++)
        dispatch.run->part_states[i].group_reserved = 0;
}

/* Needs the run's lock.  Returns whether the state was all that was pending, and has now left. */
static bool retire_state(void) {
    struct remote_executor *executor = &dispatch.executor;
    bool is_last = dispatch.is_closing && executor->pending_replies == 1 && !executor->calls;
    if (!is_last || !dispatch.state || !is_complete(dispatch.state))
        return false;
    recycle_request(dispatch.state);
    dispatch.state = NULL;
    executor->pending_replies = 0;
    return true;
}

static bool must_send_all(void) {
    return sends_all_items() && !dispatch.is_closing && !dispatch.awaits_first_use;
}

/* Needs the run's lock.  Returns whether the last static that the state lacked has got its value. */
static bool notice_first_use(void) {
    if (!dispatch.awaits_first_use || find_unset_guard(dispatch.offload_plan))
        return false;
    dispatch.awaits_first_use = false;
    dispatch.executor.takes_all = must_send_all() && !dispatch.executor.needs_caller;
    return true;
}

/* Takes the run's lock.  Returns whether anything has changed. */
static bool send_what_is_due(int64_t now) {
    struct run *run = dispatch.run;
    struct remote_executor *executor = &dispatch.executor;
    lock_acquire(&run->lock);
    executor->last_exchange = now;
    bool has_changed = notice_first_use();
    has_changed |= choose_root_cpus(&dispatch);
    dispatch.has_free_cpu = run->calls < run->limits.cpus;
    struct order order;
    while (!run->is_over && !dispatch.awaits_first_use && choose_batch(&dispatch, now, &order)) {
        now = send_order(&order);
        has_changed = true;
    }
    has_changed |= send_news(&dispatch);
    struct turn_news news = latest_news(&dispatch);
    bool closes = executor->pending_replies && !dispatch.is_closing && has_nothing_left(&dispatch);
    if (closes) {
        begin_closing();
        has_changed = true;
    }
    if (has_changed || has_pending_sends()) {
        lock_release(&run->lock);
        unsigned settled = closes ? close_ranks(news) : 0;
        flush_requests();
        lock_acquire(&run->lock);
        assert(settled <= executor->pending_replies);
        executor->pending_replies -= settled;
    }
    has_changed |= retire_state();
    if (has_changed && !run->is_over)
        team_unlock(run, now);
    else
        lock_release(&run->lock);
    return has_changed;
}

static bool is_awaited(void) {
    LIST_EACH (peer, &dispatch.peers)
        if (peer->calls || (peer->is_open && dispatch.is_closing))
            return true;
    return false;
}

static bool is_moving(void) {
    return has_pending_receives() || has_pending_sends() || (dispatch.state && !is_complete(dispatch.state));
}

/* Spinning must not take a CPU from a call; and a spinner that yields to one is away for a whole time slice. */
static int64_t choose_nap(bool is_caller, int64_t now) {
    bool moves = is_moving();
    if (!moves && !is_awaited())
        return nap_after(now - dispatch.run->began, dispatch.state ? LONGEST_NAP : UNUSED_NAP);
    int64_t spin = is_caller && dispatch.batch_time < LONG_SPIN_NANOSECONDS ? LONG_SPIN_NANOSECONDS : 0;
    if (moves)
        spin = TRANSFER_SPIN_NANOSECONDS;
    if (!dispatch.has_free_cpu)
        spin = MIN(spin, YIELD_AFTER_NANOSECONDS);
    if (spin && keep_spinning(dispatch.last_event, spin))
        return 0;
    if (moves)
        return TRANSFER_NAP_NANOSECONDS;
    int64_t nap = nap_after(now - dispatch.last_event, LONGEST_NAP);
    return dispatch.is_closing ? nap
                               : MAX(nap, MIN(MAX(dispatch.batch_time / LOOKS_PER_BATCH, LEAST_NAP), LONGEST_NAP));
}

static int64_t poll_dispatch(bool is_caller) {
    static const struct message_handler handler = {.parse = parse_message, .complete = complete_message};
    if (dispatch.executor.needs_caller && !is_caller)
        return UNUSED_NAP;
    bool has_moved = false;
    for (size_t i = 0; is_awaited() && i < dispatch.peers.count && poll_requests(&handler); i++)
        has_moved = true;
    int64_t now = now_nanoseconds();
    has_moved |= send_what_is_due(now);
    if (!has_moved)
        return choose_nap(is_caller, now);
    dispatch.last_event = now_nanoseconds();
    return 0;
}

/* The remote executor */

static void open_executor(struct run *run) {
    dispatch.run = run;
    set_progress_callback(poll_dispatch);
    lock_acquire(&run->lock);
    dispatch.executor.is_open = true;
    dispatch.executor.takes_all = must_send_all() && !dispatch.executor.needs_caller;
    choose_root_cpus(&dispatch);
    lock_release(&run->lock);
}

static void close_executor(void) {
    set_progress_callback(NULL);
}

static int64_t exchange(void) {
    struct remote_executor *executor = &dispatch.executor;
    bool holds_back = executor->needs_caller && must_send_all();
    if (holds_back)
        executor->takes_all = true;
    int64_t patience = make_progress();
    return patience && !executor->needs_caller ? FOREVER : patience;
}

static void conclude(const struct run *run, bool merges) {
    for (size_t i = 0; is_observed && i < run->stream->part_count; i++)
        if (dispatch.executor.travels[i])
            tally_rank_work(0, run->part_states[i].here);
    LIST_EACH (peer, &dispatch.peers) {
        if (peer->copies && merges)
            dispatch.offload->merge(run->context, peer->copies);
        free(peer->copies);
        peer->copies = NULL;
    }
    if (run->produced > 1)
        explain_unset_guard(dispatch.offload_plan, dispatch.offload);
    dispatch.has_effects_away = false;
    write_waiting_output();
    use_idle_cpus(true);
    release_ranks();
}

static void make_ranks_alike(const struct spar_offload *offload, struct offload_plan *offload_plan) {
    share_surroundings(offload_plan->needs);
    for (unsigned part = 0; offload_plan->needs && part < offload->stream->part_count; part++) {
        const char *reason = why_surroundings_differ(offload_plan->stages[part].needs);
        if (reason && offload_plan->travels[part])
            keep_on_root(offload_plan, offload, part, reason, offload->stream->parts[part].name);
    }
}

static void list_peers(void) {
    static unsigned generation;
    if (generation == cluster.generation)
        return;
    generation = cluster.generation;
    dispatch.peers.count = 0;
    for (int rank = 1; rank < cluster.self.size; rank++)
        LIST_APPEND(&dispatch.peers, (struct peer){.slowness = 1});
}

/* Whether spar_stream_compare has found that items may reach each other's memory. */
static bool has_limits_on_overlap(const struct spar_stream_sizes *sizes) {
    return (sizes->most_in_flight && sizes->most_in_flight != SIZE_MAX) ||
           (sizes->in_order_from && sizes->in_order_from != SIZE_MAX);
}

int run_with_ranks(const struct spar_offload *offload, void *context) {
    const struct spar_stream *stream = with_serial_parts(offload->stream, context);
    if (!claim_ranks())
        return stream_run(stream, context, NULL);
    int saved_errno = errno;
    dispatch.offload = offload;
    dispatch.offload_plan = offload_plan_of(offload, offload->stream->first_claimed_part &&
                                                         ((const struct spar_stream_sizes *)context)->needs_claims);
    for (size_t i = 0; i < stream->part_count; i++)
        dispatch.offload_plan->travels[i] &= !stream->parts[i].serial;
    make_ranks_alike(offload, dispatch.offload_plan);
    errno = saved_errno;
    /* An enclosing item could not undo what is done there. */
    bool has_lasting_effects = dispatch.offload_plan->needs & NEEDS_OF_EFFECTS && speculative_call();
    if (!dispatch.offload_plan->any_travels || has_lasting_effects) {
        release_ranks();
        return stream_run(stream, context, NULL);
    }
    list_peers();
    unsigned host_cpus = cpu_count();
    use_idle_cpus(false);
    long chosen = ((const struct spar_stream_sizes *)context)->workers;
    dispatch.executor = (struct remote_executor){.host_cpus = host_cpus,
                                                 .travels = dispatch.offload_plan->travels,
                                                 .needs_caller = !cluster.self.any_thread_may_call,
                                                 .open = open_executor,
                                                 .close = close_executor,
                                                 .exchange = exchange,
                                                 .conclude = conclude};
    LIST_EACH (peer, &dispatch.peers) {
        peer->workers = chosen > 0 ? (unsigned)chosen : cluster.members[rank_of(peer)].workers;
        dispatch.executor.workers += peer->workers;
    }
    dispatch.is_closing = false;
    dispatch.awaits_first_use = find_unset_guard(dispatch.offload_plan);
    dispatch.serializer.uses = &dispatch.offload_plan->uses;
    dispatch.serializer.state_may_change = dispatch.offload_plan->writes_state;
    dispatch.serializer.context_bytes = offload->context_bytes;
    dispatch.serializer.objects.find_static = find_global_at;
    dispatch.serializer.find_own_constant = dispatch.offload_plan->replaces_constants ? NULL : find_own_constant;
    NOTE_CALLERS_STACK(&dispatch.serializer.objects);
    dispatch.serializer.forbids_aliases = has_limits_on_overlap(context);
    dispatch.run = NULL;
    prepare_demand(&dispatch);
    prepare_turns(&dispatch);
    errno = saved_errno;
    return stream_run(stream, context, &dispatch.executor);
}

bool ranks_have_effects(void) {
    return note_last_item(&dispatch);
}

void dismiss_ranks(void) {
    for (int rank = 1; rank < cluster.self.size; rank++) {
        struct request *request = new_request();
        MESSAGE_PUT(&request->message, struct news_message, .kind = STOP, .news = last_news(&dispatch));
        send_and_free(request, rank);
    }
    close_requests();
    gather_observations();
}
