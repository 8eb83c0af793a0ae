#include "stream/flow.h"

#include <assert.h>

#include "core/fence.h"
#include "core/sanitizer.h"
#include "stream/attachments.h"
#include "stream/copies.h"
#include "stream/pace.h"
#include "stream/tally.h"
#include "stream/turn.h"
#include "stream/forks.h"
#include "stream/claims.h"
#include "stream/journal.h"
#include "stream/lanes.h"
#include "stream/speculation.h"

/* The watchdog cuts a late call short and looks again, in case the call read its end just before. */
enum { LOOKS = 2 };

/* With nobody to cut it short, a source whose items turn large gets no further than this. */
enum { MOST_UNWATCHED_SLOTS = 64 };

/* How many items that claims hold back a worker steps over, in search of one that is free. */
enum { MOST_ITEMS_PASSED = 64 };

static void open_call(struct run *run, struct call *call, struct span span, bool hides, int64_t now, int64_t patience) {
    call->span = span;
    call->first_item = span.first;
    call->first_unwritten = span.first;
    call->may_be_blocked = false;
    call->item_of_first_slot = span.first - span.slot;
    call->passed = 0;
    call->printing.buffer = NULL;
    call->items_at_once = 1;
    call->looks = hides ? LOOKS : 0;
    run->hiding += hides;
    call->began = now;
    call->deadline = now + patience;
    call->cursor.frame = frame_at(run, span.slot);
    call->cursor.end = frame_at(run, span.slot + span.count);
}

static void close_call(struct run *run, struct call *call) {
    run->hiding -= call->looks != 0;
    call->looks = call->span.count = 0;
    call->is_overdue = false;
}

static void free_slots(struct run *run, struct span span) {
    queue_add(&run->free_slots, (struct span){.first = span.slot, .slot = span.slot, .count = span.count});
}

static void release_claims(struct run *run, unsigned part, struct span done) {
    if (run->claims && part + 1 == run->stream->last_claimed_part)
        claims_release(run->claims, done);
}

void call_pass_on(struct run *run, struct call *call) {
    const char *frame = __atomic_load_n(&call->cursor.frame, __ATOMIC_ACQUIRE);
    announce_acquire(&call->cursor.frame);
    struct span done =
        span_cut(&call->span, (unsigned)((size_t)(frame - frame_at(run, call->span.slot)) / run->stride));
    call->passed += done.count;
    if (call != &run->source)
        release_claims(run, call->part, done);
    if (call == &run->source) {
        run->produced += done.count;
        queue_add(&run->part_states[0].queue, done);
    } else if (call->part < sink_index(run)) {
        queue_add(&run->part_states[call->part + 1].queue, done);
    } else {
        announce_release(&run->retired);
        __atomic_store_n(&run->retired, run->retired + done.count, __ATOMIC_RELEASE);
        free_slots(run, done);
        if (done.count)
            wake_waiting_items(run);
    }
}

void call_cut_short(struct call *call) {
    __atomic_store_n(&call->cursor.end, NULL, __ATOMIC_SEQ_CST);
}

static bool has_items_to_spare(const struct run *run, const struct call *call) {
    return call != &run->source && !run->stream->parts[call->part].serial && call->span.count > 1;
}

static void queue_unstarted_items(struct run *run, struct call *call) {
    struct span unstarted = call->span;
    call->span = span_cut(&unstarted, MIN(unstarted.count, __atomic_load_n(&call->items_at_once, __ATOMIC_SEQ_CST)));
    queue_add(&run->part_states[call->part].queue, unstarted);
}

/* A call stores its next frame and then loads its end.  After the fence, either we see the first or it sees the cut. */
void call_take_back(struct run *run, struct call *call) {
    assert(lock_is_held(&run->lock));
    if (!has_items_to_spare(run, call) || !fence_all_threads())
        return;
    call_pass_on(run, call);
    queue_unstarted_items(run, call);
}

void call_keep_item_in_hand(struct run *run, struct call *call) {
    assert(lock_is_held(&run->lock));
    call_cut_short(call);
    call_pass_on(run, call);
    if (has_items_to_spare(run, call))
        queue_unstarted_items(run, call);
}

