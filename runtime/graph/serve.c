/* A serving rank's side of a graph. */
#include "graph/messages.h"
#include "graph/schedule.h"
#include "graph/stalls.h"
#include "ranks/cluster.h"
#include "ranks/output.h"
#include "ranks/services.h"

static struct spar_graph *graph;

static bool is_delivery(const struct request *request) {
    return header_of(request)->subject == GRAPH_ITEMS || header_of(request)->subject == GRAPH_CREDIT;
}

static void parse_message(struct request *request) {
    if (is_delivery(request))
        parse_delivery(graph, request);
    else
        message_take(&request->message, 1, request->message.size);
}

static void open_graph(struct message *message, event *wake) {
    message->position = sizeof(struct graph_message);
    graph = read_description(message);
    graph->rank = cluster.self.rank;
    graph->relay_event = wake;
    struct float_environment root_environment = graph->job.caller.environment;
    prepare_schedule(graph);
    graph->job.caller.environment = root_environment;
    send_and_free(new_graph_request((struct graph_message){.subject = GRAPH_OPENED}), 0);
    flush_requests();
}

static void close_graph(void) {
    end_work(graph);
    free_relay(graph->relay);
    free_graph(graph);
    graph = NULL;
}

static void handle_command(struct request *request) {
    lock_acquire(&graph->lock);
    switch (header_of(request)->subject) {
    case GRAPH_GROW:
        find_more_room(graph, true);
        recruit(graph);
        break;
    case GRAPH_POLL:
        graph->relay->is_polled = true;
        break;
    case GRAPH_STOP:
        graph->is_stopping = true;
        break;
    default:
        message_is_damaged(&request->message);
    }
    lock_release(&graph->lock);
}

static void complete_message(struct request *request, const struct service_host *host) {
    uint64_t subject = header_of(request)->subject;
    if (!graph != (subject == GRAPH_OPEN))
        message_is_damaged(&request->message);
    switch (subject) {
    case GRAPH_ITEMS:
    case GRAPH_CREDIT:
        complete_delivery(graph, request);
        return;
    case GRAPH_OPEN:
        open_graph(&request->message, host->wakeup);
        break;
    case GRAPH_GO:
        begin_work(graph);
        break;
    case GRAPH_CLOSE:
        close_graph();
        break;
    default:
        handle_command(request);
    }
    recycle_request(request);
}

static struct request *write_answer(void) {
    struct request *request = new_graph_request((struct graph_message){.subject = GRAPH_ANSWER});
    int unit = last_exiting_unit(graph);
    struct exit_call call = unit >= 0 ? graph->units.items[unit]->first->exit : (struct exit_call){0};
    MESSAGE_PUT(&request->message, struct graph_answer, .sent = graph->relay->sent, .received = graph->relay->received,
                .is_finished = are_all_finished(graph), .may_grow = find_more_room(graph, false), .exiting_unit = unit,
                .function = (int32_t)call.function, .status = call.status, .error_number = call.error_number,
                .line = call.line);
    char stall[MESSAGE_BYTES] = "";
    describe_stall(graph, stall);
    message_add_text(&request->message, stall);
    message_add_text(&request->message, call.file);
    message_add_text(&request->message, call.message);
    add_output(&request->message);
    return request;
}

static bool poll_graph(void) {
    if (!graph)
        return false;
    bool has_moved = send_deliveries(graph);
    struct relay *relay = graph->relay;
    struct request *report = NULL;
    lock_acquire(&graph->lock);
    if (!graph->helpers)
        has_moved |= work_once(graph);
    if (graph->has_failed && !relay->has_reported_failure) {
        message_add_text(&(report = new_graph_request((struct graph_message){.subject = GRAPH_FAILURE}))->message,
                         graph->message);
        relay->has_reported_failure = true;
    } else if (relay->is_polled && is_idle(graph) && !has_deliveries_due(graph)) {
        report = write_answer();
        relay->is_polled = false;
    }
    lock_release(&graph->lock);
    if (report) {
        send_and_free(report, 0);
        flush_requests();
    }
    return has_moved || report;
}

static void add_activity(struct service_activity *activity) {
    if (!graph)
        return;
    activity->is_open = true;
    activity->is_sending |= graph->relay->leaving.count > 0;
    lock_acquire(&graph->lock);
    activity->uses_all_workers |= graph->running >= graph->threads;
    lock_release(&graph->lock);
}

__attribute__((constructor)) static void register_graph_service(void) {
    static const struct rank_service service = {
        .parse = parse_message, .complete = complete_message, .add_activity = add_activity, .poll = poll_graph};
    register_service(ABOUT_GRAPH, &service);
}
