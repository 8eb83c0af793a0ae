/* All ranks are idle if two censuses in a row count the same letters, all received, and nothing happens at home between. */
#include "graph/home.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/settings.h"
#include "graph/edges.h"
#include "graph/schedule.h"
#include "ranks/claim.h"
#include "ranks/courier.h"

/* All in nanoseconds. */
enum { CALM_BEFORE_CENSUS = 200000, LONGEST_NAP = 1000000, BETWEEN_EXCHANGES = 20000 };

/* The courier's lock guards these. */
static struct spar_graph *current;
static int64_t last_event;

static _Atomic int64_t last_round;

/* With the courier's lock. */
static void announce(enum graph_subject subject) {
    for (int rank = 1; rank < current->relay->ranks; rank++) {
        struct mail *mail = new_graph_mail((struct graph_letter){.subject = subject});
        if (subject == GRAPH_OPEN)
            write_blueprint(current, &mail->letter);
        post_and_forget(mail, rank);
    }
    flush_post();
}

static void lock_and_announce(enum graph_subject subject) {
    lock_courier();
    announce(subject);
    unlock_courier();
}

/* The census */

bool has_census(struct spar_graph *graph) {
    graph->relay->wants_census = graph->relay->idle_epoch != graph->epoch + 1;
    return !graph->relay->wants_census;
}

static bool begin_census(struct spar_graph *graph, int64_t now) {
    struct relay *relay = graph->relay;
    lock_acquire(&graph->lock);
    bool is_second = relay->has_balance && relay->balance_epoch == graph->epoch;
    bool begins = relay->wants_census && !relay->unanswered && relay->idle_epoch != graph->epoch + 1 &&
                  (is_second || graph->is_stopping || now - last_event > CALM_BEFORE_CENSUS) && is_idle(graph) &&
                  !has_deliveries_due(graph);
    if (begins) {
        if (relay->census.exiting_unit >= 0)
            exit_cancel(&relay->census.exit);
        relay->census = (struct census){.are_finished = true, .exiting_unit = -1};
        relay->unanswered = (unsigned)relay->ranks - 1;
    }
    lock_release(&graph->lock);
    if (begins)
        announce(GRAPH_POLL);
    return begins;
}

static void end_census(struct spar_graph *graph) {
    struct relay *relay = graph->relay;
    uint64_t sent = relay->census.sent + relay->sent, received = relay->census.received + relay->received;
    bool is_balanced = sent == received && is_idle(graph) && !has_deliveries_due(graph);
    if (is_balanced && relay->has_balance && relay->balance == sent && relay->balance_epoch == graph->epoch) {
        relay->idle_epoch = graph->epoch + 1;
        wake_hosts(graph);
    }
    relay->has_balance = is_balanced, relay->balance = sent, relay->balance_epoch = graph->epoch;
}

static void count_answer(struct spar_graph *graph, struct letter *letter) {
    struct census *census = census_of(graph);
    const struct graph_answer *answer = LETTER_TAKE(letter, struct graph_answer, 1);
    char *stall = letter_take_text(letter);
    struct exit_call call = {answer->function, answer->status, answer->error_number, answer->line, NULL, NULL};
    call.file = letter_take_text(letter), call.message = letter_take_text(letter);
    if (!stall || !graph->relay->unanswered)
        letter_is_damaged(letter);
    census->sent += answer->sent, census->received += answer->received;
    census->are_finished &= answer->is_finished != 0, census->may_grow |= answer->may_grow != 0;
    size_t length = strlen(census->stall);
    snprintf(census->stall + length, sizeof census->stall - length, "%s%s", length && *stall ? "; " : "", stall);
    free(stall);
    if (answer->exiting_unit > census->exiting_unit) {
        struct exit_call later = census->exit;
        census->exit = call, census->exiting_unit = (int)answer->exiting_unit;
        call = later;
    }
    exit_cancel(&call);
    if (--graph->relay->unanswered == 0)
        end_census(graph);
}

void grow_on_ranks(struct spar_graph *graph) {
    lock_release(&graph->lock);
    lock_courier();
    announce(GRAPH_GROW);
    lock_acquire(&graph->lock);
    graph->epoch++;
    graph->relay->has_balance = false;
    unlock_courier();
}

