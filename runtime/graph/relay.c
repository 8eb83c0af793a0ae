/* Items go straight from the rank of their producer to that of their consumer, which answers with credit as it takes
   them.  Their memory moves with them, unless an init-once port is to keep it. */
#include <math.h>
#include <stdlib.h>

#include "core/trace.h"
#include "graph/edges.h"
#include "graph/letters.h"
#include "graph/schedule.h"
#include "ranks/cluster.h"
#include "ranks/protocol.h"

/* Of what another rank has said of its pace, with each letter. */
#define FADE 0.99f

struct parcel_of_items {
    struct mail *mail;
    char *items;
    block_list given;
};

struct arrival {
    struct item_queue items;
    struct ledger ledger;
};

struct mail *new_graph_mail(struct graph_letter header) {
    struct mail *mail = new_mail();
    header.kind = ABOUT_GRAPH;
    *(struct graph_letter *)letter_add(&mail->letter, sizeof header) = header;
    return mail;
}

const struct graph_letter *header_of(const struct mail *mail) {
    const struct graph_letter *header = (const struct graph_letter *)mail->letter.bytes;
    if (mail->letter.size < sizeof *header || header->kind != ABOUT_GRAPH)
        letter_is_damaged(&mail->letter);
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
static bool pack_item(struct lender *lender, const struct edge *edge, char *item, struct parcel_of_items *parcel) {
    const struct spar_type *layout = edge->from ? edge->from->described->type->layout : NULL;
    if (!layout)
        layout = edge->to->described->type->layout;
    lend_begin(lender, false, item, layout->size, NULL);
    lend_root(lender, &(struct spar_root){SPAR_ROOT_WRITTEN, &(struct spar_term){0}, NULL, layout, 0});
    return lend_end(lender, &parcel->mail->letter) && (is_constant(edge) || lend_for_good(lender, &parcel->given));
}

static void refuse_item(struct spar_graph *graph, const struct edge *edge) {
    lock_acquire(&graph->lock);
    set_error(graph,
              "an item for '%s' cannot go to another rank, since it does not own what '%s' points to, or that is an "
              "array of no known length; point to a block of its own from malloc, use const or spar_len, or make the "
              "stages local",
              typed_end(edge)->name, graph->relay->lender.obstacle);
    graph->has_failed = graph->is_stopping = true;
    wake_hosts(graph);
    lock_release(&graph->lock);
}

static void send_items(struct spar_graph *graph, const struct edge *edge, struct graph_letter header,
                       struct item_queue items) {
    struct relay *relay = graph->relay;
    int64_t start = keeps_trace ? now_nanoseconds() : 0;
    struct parcel_of_items parcel = {new_graph_mail(header), .items = items.bytes};
    bool is_packed = true;
    if (!items.type->has_pointers && header.count)
        letter_add_buffer(&parcel.mail->letter, item_at(&items, 0), header.count * items.type->size);
    for (size_t i = 0; items.type->has_pointers && i < header.count && is_packed; i++)
        is_packed = pack_item(&relay->lender, edge, item_at(&items, i), &parcel);
    if (is_packed)
        post_mail(parcel.mail, rank_of(edge->to)), relay->sent++;
    else
        refuse_item(graph, edge);
    LIST_APPEND(&relay->leaving, parcel);
    if (keeps_trace)
        trace_add((struct trace_event){"transfer", typed_end(edge)->name, start, now_nanoseconds(), "items",
                                       header.count, false});
}

static void retire_parcels(struct relay *relay) {
    size_t kept = 0;
    LIST_EACH (parcel, &relay->leaving) {
        if (!is_delivered(parcel->mail)) {
            relay->leaving.items[kept++] = *parcel;
            continue;
        }
        LIST_EACH (block, &parcel->given)
            heap_let_go(*block, true);
        free(parcel->given.items), free(parcel->items);
        recycle_mail(parcel->mail);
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
        struct graph_letter header = {.subject = edge->credit ? GRAPH_CREDIT : GRAPH_ITEMS,
                                      .edge = i,
                                      .count = edge->credit ? edge->credit : items_in(&items),
                                      .has_ended = edge->has_ended,
                                      .dearest = MAX(graph->dearest, graph->rank ? 0 : graph->dearest_elsewhere)};
        if (edge->is_outgoing)
            edge->items = (struct item_queue){.type = items.type}, edge->has_sent_end = edge->has_ended;
        edge->credit = 0;
        lock_release(&graph->lock);
        if (edge->is_outgoing)
            send_items(graph, edge, header, items);
        else
            post_and_forget(new_graph_mail(header), rank_of(edge->from)), graph->relay->sent++;
        lock_acquire(&graph->lock);
        has_sent = true;
    }
    lock_release(&graph->lock);
    if (has_sent || is_mail_leaving())
        flush_post();
    retire_parcels(graph->relay);
    return has_sent;
}

/* Receiving */

void open_delivery(struct spar_graph *graph, struct mail *mail) {
    struct letter *letter = &mail->letter;
    const struct graph_letter *header = LETTER_TAKE(letter, struct graph_letter, 1);
    const struct edge *edge = graph && header->edge < graph->edges.count ? graph->edges.items[header->edge] : NULL;
    if (!edge || !(header->subject == GRAPH_ITEMS ? edge->is_incoming : edge->is_outgoing))
        letter_is_damaged(letter);
    if (header->subject != GRAPH_ITEMS)
        return;
    const struct spar_item_type *type = typed_end(edge)->described->type;
    if (header->count > MOST_BYTES / type->size)
        letter_is_damaged(letter);
    struct arrival *arrival = mail->owner = allocate_zeroed(sizeof *arrival);
    arrival->items.type = type, arrival->ledger.letter = letter;
    if (!header->count)
        return;
    char *items = add_items(&arrival->items, header->count);
    if (!type->has_pointers)
        letter_take_buffer(letter, items, header->count * type->size);
    for (size_t i = 0; type->has_pointers && i < header->count; i++)
        borrow(&arrival->ledger, (struct landing){items + i * type->size, NULL, type->size, 0});
}

static void free_arrival(struct arrival *arrival) {
    ledger_clear(&arrival->ledger);
    ledger_release(&arrival->ledger);
    free(arrival->items.bytes), free(arrival);
}

void settle_delivery(struct spar_graph *graph, struct mail *mail) {
    const struct graph_letter *header = header_of(mail);
    struct edge *edge = graph->edges.items[header->edge];
    struct arrival *arrival = mail->owner;
    if (arrival) {
        LIST_EACH (loan, &arrival->ledger.loans)
            open_loan(&arrival->ledger, loan, NULL);
        if (!is_constant(edge))
            ledger_adopt(&arrival->ledger);
    }
    lock_acquire(&graph->lock);
    if (arrival) {
        edge_add(graph, edge, arrival->items.bytes, header->count);
        if (header->has_ended)
            end_edge(graph, edge);
    } else {
        if (header->count > edge->fill)
            letter_is_damaged(&mail->letter);
        edge->fill -= header->count;
        note_change(graph, edge);
    }
    if (header->dearest < INFINITY)
        graph->dearest_elsewhere = MAX((float)header->dearest, graph->dearest_elsewhere * FADE);
    graph->relay->received++, graph->epoch++;
    recruit(graph);
    lock_release(&graph->lock);
    if (arrival && is_constant(edge))
        LIST_APPEND(&graph->relay->constants, arrival);
    else if (arrival)
        free_arrival(arrival);
    recycle_mail(mail);
}

void free_relay(struct relay *relay) {
    for (int64_t start = now_nanoseconds(); retire_parcels(relay), relay->leaving.count;)
        wait_for_mail(start);
    LIST_EACH (arrival, &relay->constants)
        free_arrival(*arrival);
    if (relay->census.exiting_unit >= 0)
        exit_cancel(&relay->census.exit);
    lender_release(&relay->lender);
    free(relay->constants.items), free(relay->leaving.items), free(relay);
}
