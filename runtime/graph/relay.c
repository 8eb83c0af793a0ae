/* Items go straight from the rank of their producer to that of their consumer, which answers with credit as it takes
   them.  Their memory moves with them, unless an init-once port is to keep it. */
#include <math.h>
#include <stdlib.h>

#include "core/trace.h"
#include "graph/edges.h"
#include "graph/messages.h"
#include "graph/schedule.h"
#include "ranks/cluster.h"
#include "ranks/files.h"
#include "ranks/protocol.h"

/* Of what another rank has said of its pace, with each message. */
#define FADE 0.99f

struct outgoing_items {
    struct request *request;
    char *items;
    block_list given;
};

struct arrival {
    struct item_queue items;
    struct write_back_log log;
};

struct relay *new_relay(bool takes_objects) {
    struct relay *relay = allocate_zeroed(sizeof *relay);
    relay->wave.exiting_unit = -1;
    relay->takes_objects = takes_objects;
    relay->serializer.objects.find_static = find_global_at;
    return relay;
}

struct request *new_graph_request(struct graph_message header) {
    struct request *request = new_request();
    header.kind = ABOUT_GRAPH;
    *(struct graph_message *)message_add(&request->message, sizeof header) = header;
    return request;
}

const struct graph_message *header_of(const struct request *request) {
    const struct graph_message *header = (const struct graph_message *)request->message.bytes;
    if (request->message.size < sizeof *header || header->kind != ABOUT_GRAPH)
        message_is_damaged(&request->message);
    return header;
}

static int rank_of(const struct port *port) {
    return port ? port->node->unit->rank : 0;
}

static bool is_constant(const struct edge *edge) {
    return edge->to && edge->to->is_once;
}

/* Sending */

static bool has_items_due(const struct edge *edge) {
    return edge->is_outgoing && (items_in(&edge->items) || edge->has_ended != edge->has_sent_end);
}

bool has_deliveries_due(const struct spar_graph *graph) {
    LIST_EACH (edge, &graph->edges)
        if (!graph->is_stopping && (has_items_due(*edge) || (*edge)->credit))
            return true;
    return false;
}

/* The sender's own type says what an item owns; but the host has none, nor has a file that was not built for mpi. */
static bool pack_item(struct serializer *serializer, const struct edge *edge, char *item,
                      struct outgoing_items *outgoing) {
    const struct spar_type *layout = edge->from ? edge->from->described->type->layout : NULL;
    if (!layout)
        layout = edge->to->described->type->layout;
    serialize_begin(serializer, false, item, layout->size, NULL);
    serialize_variable(serializer, &(struct spar_live_variable){.flags = SPAR_LIVE_WRITTEN, .type = layout});
    return serialize_end(serializer, &outgoing->request->message) &&
           (is_constant(edge) || transfer_ownership(serializer, &outgoing->given));
}

static void refuse_item(struct spar_graph *graph, const struct edge *edge) {
    lock_acquire(&graph->lock);
    set_error(graph,
              "an item for '%s' cannot go to another rank, since it does not own what '%s' points to, or that is an "
              "array of no known length; point to a block of its own from malloc, use const or spar_len, or make the "
              "stages local",
              typed_end(edge)->name, graph->relay->serializer.obstacle);
    graph->has_failed = graph->is_stopping = true;
    wake_hosts(graph);
    lock_release(&graph->lock);
}

static void send_items(struct spar_graph *graph, const struct edge *edge, struct graph_message header,
                       struct item_queue items) {
    struct relay *relay = graph->relay;
    int64_t start = keeps_trace ? now_nanoseconds() : 0;
    struct outgoing_items outgoing = {.request = new_graph_request(header), .items = items.bytes};
    bool is_packed = true;
    relay->serializer.takes_objects = relay->takes_objects && is_constant(edge);
    if (!items.type->has_pointers && header.count)
        message_add_buffer(&outgoing.request->message, item_at(&items, 0), header.count * items.type->size);
    for (size_t i = 0; items.type->has_pointers && i < header.count && is_packed; i++)
        is_packed = pack_item(&relay->serializer, edge, item_at(&items, i), &outgoing);
    if (is_packed) {
        send_request(outgoing.request, rank_of(edge->to));
        relay->sent++;
    } else
        refuse_item(graph, edge);
    LIST_APPEND(&relay->leaving, outgoing);
    if (keeps_trace)
        trace_add((struct trace_event){.category = "transfer",
                                       .name = typed_end(edge)->name,
                                       .start = start,
                                       .end = now_nanoseconds(),
                                       .unit = "items",
                                       .amount = header.count,
                                       .is_on_device = false});
}

static void retire_sent_items(struct relay *relay) {
    size_t kept = 0;
    LIST_EACH (outgoing, &relay->leaving) {
        if (!is_complete(outgoing->request)) {
            relay->leaving.items[kept++] = *outgoing;
            continue;
        }
        LIST_EACH (block, &outgoing->given)
            heap_release_hold(*block, true);
        free(outgoing->given.items);
        free(outgoing->items);
        recycle_request(outgoing->request);
    }
    relay->leaving.count = kept;
}