/* Rounds */

static void take_failure(struct spar_graph *graph, struct letter *letter) {
    char *cause = letter_take_text(letter);
    if (!graph->has_failed)
        snprintf(graph->message, sizeof graph->message, "%s", cause ? cause : "");
    graph->has_failed = true;
    wake_hosts(graph);
    free(cause);
}

static void open_letter(struct mail *mail) {
    uint64_t subject = header_of(mail)->subject;
    if (subject == GRAPH_ITEMS || subject == GRAPH_CREDIT)
        open_delivery(current, mail);
    else
        letter_take(&mail->letter, 1, mail->letter.size);
}

static void settle_letter(struct mail *mail) {
    uint64_t subject = header_of(mail)->subject;
    if (subject == GRAPH_ITEMS || subject == GRAPH_CREDIT) {
        settle_delivery(current, mail);
        return;
    }
    mail->letter.position = sizeof(struct graph_letter);
    lock_acquire(&current->lock);
    switch (subject) {
    case GRAPH_OPENED:
        current->relay->unopened--;
        break;
    case GRAPH_ANSWER:
        count_answer(current, &mail->letter);
        break;
    case GRAPH_FAILURE:
        take_failure(current, &mail->letter);
        break;
    default:
        letter_is_damaged(&mail->letter);
    }
    lock_release(&current->lock);
    recycle_mail(mail);
}

static int64_t choose_nap(bool is_caller, int64_t now) {
    lock_acquire(&current->lock);
    bool may_spin = is_caller && current->running < cpu_count();
    lock_release(&current->lock);
    if (may_spin && keep_spinning(last_event, LONG_SPIN_NANOSECONDS))
        return 0;
    bool is_moving = is_mail_arriving() || is_mail_leaving() || current->relay->leaving.count;
    return is_moving ? TRANSFER_NAP_NANOSECONDS : nap_after(now - last_event, LONGEST_NAP);
}

static int64_t make_graph_round(bool is_caller) {
    static const struct reader reader = {open_letter, settle_letter};
    bool has_moved = false;
    for (int i = 0; i < current->relay->ranks && collect_mail(&reader); i++)
        has_moved = true;
    has_moved |= send_deliveries(current);
    int64_t now = last_round = now_nanoseconds();
    if (!has_moved && !begin_census(current, now))
        return choose_nap(is_caller, now);
    last_event = now;
    return 0;
}

int64_t exchange_with_ranks(void) {
    return make_round();
}

void exchange_if_due(void) {
    if (now_nanoseconds() - last_round > BETWEEN_EXCHANGES)
        make_round();
}

static void exchange_until(struct spar_graph *graph, bool (*is_done)(struct spar_graph *graph)) {
    for (;;) {
        lock_acquire(&graph->lock);
        bool has_done = is_done(graph);
        lock_release(&graph->lock);
        if (has_done)
            return;
        int64_t nap = make_round();
        if (nap)
            sleep_while_equal(&(atomic_uint){0}, 0, nap);
    }
}

static bool are_all_open(struct spar_graph *graph) {
    return !graph->relay->unopened;
}

void open_ranks(struct spar_graph *graph) {
    lock_courier();
    current = graph;
    last_event = now_nanoseconds();
    graph->relay->unopened = (unsigned)graph->relay->ranks - 1;
    announce(GRAPH_OPEN);
    unlock_courier();
    set_rounds(make_graph_round);
    exchange_until(graph, are_all_open);
    lock_and_announce(GRAPH_GO);
}

void close_ranks(struct spar_graph *graph) {
    lock_courier();
    announce(GRAPH_STOP);
    lock_acquire(&graph->lock);
    graph->is_stopping = true;
    graph->epoch++;
    lock_release(&graph->lock);
    unlock_courier();
    exchange_until(graph, has_census);
    set_rounds(NULL);
    lock_courier();
    announce(GRAPH_CLOSE);
    end_work(graph);
    free_relay(graph->relay);
    current = NULL;
    unlock_courier();
    borrow_idle_cpus(true);
    release_ranks();
}
