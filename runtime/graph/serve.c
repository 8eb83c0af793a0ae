#include "graph/serve.h"

#include <stdio.h>

#include "graph/letters.h"
#include "graph/schedule.h"
#include "graph/stalls.h"
#include "ranks/cluster.h"

static struct spar_graph *graph;

static bool is_delivery(const struct mail *mail) {
    return header_of(mail)->subject == GRAPH_ITEMS || header_of(mail)->subject == GRAPH_CREDIT;
}

void open_for_graph(struct mail *mail) {
    if (is_delivery(mail))
        open_delivery(graph, mail);
    else
        letter_take(&mail->letter, 1, mail->letter.size);
}

static void open_graph(struct letter *letter, bell *wake) {
    letter->position = sizeof(struct graph_letter);
    graph = read_blueprint(letter);
    graph->rank = cluster.self.rank, graph->relay_bell = wake;
    graph->relay = allocate_zeroed(sizeof *graph->relay);
    graph->relay->census.exiting_unit = -1;
    struct float_environment homes = graph->job.environment;
    prepare_schedule(graph);
    graph->job.environment = homes;
    post_and_forget(new_graph_mail((struct graph_letter){.subject = GRAPH_OPENED}), 0);
    flush_post();
}

static void close_graph(void) {
    end_work(graph);
    free_relay(graph->relay);
    free_graph(graph);
    graph = NULL;
    fflush(stdout);
}

static void obey(struct mail *mail) {
    lock_acquire(&graph->lock);
    switch (header_of(mail)->subject) {
    case GRAPH_GROW:
        find_more_room(graph, true), recruit(graph);
        break;
    case GRAPH_POLL:
        graph->relay->is_polled = true;
        break;
    case GRAPH_STOP:
        graph->is_stopping = true;
        break;
    default:
        letter_is_damaged(&mail->letter);
    }
    lock_release(&graph->lock);
}

void settle_for_graph(struct mail *mail, bell *wake) {
    uint64_t subject = header_of(mail)->subject;
    if (!graph != (subject == GRAPH_OPEN))
        letter_is_damaged(&mail->letter);
    switch (subject) {
    case GRAPH_ITEMS:
    case GRAPH_CREDIT:
        settle_delivery(graph, mail);
        return;
    case GRAPH_OPEN:
        open_graph(&mail->letter, wake);
        break;
    case GRAPH_GO:
        begin_work(graph);
        break;
    case GRAPH_CLOSE:
        close_graph();
        break;
    default:
        obey(mail);
    }
    recycle_mail(mail);
}

static struct mail *write_answer(void) {
    struct mail *mail = new_graph_mail((struct graph_letter){.subject = GRAPH_ANSWER});
    int unit = last_exiting_unit(graph);
    struct exit_call call = unit >= 0 ? graph->units.items[unit]->first->exit : (struct exit_call){0};
    LETTER_PUT(&mail->letter, struct graph_answer, graph->relay->sent, graph->relay->received, are_all_finished(graph),
               find_more_room(graph, false), unit, (int32_t)call.function, call.status, call.error_number, call.line);
    char stall[MESSAGE_BYTES] = "";
    describe_stall(graph, stall);
    letter_add_text(&mail->letter, stall);
    letter_add_text(&mail->letter, call.file);
    letter_add_text(&mail->letter, call.message);
    return mail;
}

bool serve_graph(void) {
    if (!graph)
        return false;
    bool has_moved = send_deliveries(graph);
    struct relay *relay = graph->relay;
    struct mail *report = NULL;
    lock_acquire(&graph->lock);
    if (!graph->helpers)
        has_moved |= work_once(graph);
    if (graph->has_failed && !relay->has_reported_failure) {
        letter_add_text(&(report = new_graph_mail((struct graph_letter){.subject = GRAPH_FAILURE}))->letter,
                        graph->message);
        relay->has_reported_failure = true;
    } else if (relay->is_polled && is_idle(graph) && !has_deliveries_due(graph)) {
        report = write_answer();
        relay->is_polled = false;
    }
    lock_release(&graph->lock);
    if (report)
        post_and_forget(report, 0), flush_post();
    return has_moved || report;
}

bool serves_graph(void) {
    return graph;
}

bool is_graph_sending(void) {
    return graph && graph->relay->leaving.count;
}

bool is_graph_working(void) {
    if (!graph)
        return false;
    lock_acquire(&graph->lock);
    bool is_working = graph->running >= graph->threads;
    lock_release(&graph->lock);
    return is_working;
}
