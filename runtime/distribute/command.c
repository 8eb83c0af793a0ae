#include "distribute/command.h"

#include <stdlib.h>

#include "core/wait.h"
#include "marshal/images.h"
#include "marshal/patches.h"
#include "ranks/courier.h"
#include "ranks/post.h"
#include "ranks/protocol.h"

static struct {
    unsigned count;
    const struct spar_loop *loop;
    void **contexts;
} awaited;

static void add_list(struct letter *letter, const void *items, size_t bytes) {
    if (bytes)
        memcpy(letter_add(letter, bytes), items, bytes);
}

#define ADD_LIST(letter, list, count) add_list(letter, (list).items, (count) * sizeof *(list).items)

static void give_order(int rank, const struct split *split, void *context, bool wants_reply) {
    static const struct share none;
    struct holder *holder = &owners.ranks.items[rank];
    const struct share *share = context ? &split->shares.items[rank] : &none;
    struct block_order order = {.kind = ABOUT_BLOCKS,
                                .wants_reply = wants_reply || holder->returns.count,
                                .has_mirrors = holder->has_new_mirrors,
                                .mirrors = holder->has_new_mirrors ? holder->mirrors.count : 0,
                                .returns = holder->returns.count,
                                .pointers = share->footprint.pointers.count,
                                .moves = holder->moves.count,
                                .snapshots = holder->snapshots.count};
    if (!context && !order.wants_reply && !order.has_mirrors && !order.moves)
        return;
    struct static_place place;
    if (context && image_find(split->loop, &place))
        order.loop = place.reference;
    save_float_environment(&order.environment);
    LIST_EACH (each, &holder->returns)
        take_from_device(each->range, each->state == CHANGED ? SPAR_HOST_DISCARDS : SPAR_HOST_WRITES);
    struct mail *mail = new_mail();
    add_list(&mail->letter, &order, sizeof order);
    ADD_LIST(&mail->letter, holder->mirrors, order.mirrors);
    ADD_LIST(&mail->letter, holder->returns, order.returns);
    ADD_LIST(&mail->letter, share->footprint.pointers, order.pointers);
    ADD_LIST(&mail->letter, holder->moves, order.moves);
    ADD_LIST(&mail->letter, holder->snapshots, order.snapshots);
    if (context)
        add_context(&mail->letter, split->loop, context);
    post_and_forget(mail, rank);
    awaited.count += order.wants_reply;
    holder->has_new_mirrors = false;
    holder->returns.count = holder->moves.count = holder->snapshots.count = 0;
}

static struct byte_range in_place(struct byte_range range) {
    return range;
}

/* A long order moves only while home calls MPI, which it does not during its own share. */
void give_orders(const struct split *split, void *const *contexts, bool wants_replies) {
    struct holder *home = owners.ranks.items;
    lock_courier();
    for (int rank = 1; rank < (int)owners.ranks.count; rank++)
        give_order(rank, split, split ? contexts[rank] : NULL, wants_replies);
    flush_post();
    make_moves(home->moves.items, home->moves.count, in_place);
    home->moves.count = 0;
    for (int64_t start = now_nanoseconds(); is_mail_leaving(); flush_post())
        wait_for_mail(start);
    unlock_courier();
}

static void open_reply(struct mail *mail) {
    struct letter *letter = &mail->letter;
    const struct block_reply *reply = LETTER_TAKE(letter, struct block_reply, 1);
    if (reply->kind != ABOUT_BLOCKS)
        letter_is_damaged(letter);
    for (uint64_t i = 0; i < reply->patches; i++)
        take_patch(letter);
    if (!awaited.loop || !awaited.contexts[mail->rank])
        return;
    free(awaited.contexts[mail->rank]);
    awaited.contexts[mail->rank] = take_context(letter, awaited.loop);
}

static void settle_reply(struct mail *mail) {
    awaited.count--;
    recycle_mail(mail);
}

void take_replies(const struct spar_loop *loop, void **contexts) {
    static const struct reader reader = {open_reply, settle_reply};
    awaited.loop = loop, awaited.contexts = contexts;
    lock_courier();
    for (int64_t start = now_nanoseconds(); awaited.count;)
        if (!collect_mail(&reader))
            wait_for_mail(start);
    unlock_courier();
}