uint64_t oldest_item(const struct run *run) {
    if (!run->stream->unordered || (run->executor && run->executor->calls))
        return run->stream->unordered ? 0 : run->retired;
    uint64_t oldest = run->produced;
    for (size_t i = 0; i < run->stream->part_count; i++)
        if (run->part_states[i].queue.length)
            oldest = MIN(oldest, run->part_states[i].queue.spans[0].first);
    for (unsigned i = 0; i < run->worker_slots_used; i++)
        if (run->worker_slots[i].span.count)
            oldest = MIN(oldest, run->worker_slots[i].span.first);
    const struct call *relief = &run->worker_slots[run->limits.worker_slots];
    return run->turns.has_relief_slot && relief->span.count ? MIN(oldest, relief->span.first) : oldest;
}

/* The source */

static unsigned room(const struct run *run) {
    uint64_t in_flight = run->produced - run->retired;
    if (run->has_lent_buffer && in_flight)
        return 0;
    uint64_t overlapping = run->limits.in_order_from - MIN(run->retired, run->limits.in_order_from - 1);
    uint64_t most = MIN(run->pace.window, MIN(run->limits.most_in_flight, overlapping));
    return in_flight < most ? (unsigned)(most - in_flight) : 0;
}

bool source_has_room(const struct run *run) {
    if (run->is_interrupted && run->produced > run->retired)
        return false;
    const struct pace *pace = &run->pace;
    unsigned slots = room(run), worthwhile = pace->window / 4;
    if (pace->read_ahead)
        return slots && run->part_states[0].queue.items < pace->read_ahead >> run->caller_waits;
    if (!run->caller_waits)
        worthwhile = MIN(worthwhile, pace->span);
    return slots && (slots >= worthwhile || run->part_states[0].queue.items < 2 * pace->threads * pace->span);
}

/* The source goes round the first `window` slots, stepping over any that an overtaken item still holds. */
static unsigned choose_free_span(const struct run *run) {
    const struct span_queue *free = &run->free_slots;
    for (unsigned i = 0; i < free->length && free->spans[i].slot < run->pace.window; i++)
        if (free->spans[i].slot >= run->source.span.slot)
            return i;
    return 0;
}

void source_resume(struct run *run, int64_t now) {
    assert(lock_is_held(&run->lock));
    run->has_lent_buffer = false;
    unsigned index = choose_free_span(run), count = MIN(room(run), run->pace.batch);
    struct span free = run->free_slots.spans[index];
    count = MIN(count, MIN(free.count, run->pace.window - free.slot));
    if (run->watchdog == NO_WATCHDOG)
        count = MIN(count, MOST_UNWATCHED_SLOTS);
    struct span span = queue_take(&run->free_slots, index, count);
    span.first = run->produced;
    open_call(run, &run->source, span, count > 1, now, pace_patience(run, &run->source_meter, 0));
    run->source_state = SOURCE_RUNS;
}

static void take_back_slots(struct run *run) {
    free_slots(run, run->source.span);
    close_call(run, &run->source);
}

void source_pause(struct run *run, int64_t now) {
    call_pass_on(run, &run->source);
    take_back_slots(run);
    meter_add(&run->source_meter, now - run->source.began, run->source.passed);
    if (is_observed)
        tally_call(run, &run->source, run->source.passed, now);
    pace_update(run);
    run->source_state = SOURCE_WAITS;
}

void source_end(struct run *run, int outcome, int64_t now) {
    run->source_state = SOURCE_ENDED;
    if (outcome == SPAR_DONE)
        return;
    call_pass_on(run, &run->source);
    struct span item = span_cut(&run->source.span, 1);
    take_back_slots(run);
    if (run->source.passed)
        meter_add(&run->source_meter, now - run->source.began, run->source.passed);
    if (is_observed)
        tally_call(run, &run->source, run->source.passed, now);
    if (run->has_helpers && run->produced != run->expected_items)
        pace_update(run);
    queue_add(&run->part_states[0].queue, item);
    item_leaves(run, item, 0, outcome, &run->source.exit);
}

/* The parts */

static bool counts_as_worker(const struct spar_part *part) {
    return !part->serial && !part->replicas;
}

