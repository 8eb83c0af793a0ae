#include "distribute/orders.h"

#include <stdlib.h>

#include "core/fatal.h"
#include "core/trace.h"
#include "core/wait.h"
#include "loop/copies.h"
#include "memory/remote.h"
#include "ranks/cluster.h"
#include "ranks/requests.h"

static size_t bytes_apart(const struct spar_copy *copy, const void *context) {
    return copy->merge && !copy->size ? copy_size(copy, context) : 0;
}

void add_context(struct message *message, const struct spar_loop *loop, void *context) {
    memcpy(message_add(message, loop->context_size), context, loop->context_size);
    for (const struct spar_copy *copy = loop->copies; copy < loop->copies + loop->copy_count; copy++) {
        size_t bytes = bytes_apart(copy, context);
        if (bytes)
            memcpy(message_add(message, bytes), copy_address(copy, context), bytes);
    }
}

void *take_context(struct message *message, const struct spar_loop *loop) {
    const void *sent = message_take(message, 1, loop->context_size);
    check_copy_sizes(loop, sent);
    void *context = branch_context(loop, sent, allocate_contexts(loop, sent, 1), 0);
    for (const struct spar_copy *copy = loop->copies; copy < loop->copies + loop->copy_count; copy++) {
        size_t bytes = bytes_apart(copy, context);
        if (bytes)
            memcpy(copy_address(copy, context), message_take(message, 1, bytes), bytes);
    }
    return context;
}

void add_outcome(struct message *message, const struct spar_loop *loop, const struct share_outcome *outcome) {
    const int64_t header[] = {outcome->error, (int64_t)outcome->block_count};
    memcpy(message_add(message, sizeof header), header, sizeof header);
    for (size_t block = 0; block < outcome->block_count; block++) {
        void *context = outcome->blocks.memory + block * outcome->blocks.stride;
        for (const struct spar_copy *copy = loop->copies; copy < loop->copies + loop->copy_count; copy++) {
            size_t bytes = copy->merge ? copy_size(copy, context) : 0;
            if (bytes)
                memcpy(message_add(message, bytes), copy_address(copy, context), bytes);
        }
    }
}

struct share_outcome take_outcome(struct message *message, const struct spar_loop *loop, const void *context) {
    const int64_t *header = MESSAGE_TAKE(message, int64_t, 2);
    struct share_outcome outcome = {.error = (int)header[0], .block_count = (size_t)header[1]};
    if (outcome.block_count)
        outcome.blocks = allocate_contexts(loop, context, outcome.block_count);
    for (size_t block = 0; block < outcome.block_count; block++) {
        void *own = branch_context(loop, context, outcome.blocks, block);
        for (const struct spar_copy *copy = loop->copies; copy < loop->copies + loop->copy_count; copy++) {
            size_t bytes = copy->merge ? copy_size(copy, own) : 0;
            if (bytes)
                memcpy(copy_address(copy, own), message_take(message, 1, bytes), bytes);
        }
    }
    return outcome;
}

static void list_move(struct message *message, struct byte_range place, bool is_sent) {
    take_from_device(place, is_sent ? SPAR_HOST_READS : SPAR_HOST_DISCARDS);
    if (is_sent || is_zero_copy(bytes_in(place)))
        message_add_buffer(message, (void *)place.begin, bytes_in(place));
    else
        message_add(message, bytes_in(place));
}

void make_moves(const struct move *moves, size_t count, struct byte_range (*local)(struct byte_range range)) {
    if (!count)
        return;
    int64_t start = now_nanoseconds();
    int ranks = cluster.self.size;
    size_t bytes = 0;
    struct request *(*requests)[2] = calloc((size_t)ranks, sizeof *requests); /* by peer, and whether it is sent */
    if (!requests)
        fatal("out of memory");
    for (const struct move *move = moves; move < moves + count; move++) {
        struct request **request = &requests[move->peer][move->is_sent != 0];
        if (!*request)
            *request = new_request();
        list_move(&(*request)->message, local(move->range), move->is_sent);
        bytes += bytes_in(move->range);
    }
    for (int sends = 0; sends < 2; sends++)
        for (int peer = 0; peer < ranks; peer++)
            if (requests[peer][sends])
                transfer_unannounced(requests[peer][sends], peer, sends);
    for (int peer = 0; peer < ranks; peer++)
        for (int sends = 0; sends < 2; sends++)
            while (requests[peer][sends] && !is_complete(requests[peer][sends]))
                wait_for_peer(start);
    for (const struct move *move = moves; move < moves + count; move++)
        if (!move->is_sent && !is_zero_copy(bytes_in(move->range)))
            message_take_buffer(&requests[move->peer][false]->message, (void *)local(move->range).begin,
                                bytes_in(move->range));
    for (int peer = 0; peer < ranks; peer++)
        for (int sends = 0; sends < 2; sends++)
            if (requests[peer][sends])
                recycle_request(requests[peer][sends]);
    free(requests);
    if (keeps_trace)
        trace_add((struct trace_event){.category = "transfer",
                                       .name = "blocks",
                                       .start = start,
                                       .end = now_nanoseconds(),
                                       .unit = "bytes",
                                       .amount = bytes,
                                       .is_on_device = false});
}
