/* Termination detection, by counting messages in waves: the root polls every rank for how many it has sent and
   received.  All ranks are idle if two waves in a row give the same counts, the two sums agree, and nothing happens on
   the root in between. */
#include "graph/root.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/settings.h"
#include "graph/edges.h"
#include "graph/schedule.h"
#include "ranks/claim.h"
#include "ranks/output.h"
#include "ranks/progress.h"
#include "ranks/protocol.h"

/* All in nanoseconds. */
enum { CALM_BEFORE_WAVE = 200000, LONGEST_NAP = 1000000, BETWEEN_EXCHANGES = 20000 };

/* The progress lock guards these. */
static struct spar_graph *current;
static int64_t last_event;

static _Atomic int64_t last_poll;

/* With the progress lock. */
static void announce(enum graph_subject subject) {
    for (int rank = 1; rank < current->relay->ranks; rank++) {
        struct request *request = new_graph_request((struct graph_message){.subject = subject});
        if (subject == GRAPH_OPEN)
            write_description(current, &request->message);
        send_and_free(request, rank);
    }
    flush_requests();
}

static void lock_and_announce(enum graph_subject subject) {
    lock_progress();
    announce(subject);
    unlock_progress();
}

/* The wave */

bool are_ranks_idle(struct spar_graph *graph) {
    assert(lock_is_held(&graph->lock));
    graph->relay->wants_wave = graph->relay->idle_epoch != graph->epoch + 1;
    return !graph->relay->wants_wave;
}

static bool begin_wave(struct spar_graph *graph, int64_t now) {
    struct relay *relay = graph->relay;
    lock_acquire(&graph->lock);
    bool is_second = relay->has_balance && relay->balance_epoch == graph->epoch;
    bool begins = relay->wants_wave && !relay->unanswered && relay->idle_epoch != graph->epoch + 1 &&
                  (is_second || graph->is_stopping || now - last_event > CALM_BEFORE_WAVE) && is_idle(graph) &&
                  !has_deliveries_due(graph);
    if (begins) {
        if (relay->wave.exiting_unit >= 0)
            exit_cancel(&relay->wave.exit);
        relay->wave = (struct wave){.are_finished = true, .exiting_unit = -1};
        relay->unanswered = (unsigned)relay->ranks - 1;
    }
    lock_release(&graph->lock);
    if (begins)
        announce(GRAPH_POLL);
    return begins;
}

/* With both locks. */
static void end_wave(struct spar_graph *graph) {
    struct relay *relay = graph->relay;
    uint64_t sent = relay->wave.sent + relay->sent, received = relay->wave.received + relay->received;
    bool is_balanced = sent == received && is_idle(graph) && !has_deliveries_due(graph);
    if (is_balanced && relay->has_balance && relay->balance == sent && relay->balance_epoch == graph->epoch) {
        relay->idle_epoch = graph->epoch + 1;
        wake_hosts(graph);
    }
    relay->has_balance = is_balanced;
    relay->balance = sent;
    relay->balance_epoch = graph->epoch;
}

static void count_answer(struct spar_graph *graph, struct message *message) {
    struct wave *wave = wave_of(graph);
    const struct graph_answer *answer = MESSAGE_TAKE(message, struct graph_answer, 1);
    char *stall = message_take_text(message);
    struct exit_call call = {.function = answer->function,
                             .status = answer->status,
                             .error_number = answer->error_number,
                             .line = answer->line,
                             .file = NULL,
                             .message = NULL};
    call.file = message_take_text(message);
    call.message = message_take_text(message);
    take_output(message);
    if (!stall || !graph->relay->unanswered)
        message_is_damaged(message);
    wave->sent += answer->sent;
    wave->received += answer->received;
    wave->are_finished &= answer->is_finished != 0;
    wave->may_grow |= answer->may_grow != 0;
    size_t length = strlen(wave->stall);
    snprintf(wave->stall + length, sizeof wave->stall - length, "%s%s", length && *stall ? "; " : "", stall);
    free(stall);
    if (answer->exiting_unit > wave->exiting_unit) {
        struct exit_call later = wave->exit;
        wave->exit = call;
        wave->exiting_unit = (int)answer->exiting_unit;
        call = later;
    }
    exit_cancel(&call);
    if (--graph->relay->unanswered == 0)
        end_wave(graph);
}

void grow_on_ranks(struct spar_graph *graph) {
    lock_release(&graph->lock);
    lock_progress();
    announce(GRAPH_GROW);
    lock_acquire(&graph->lock);
    graph->epoch++;
    graph->relay->has_balance = false;
    unlock_progress();
}

/* Polling */

static void take_failure(struct spar_graph *graph, struct message *message) {
    char *cause = message_take_text(message);
    if (!graph->has_failed)
        snprintf(graph->message, sizeof graph->message, "%s", cause ? cause : "");
    graph->has_failed = true;
    wake_hosts(graph);
    free(cause);
}