unsigned vacancies(const struct run *run, const struct spar_part *part) {
    const struct part_state *group = &run->part_states[part->group];
    if (run->executor && run->executor->takes_all && run->executor->travels[part - run->stream->parts])
        return 0;
    if (counts_as_worker(part))
        return run->limits.workers - MIN(run->replicated_calls + run->kept_places, run->limits.workers);
    unsigned taken = group->group_calls + MAX(group->group_away, group->group_reserved);
    unsigned replicas = part->replicas ? part->replicas - MIN(taken, part->replicas) : 1;
    return part->serial ? replicas && !group->group_is_serving : replicas;
}

static bool awaits_claims(const struct run *run, unsigned index) {
    return run->claims && index + 1 == run->stream->first_claimed_part;
}

static bool is_held_by_claims(const struct run *run, unsigned index) {
    return awaits_claims(run, index) && !claims_can_wait(run);
}

/* The items of a queued span that may enter the part now, as far as its order and the window go. */
static inline struct span admitted_items(const struct run *run, unsigned index, struct span span) {
    uint64_t end = MIN(span.first + span.count, run->leaving.item);
    bool is_ordered = !run->stream->unordered || awaits_claims(run, index + 1); /* claims are made in order */
    if (is_ordered && run->stream->parts[index].serial && span.first != run->part_states[index].next_item)
        end = 0;
    if (!run->stream->unordered)
        end = MIN(end, run->retired + run->pace.window); /* the window may have shrunk since they were read */
    span.count = end > span.first ? (unsigned)(end - span.first) : 0;
    return span;
}

static bool has_items(const struct run *run, unsigned index, bool patient) {
    const struct span_queue *queue = &run->part_states[index].queue;
    return queue->length && !(patient && index == 0 && queue->items < run->pace.batch);
}

unsigned ready_items(const struct run *run, unsigned index, bool patient) {
    if (!has_items(run, index, patient))
        return 0;
    struct span head = admitted_items(run, index, run->part_states[index].queue.spans[0]);
    return awaits_claims(run, index) ? claims_allow(run, head, false) : head.count;
}

/* They may lie behind others that claims hold back. */
__attribute__((noinline)) static struct span unblocked_items(const struct run *run, unsigned index, unsigned most) {
    const struct span_queue *queue = &run->part_states[index].queue;
    bool may_pass = !run->stream->parts[index].serial || run->stream->unordered;
    unsigned looks = may_pass ? MOST_ITEMS_PASSED : 1;
    for (unsigned i = 0; i < queue->length && looks; i++)
        for (struct span rest = admitted_items(run, index, queue->spans[i]); rest.count && looks; looks--) {
            struct span items = {.first = rest.first, .slot = rest.slot, .count = MIN(rest.count, most)};
            items.count = claims_allow(run, items, true);
            if (items.count)
                return items;
            span_cut(&rest, 1);
        }
    return (struct span){0};
}

/* At most `most` items of a part that has some, for a call on this rank. */
static inline struct span next_items(const struct run *run, unsigned index, unsigned most, bool heeds_claims) {
    if (heeds_claims)
        return unblocked_items(run, index, most);
    struct span head = admitted_items(run, index, run->part_states[index].queue.spans[0]);
    head.count = MIN(head.count, most);
    return head;
}

static unsigned span_limit(const struct run *run, unsigned index) {
    const struct pace *pace = &run->pace;
    if (index == sink_index(run))
        return pace->sink_span;
    if (run->source_state != SOURCE_ENDED || run->stream->parts[index].serial)
        return pace->span;
    unsigned share = howmany(run->part_states[index].queue.items, 2 * pace->threads - 1);
    return MIN(pace->span, MAX(share, pace->last_span));
}

unsigned startable_calls(const struct run *run, bool patient) {
    unsigned calls = 0;
    for (unsigned i = 0; i < run->stream->part_count; i++) {
        if (!has_items(run, i, patient) || !next_items(run, i, 1, is_held_by_claims(run, i)).count)
            continue;
        unsigned spans = howmany(run->part_states[i].queue.items, span_limit(run, i));
        calls += MIN(spans, vacancies(run, &run->stream->parts[i]));
    }
    return calls;
}