bool send_deliveries(struct spar_graph *graph) {
    bool has_sent = false;
    lock_acquire(&graph->lock);
    for (size_t i = 0; i < graph->edges.count && graph->is_started && !graph->is_stopping; i++) {
        struct edge *edge = graph->edges.items[i];
        if (!edge->credit && !has_items_due(edge))
            continue;
        struct item_queue items = edge->items;
        struct graph_message header = {.subject = edge->credit ? GRAPH_CREDIT : GRAPH_ITEMS,
                                       .edge = i,
                                       .count = edge->credit ? edge->credit : items_in(&items),
                                       .has_ended = edge->has_ended,
                                       .highest_cost =
                                           MAX(graph->highest_cost, graph->rank ? 0 : graph->highest_remote_cost)};
        if (edge->is_outgoing) {
            edge->items = (struct item_queue){.type = items.type};
            edge->has_sent_end = edge->has_ended;
        }
        edge->credit = 0;
        lock_release(&graph->lock);
        if (edge->is_outgoing)
            send_items(graph, edge, header, items);
        else {
            send_and_free(new_graph_request(header), rank_of(edge->from));
            graph->relay->sent++;
        }
        lock_acquire(&graph->lock);
        has_sent = true;
    }
    lock_release(&graph->lock);
    if (has_sent || has_pending_sends())
        flush_requests();
    retire_sent_items(graph->relay);
    return has_sent;
}

/* Receiving */

void parse_delivery(struct spar_graph *graph, struct request *request) {
    struct message *message = &request->message;
    const struct graph_message *header = MESSAGE_TAKE(message, struct graph_message, 1);
    const struct edge *edge = graph && header->edge < graph->edges.count ? graph->edges.items[header->edge] : NULL;
    if (!edge || !(header->subject == GRAPH_ITEMS ? edge->is_incoming : edge->is_outgoing))
        message_is_damaged(message);
    if (header->subject != GRAPH_ITEMS)
        return;
    const struct spar_item_type *type = typed_end(edge)->described->type;
    if (header->count > MOST_BYTES / type->size)
        message_is_damaged(message);
    struct arrival *arrival = request->owner = allocate_zeroed(sizeof *arrival);
    arrival->items.type = type;
    arrival->log.message = message;
    if (!header->count)
        return;
    char *items = add_items(&arrival->items, header->count);
    if (!type->has_pointers)
        message_take_buffer(message, items, header->count * type->size);
    for (size_t i = 0; type->has_pointers && i < header->count; i++)
        deserialize(&arrival->log, (struct destination){.frame = items + i * type->size,
                                                        .context = NULL,
                                                        .frame_bytes = type->size,
                                                        .context_bytes = 0});
}

static void free_arrival(struct arrival *arrival) {
    write_back_log_clear(&arrival->log);
    write_back_log_release(&arrival->log);
    free(arrival->items.bytes);
    free(arrival);
}

void complete_delivery(struct spar_graph *graph, struct request *request) {
    const struct graph_message *header = header_of(request);
    struct edge *edge = graph->edges.items[header->edge];
    struct arrival *arrival = request->owner;
    if (arrival) {
        LIST_EACH (archive, &arrival->log.archives)
            open_archive(&arrival->log, archive, NULL);
        if (!is_constant(edge))
            write_back_log_adopt(&arrival->log);
    }
    lock_acquire(&graph->lock);
    if (arrival) {
        edge_add(graph, edge, arrival->items.bytes, header->count);
        if (header->has_ended)
            end_edge(graph, edge);
    } else {
        if (header->count > edge->fill)
            message_is_damaged(&request->message);
        edge->fill -= header->count;
        note_change(graph, edge);
    }
    if (header->highest_cost < INFINITY)
        graph->highest_remote_cost = MAX((float)header->highest_cost, graph->highest_remote_cost * FADE);
    graph->relay->received++;
    graph->epoch++;
    recruit(graph);
    lock_release(&graph->lock);
    if (arrival && is_constant(edge))
        LIST_APPEND(&graph->relay->constants, arrival);
    else if (arrival)
        free_arrival(arrival);
    recycle_request(request);
}

void free_relay(struct relay *relay) {
    int64_t start = now_nanoseconds();
    retire_sent_items(relay);
    while (relay->leaving.count) {
        wait_for_peer(start);
        retire_sent_items(relay);
    }
    LIST_EACH (arrival, &relay->constants)
        free_arrival(*arrival);
    if (relay->wave.exiting_unit >= 0)
        exit_cancel(&relay->wave.exit);
    serializer_release(&relay->serializer);
    free(relay->constants.items);
    free(relay->leaving.items);
    free(relay);
}