static bool is_about_surroundings(const struct request *request) {
    return *(const uint64_t *)request->message.bytes == SURROUNDINGS;
}

static void parse_message(struct request *request) {
    if (is_about_surroundings(request)) {
        take_surroundings_answer(&request->message);
        return;
    }
    uint64_t subject = header_of(request)->subject;
    if (subject == GRAPH_ITEMS || subject == GRAPH_CREDIT)
        parse_delivery(current, request);
    else
        message_take(&request->message, 1, request->message.size);
}

static void complete_message(struct request *request) {
    /* A rank that has new surroundings is ready for items again. */
    uint64_t subject = is_about_surroundings(request) ? GRAPH_OPENED : header_of(request)->subject;
    if (subject == GRAPH_ITEMS || subject == GRAPH_CREDIT) {
        complete_delivery(current, request);
        return;
    }
    request->message.position = sizeof(struct graph_message);
    lock_acquire(&current->lock);
    switch (subject) {
    case GRAPH_OPENED:
        current->relay->unopened--;
        break;
    case GRAPH_ANSWER:
        count_answer(current, &request->message);
        break;
    case GRAPH_FAILURE:
        take_failure(current, &request->message);
        break;
    default:
        message_is_damaged(&request->message);
    }
    lock_release(&current->lock);
    recycle_request(request);
}

static int64_t choose_nap(bool is_caller, int64_t now) {
    lock_acquire(&current->lock);
    bool may_spin = is_caller && current->running < cpu_count();
    lock_release(&current->lock);
    if (may_spin && keep_spinning(last_event, LONG_SPIN_NANOSECONDS))
        return 0;
    bool is_moving = has_pending_receives() || has_pending_sends() || current->relay->leaving.count;
    return is_moving ? TRANSFER_NAP_NANOSECONDS : nap_after(now - last_event, LONGEST_NAP);
}

static int64_t poll_graph(bool is_caller) {
    static const struct message_handler handler = {.parse = parse_message, .complete = complete_message};
    bool has_moved = false;
    for (int i = 0; i < current->relay->ranks && poll_requests(&handler); i++)
        has_moved = true;
    has_moved |= send_deliveries(current);
    int64_t now = now_nanoseconds();
    last_poll = now;
    if (!has_moved && !begin_wave(current, now))
        return choose_nap(is_caller, now);
    last_event = now;
    return 0;
}

int64_t exchange_with_ranks(void) {
    return make_progress();
}

void exchange_if_due(void) {
    if (now_nanoseconds() - last_poll > BETWEEN_EXCHANGES)
        make_progress();
}

static void exchange_until(struct spar_graph *graph, bool (*is_done)(struct spar_graph *graph)) {
    for (;;) {
        lock_acquire(&graph->lock);
        bool has_done = is_done(graph);
        lock_release(&graph->lock);
        if (has_done)
            return;
        int64_t nap = make_progress();
        if (nap)
            sleep_for(nap);
    }
}

static bool are_all_open(struct spar_graph *graph) {
    return !graph->relay->unopened;
}

void open_ranks(struct spar_graph *graph) {
    lock_progress();
    current = graph;
    last_event = now_nanoseconds();
    graph->relay->unopened = (unsigned)graph->relay->ranks - 1;
    announce(GRAPH_OPEN);
    unlock_progress();
    set_progress_callback(poll_graph);
    exchange_until(graph, are_all_open);
    lock_and_announce(GRAPH_GO);
}

void update_ranks(struct spar_graph *graph) {
    if (!graph->relay->needs)
        return;
    lock_progress();
    unsigned answers = announce_surroundings(graph->relay->needs);
    lock_acquire(&graph->lock);
    graph->relay->unopened += answers;
    lock_release(&graph->lock);
    unlock_progress();
    exchange_until(graph, are_all_open);
    const char *reason = why_surroundings_differ(graph->relay->needs);
    if (!reason)
        return;
    lock_acquire(&graph->lock);
    set_error(graph, "a node on another rank %s, or make the stage local", reason);
    graph->has_failed = true;
    lock_release(&graph->lock);
}

void close_ranks(struct spar_graph *graph) {
    lock_progress();
    announce(GRAPH_STOP);
    lock_acquire(&graph->lock);
    graph->is_stopping = true;
    graph->epoch++;
    lock_release(&graph->lock);
    unlock_progress();
    exchange_until(graph, are_ranks_idle);
    set_progress_callback(NULL);
    lock_progress();
    announce(GRAPH_CLOSE);
    end_work(graph);
    free_relay(graph->relay);
    current = NULL;
    unlock_progress();
    write_waiting_output();
    use_idle_cpus(true);
    release_ranks();
}