/* `change` is 1 when a call starts, and -1 when it ends. */
static void count_call(struct run *run, const struct call *worker, int change) {
    const struct spar_part *part = &run->stream->parts[worker->part];
    run->calls += change;
    if (worker != callers_slot(run))
        run->helper_calls += change;
    if (counts_as_worker(part))
        run->replicated_calls += change;
    else
        run->part_states[part->group].group_calls += change;
    if (part->serial)
        run->part_states[part->group].group_is_serving = change > 0;
}

static void keep_place(struct run *run, struct call *worker) {
    worker->keeps_place = true;
    worker->deadline = MAX(worker->deadline, worker->began + (int64_t)(2 * run->pace.brief_call));
    run->kept_places++;
}

void call_give_up_place(struct run *run, struct call *call) {
    run->kept_places -= call->keeps_place;
    call->keeps_place = false;
}

bool call_start(struct run *run, struct call *worker, unsigned how, int64_t now) {
    for (unsigned i = (unsigned)run->stream->part_count; i--;) {
        const struct spar_part *part = &run->stream->parts[i];
        struct part_state *part_state = &run->part_states[i];
        if (!has_items(run, i, how & TAKE_PATIENTLY) || !vacancies(run, part) ||
            (how & TAKE_SERIAL_ONLY && !part->serial))
            continue;
        bool is_sink = i == sink_index(run);
        bool is_held = is_held_by_claims(run, i);
        unsigned most = how & TAKE_ONE_ITEM && !is_sink ? 1 : span_limit(run, i);
        struct span items = next_items(run, i, most, is_held);
        unsigned count = items.count;
        if (!count)
            continue;
        queue_remove(&part_state->queue, items);
        worker->part = i;
        open_call(run, worker, items, count > 1 && !is_sink, now, pace_patience(run, &part_state->meter, count));
        worker->may_be_blocked = !is_held;
        count_call(run, worker, 1);
        if (part->serial && item_cost(&part_state->meter) * (float)count < run->pace.brief_call)
            keep_place(run, worker);
        return true;
    }
    return false;
}

/* The part for which it is queued, or part_count. */
static unsigned part_of_oldest_item(const struct run *run) {
    uint64_t oldest = oldest_item(run);
    unsigned i = 0;
    for (; i < run->stream->part_count; i++) {
        bool must_travel = run->executor && run->executor->takes_all && run->executor->travels[i];
        const struct spar_part *part = &run->stream->parts[i];
        bool is_taken = run->stream->unordered && part->serial && !vacancies(run, part);
        if (!must_travel && !is_taken && ready_items(run, i, false) &&
            run->part_states[i].queue.spans[0].first == oldest)
            break;
    }
    return i;
}

bool oldest_item_is_queued(const struct run *run) {
    return part_of_oldest_item(run) < run->stream->part_count;
}

bool call_start_oldest(struct run *run, struct call *worker, int64_t now) {
    worker->part = part_of_oldest_item(run);
    if (worker->part == run->stream->part_count)
        return false;
    open_call(run, worker, queue_take(&run->part_states[worker->part].queue, 0, 1), false, now, 0);
    count_call(run, worker, 1);
    return true;
}

/* A helper can be cancelled only in the program's code.  An asynchronous cancellation acts between calls. */
static int call_part(const struct run *run, struct call *worker) {
    if (run->cancel_type == PTHREAD_CANCEL_ASYNCHRONOUS && run->cancellation && run->cancellation->is_requested) {
        worker->exit = (struct exit_call){.function = BY_THREAD_EXIT, .target = PTHREAD_CANCELED};
        return CALLED_EXIT;
    }
    if (run->is_interrupted && worker->part == sink_index(run)) {
        worker->exit = run->interruption;
        return CALLED_EXIT;
    }
    bool enables = run->cancellation && worker != callers_slot(run);
    int state;
    if (enables)
        pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &state);
    const struct spar_part *part = &run->stream->parts[worker->part];
    int outcome = call_catching_exit(has_lanes(part) ? run_in_lanes : function_of(part), run->context, &worker->cursor,
                                     &worker->exit);
    worker->lanes_fault = NULL;
    if (enables)
        pthread_setcancelstate(state, NULL);
    if (run->is_forked)
        resume_in_child(worker, outcome);
    return outcome;
}

