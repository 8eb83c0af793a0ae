#include "distribute/command.h"

#include <stdlib.h>

#include "core/wait.h"
#include "marshal/images.h"
#include "marshal/patches.h"
#include "ranks/progress.h"
#include "ranks/protocol.h"
#include "ranks/requests.h"

static struct {
    unsigned count;
    const struct spar_loop *loop;
    void **contexts;
    struct share_outcome *outcomes;
} awaited;

static void add_list(struct message *message, const void *items, size_t bytes) {
    if (bytes)
        memcpy(message_add(message, bytes), items, bytes);
}

#define ADD_LIST(message, list, count) add_list(message, (list).items, (count) * sizeof *(list).items)

static void send_order(int rank, const struct split *split, void *context, bool wants_reply) {
    static const struct share none;
    struct holder *holder = &owners.ranks.items[rank];
    const struct share *share = context ? &split->shares.items[rank] : &none;
    struct block_order order = {.kind = ABOUT_BLOCKS,
                                .wants_reply = wants_reply || holder->write_backs.count,
                                .has_mirrors = holder->has_new_mirrors,
                                .mirrors = holder->has_new_mirrors ? holder->mirrors.count : 0,
                                .write_backs = holder->write_backs.count,
                                .pointers = share->footprint.pointers.count,
                                .moves = holder->moves.count,
                                .snapshots = holder->snapshots.count,
                                .blocks = share->blocks};
    if (!context && !order.wants_reply && !order.has_mirrors && !order.moves)
        return;
    struct static_place place;
    if (context && image_find(split->loop, &place))
        order.loop = place.reference;
    save_float_environment(&order.environment);
    LIST_EACH (each, &holder->write_backs)
        take_from_device(each->range, each->state == CHANGED ? SPAR_HOST_DISCARDS : SPAR_HOST_WRITES);
    struct request *request = new_request();
    add_list(&request->message, &order, sizeof order);
    ADD_LIST(&request->message, holder->mirrors, order.mirrors);
    ADD_LIST(&request->message, holder->write_backs, order.write_backs);
    ADD_LIST(&request->message, share->footprint.pointers, order.pointers);
    ADD_LIST(&request->message, holder->moves, order.moves);
    ADD_LIST(&request->message, holder->snapshots, order.snapshots);
    if (context)
        add_context(&request->message, split->loop, context);
    send_and_free(request, rank);
    awaited.count += order.wants_reply;
    holder->has_new_mirrors = false;
    holder->write_backs.count = holder->moves.count = holder->snapshots.count = 0;
}

static struct byte_range in_place(struct byte_range range) {
    return range;
}

/* A long order moves only while the root calls MPI, which it does not during its own share. */
void send_orders(const struct split *split, void *const *contexts, bool wants_replies) {
    struct holder *root = owners.ranks.items;
    lock_progress();
    for (int rank = 1; rank < (int)owners.ranks.count; rank++)
        send_order(rank, split, split ? contexts[rank] : NULL, wants_replies);
    flush_requests();
    make_moves(root->moves.items, root->moves.count, in_place);
    root->moves.count = 0;
    for (int64_t start = now_nanoseconds(); has_pending_sends(); flush_requests())
        wait_for_peer(start);
    unlock_progress();
}

static void parse_reply(struct request *request) {
    struct message *message = &request->message;
    const struct block_reply *reply = MESSAGE_TAKE(message, struct block_reply, 1);
    if (reply->kind != ABOUT_BLOCKS)
        message_is_damaged(message);
    for (uint64_t i = 0; i < reply->patches; i++)
        take_patch(message);
    if (!awaited.loop || !awaited.contexts[request->rank])
        return;
    free(awaited.contexts[request->rank]);
    awaited.contexts[request->rank] = take_context(message, awaited.loop);
    awaited.outcomes[request->rank] = take_outcome(message, awaited.loop, awaited.contexts[request->rank]);
}

static void complete_reply(struct request *request) {
    awaited.count--;
    recycle_request(request);
}

void take_replies(const struct spar_loop *loop, void **contexts, struct share_outcome *outcomes) {
    static const struct message_handler handler = {.parse = parse_reply, .complete = complete_reply};
    awaited.loop = loop;
    awaited.contexts = contexts;
    awaited.outcomes = outcomes;
    lock_progress();
    for (int64_t start = now_nanoseconds(); awaited.count;)
        if (!poll_requests(&handler))
            wait_for_peer(start);
    unlock_progress();
}
