/* A serving rank's side of distributed loops. */
#include <stdlib.h>

#include "core/wait.h"
#include "distribute/mirrors.h"
#include "loop/loop.h"
#include "marshal/patches.h"
#include "marshal/traversal.h"
#include "memory/remote.h"
#include "ranks/cluster.h"
#include "ranks/services.h"

struct saved_bytes {
    struct byte_range place;
    char *bytes;
};

/* What the rank's own static data was. */
static state_map replaced;
static LIST_OF(struct saved_bytes) saved;

static void save_static_data(struct byte_range root_address) {
    struct byte_range place = mirror_of(root_address);
    struct static_place found;
    if (!is_static_data(root_address) || !image_find((void *)place.begin, &found) || !found.is_writable)
        return;
    EACH_STRETCH (unsaved, &replaced, place, ON_HOST) {
        size_t bytes = bytes_in(unsaved.range);
        LIST_APPEND(&saved,
                    (struct saved_bytes){.place = unsaved.range,
                                         .bytes = memcpy(heap_allocate(bytes, 1), (void *)unsaved.range.begin, bytes)});
    }
    states_change(&replaced, place, ON_HOST, CHANGED);
}

static char *up_to_date(struct byte_range root_address) {
    struct byte_range place = mirror_of(root_address);
    take_from_device(place, SPAR_HOST_READS);
    return (char *)place.begin;
}

static uint64_t add_write_back(struct message *reply, struct stretch stretch) {
    struct byte_range root_address = stretch.range;
    if (stretch.state == CHANGED_IN_PART)
        return add_patches(reply, root_address.begin, snapshot_of(root_address), up_to_date(root_address),
                           bytes_in(root_address), true);
    add_whole_patch(reply, root_address.begin, up_to_date(root_address), bytes_in(root_address));
    return 1;
}

static void set_in_memory(const struct followed_pointer *pointer, uintptr_t value) {
    struct byte_range place = mirror_of((struct byte_range){pointer->place, pointer->place + sizeof value});
    take_from_device(place, SPAR_HOST_WRITES);
    write_pointer((void *)place.begin, value);
}

/* The pointers that the loop follows lead into the mirrors only while it runs. */
static struct share_outcome run_share(const struct spar_loop *loop, char *context, const struct block_order *order,
                                      const struct followed_pointer *pointers, const struct message *message) {
    const struct followed_pointer *end = pointers + order->pointers;
    for (const struct followed_pointer *pointer = pointers; pointer < end; pointer++) {
        uintptr_t value = pointer->value + (mirror_of(pointer->reach).begin - pointer->reach.begin);
        if (pointer->holder == POINTER_IN_MEMORY)
            set_in_memory(pointer, value);
        if (pointer->holder != POINTER_IN_CONTEXT)
            continue;
        if (pointer->place > loop->context_size - sizeof value)
            message_is_damaged(message);
        write_pointer(context + pointer->place, value);
    }
    struct float_environment own;
    save_float_environment(&own);
    load_float_environment(&order->environment);
    struct share_outcome outcome = run_share_here(loop, context, &order->blocks);
    load_float_environment(&own);
    for (const struct followed_pointer *pointer = pointers; pointer < end; pointer++)
        if (pointer->holder == POINTER_IN_MEMORY)
            set_in_memory(pointer, pointer->value);
    return outcome;
}

static void send_reply(struct request *reply) {
    send_request(reply, 0);
    flush_requests();
    for (int64_t start = now_nanoseconds(); !is_complete(reply);)
        wait_for_peer(start);
}

static void execute_order(struct message *message, bool restores_statics) {
    message->position = 0;
    const struct block_order *order = MESSAGE_TAKE(message, struct block_order, 1);
    const struct mirrored *mirrors = MESSAGE_TAKE(message, struct mirrored, order->mirrors);
    const struct stretch *write_backs = MESSAGE_TAKE(message, struct stretch, order->write_backs);
    const struct followed_pointer *pointers = MESSAGE_TAKE(message, struct followed_pointer, order->pointers);
    const struct move *moves = MESSAGE_TAKE(message, struct move, order->moves);
    const struct byte_range *snapshots = MESSAGE_TAKE(message, struct byte_range, order->snapshots);
    const struct spar_loop *loop =
        order->loop ? image_address(order->loop, sizeof(struct spar_distributed_loop)) : NULL;
    if (order->loop && (!loop || !loop->is_distributed))
        message_is_damaged(message);
    for (size_t i = 0; i < order->moves; i++)
        if (moves[i].peer < 0 || moves[i].peer >= cluster.self.size)
            message_is_damaged(message);

    if (order->has_mirrors)
        set_mirrors(mirrors, order->mirrors);
    for (size_t i = 0; restores_statics && i < order->pointers; i++)
        save_static_data(pointers[i].reach);
    make_moves(moves, order->moves, mirror_of);
    for (size_t i = 0; i < order->snapshots; i++)
        copy_differing(snapshot_of(snapshots[i]), up_to_date(snapshots[i]), bytes_in(snapshots[i]));
    struct request *reply = new_request();
    struct block_reply header = {.kind = ABOUT_BLOCKS, .patches = 0};
    message_add(&reply->message, sizeof header);
    for (size_t i = 0; i < order->write_backs; i++)
        header.patches += add_write_back(&reply->message, write_backs[i]);
    memcpy(reply->message.bytes, &header, sizeof header);
    if (loop) {
        char *context = take_context(message, loop);
        struct share_outcome outcome = run_share(loop, context, order, pointers, message);
        if (order->wants_reply) {
            add_context(&reply->message, loop, context);
            add_outcome(&reply->message, loop, &outcome);
        }
        free(outcome.blocks.memory);
        free(context);
    } else if (order->wants_reply) {
        spar_host_waits();
    }
    if (order->wants_reply)
        send_reply(reply);
    recycle_request(reply);
}

/* An order has no zero-copy payloads, so all of it is read in the second step. */
static void skip_order(struct request *request) {
    message_take(&request->message, 1, request->message.size);
}

static void complete_order(struct request *request, const struct service_host *host) {
    execute_order(&request->message, host->restores_statics);
    recycle_request(request);
}

static void add_activity(struct service_activity *activity) {
    activity->is_in_lockstep |= has_mirrors();
}

static void stop_holding_blocks(void) {
    set_mirrors(NULL, 0);
    spar_host_access_all(SPAR_HOST_WRITES);
    LIST_EACH (each, &saved) {
        memcpy((void *)each->place.begin, each->bytes, bytes_in(each->place));
        free(each->bytes);
    }
    saved.count = replaced.count = 0;
}

__attribute__((constructor)) static void register_loop_service(void) {
    static const struct rank_service service = {
        .parse = skip_order, .complete = complete_order, .add_activity = add_activity, .stop = stop_holding_blocks};
    register_service(ABOUT_BLOCKS, &service);
}