int call_run(const struct run *run, struct call *worker) {
    char *frame = worker->cursor.frame;
    if (worker->lacks_copies && copies_set_up_worker(run, worker) == CALLED_EXIT)
        return CALLED_EXIT;
    current_call = worker;
    int outcome = call_part(run, worker);
    current_call = NULL;
    if (run->speculation.id && worker->part == sink_index(run) && run->has_helpers)
        speculation_pass(worker);
    size_t offset = run->stream->attachments_offset;
    if (offset && worker->part == sink_index(run))
        for (; frame < worker->cursor.frame; frame += run->stride)
            attachments_free((void **)(frame + offset));
    return outcome;
}

void call_finish(struct run *run, struct call *worker, int outcome, int64_t now) {
    struct part_state *part_state = &run->part_states[worker->part];
    call_pass_on(run, worker);
    struct span rest = worker->span;
    queue_add(&part_state->queue, rest);
    part_state->next_item = rest.first;
    count_call(run, worker, -1);
    call_give_up_place(run, worker);
    run->overdue_calls -= worker->is_overdue;
    close_call(run, worker);
    worker->began += worker->set_up_nanoseconds;
    worker->set_up_nanoseconds = 0;
    meter_add(&part_state->meter, now - worker->began, worker->passed);
    if (is_observed)
        tally_call(run, worker, worker->passed, now);
    if (run->source_state != SOURCE_ENDED || run->retired < run->produced)
        pace_update(run);
    if (outcome != SPAR_DONE)
        item_leaves(run, rest, worker->part + 1, outcome, &worker->exit);
}

/* Other ranks */

struct span send_items(struct run *run, unsigned part, unsigned count) {
    assert(lock_is_held(&run->lock));
    run->executor->calls++;
    run->part_states[run->stream->parts[part].group].group_away++;
    return queue_take(&run->part_states[part].queue, 0, count);
}

void return_items(struct run *run, unsigned part, struct span items, unsigned done, int outcome,
                  const struct exit_call *exit) {
    assert(lock_is_held(&run->lock));
    assert(run->executor->calls > 0 && done <= items.count);
    run->executor->calls--;
    run->part_states[run->stream->parts[part].group].group_away--;
    struct span finished = span_cut(&items, done);
    release_claims(run, part, finished);
    queue_add(&run->part_states[part + 1].queue, finished);
    queue_add(&run->part_states[part].queue, items);
    if (outcome != SPAR_DONE)
        item_leaves(run, items, part + 1, outcome, exit);
}

bool must_await_executor(const struct run *run) {
    return run->executor && run->executor->needs_caller && run->executor->calls;
}

/* A source that is stuck cannot close such a remote executor, and an exit does not wait for it. */
static bool is_executor_busy(const struct run *run) {
    const struct remote_executor *executor = run->executor;
    return executor && (executor->calls ||
                        (executor->pending_replies && !(executor->needs_caller && run->source_state == SOURCE_RUNS)));
}

/* Leaving */

void item_leaves(struct run *run, struct span item, unsigned part, int outcome, const struct exit_call *exit) {
    /* The jump that ends a timeout must not wait for earlier items, which may be what hangs. */
    if (outcome == CALLED_EXIT && exit->may_be_interruption && part > run->stream->last_possible_leaver &&
        !run->is_interrupted) {
        run->interruption = *exit;
        run->is_interrupted = true;
    }
    if (item.first > run->leaving.item) {
        if (outcome == CALLED_EXIT)
            exit_cancel(exit);
        return;
    }
    if (run->leaving.outcome == CALLED_EXIT)
        exit_cancel(&run->leaving.exit);
    run->leaving = (struct leaving_item){
        .item = item.first, .frame = frame_at(run, item.slot), .part = part, .outcome = outcome, .exit = *exit};
    wake_waiting_items(run);
    if (run->source_state == SOURCE_RUNS)
        call_cut_short(&run->source);
    for (struct call *worker = callers_slot(run); worker < run->worker_slots + run->worker_slots_used; worker++)
        if (worker->span.count && worker->span.first > item.first)
            call_cut_short(worker);
}

bool is_drained(const struct run *run) {
    if (!is_leaving(run) || run->calls || is_executor_busy(run))
        return false;
    for (size_t i = 0; i < run->stream->part_count; i++) {
        const struct span_queue *queue = &run->part_states[i].queue;
        if (queue->length && queue->spans[0].first < run->leaving.item)
            return false;
    }
    return true;
}
