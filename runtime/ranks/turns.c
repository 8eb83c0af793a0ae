#include "ranks/turns.h"

#include "stream/deferred-effects.h"
#include "stream/flow.h"
#include "stream/speculation.h"

static bool acts_outside(const struct dispatch *dispatch, unsigned part) {
    return dispatch->offload_plan->stages[part].needs & NEEDS_OF_EFFECTS;
}

void prepare_turns(struct dispatch *dispatch) {
    const struct spar_stream *stream = dispatch->offload->stream;
    dispatch->has_effects_away = dispatch->has_waiting_items = false;
    dispatch->last_item = NO_ITEM;
    for (unsigned part = 0; part < stream->part_count; part++)
        if (dispatch->offload_plan->travels[part] && acts_outside(dispatch, part) &&
            (part_may_speculate(stream, part + 1) ||
             (!stream->unordered && parts_that_order_output(stream) & SPAR_PART_BIT(part + 1))))
            dispatch->has_effects_away = true;
    LIST_EACH (peer, &dispatch->peers) {
        peer->known_leaving_item = NO_ITEM;
        peer->waiting_items.count = 0;
    }
}

struct turn_news latest_news(const struct dispatch *dispatch) {
    return (struct turn_news){.oldest_item = dispatch->run->retired, .leaving_item = dispatch->run->leaving.item};
}

/* The sink may be some items past those that count as retired. */
bool note_last_item(struct dispatch *dispatch) {
    if (!dispatch->has_effects_away)
        return false;
    for (const struct call *call = current_call; call; call = call->run->enclosing)
        if (call->run == dispatch->run)
            dispatch->last_item = item_in_hand(call);
    return true;
}

struct turn_news last_news(const struct dispatch *dispatch) {
    uint64_t last = dispatch->last_item;
    if (last == NO_ITEM && dispatch->has_effects_away && dispatch->run)
        last = __atomic_load_n(&dispatch->run->retired, __ATOMIC_ACQUIRE);
    return (struct turn_news){.oldest_item = 0, .leaving_item = last};
}

/* The batch goes on, so its share of the counts stays. */
static void hand_back(struct run *run, struct peer *peer, unsigned part, struct span items, unsigned done) {
    run->executor->calls++;
    run->part_states[run->stream->parts[part].group].group_away++;
    return_items(run, part, items, done, SPAR_DONE, NULL);
    peer->items -= items.count;
}

void keep_item_away(struct dispatch *dispatch, struct peer *peer, const struct ticket *ticket, unsigned done) {
    struct span rest = ticket->span, finished = span_cut(&rest, done), kept = span_cut(&rest, 1);
    hand_back(dispatch->run, peer, (unsigned)ticket->part, finished, done);
    hand_back(dispatch->run, peer, (unsigned)ticket->part, rest, 0);
    LIST_APPEND(&peer->waiting_items, kept.first);
    dispatch->has_waiting_items = true;
}

/* Forgets the waiting items that the news will wake. */
static bool wakes_any(struct peer *peer, struct turn_news news) {
    size_t kept = 0, count = peer->waiting_items.count;
    LIST_EACH (item, &peer->waiting_items)
        if (*item > news.oldest_item && *item <= news.leaving_item)
            peer->waiting_items.items[kept++] = *item;
    peer->waiting_items.count = kept;
    return kept < count;
}

bool send_news(struct dispatch *dispatch) {
    const struct run *run = dispatch->run;
    struct turn_news news = latest_news(dispatch);
    bool has_later_items = is_leaving(run) && run->leaving.part != 0, has_sent = false;
    for (size_t i = 0; (dispatch->has_waiting_items || has_later_items) && i < dispatch->peers.count; i++) {
        struct peer *peer = &dispatch->peers.items[i];
        bool is_uninformed = has_later_items && peer->calls && peer->known_leaving_item != news.leaving_item;
        if (!wakes_any(peer, news) && !is_uninformed)
            continue;
        struct request *request = new_request();
        MESSAGE_PUT(&request->message, struct news_message, .kind = TURN_NEWS, .news = news);
        send_and_free(request, (int)i + 1);
        peer->known_leaving_item = news.leaving_item;
        has_sent = true;
    }
    return has_sent;
}

/* An item on another rank cannot wait for just the earlier branch that changes files, so it waits here. */
unsigned items_free_to_leave(const struct dispatch *dispatch, unsigned part, unsigned count) {
    const struct run *run = dispatch->run;
    if (!count || !acts_outside(dispatch, part))
        return count;
    uint64_t first = run->part_states[part].queue.spans[0].first, deferring = first_deferring_item(run);
    return deferring < first ? 0 : (unsigned)MIN(count - 1, deferring - first) + 1;
}

bool needs_relief(const struct dispatch *dispatch, unsigned part) {
    const struct run *run = dispatch->run;
    return dispatch->has_waiting_items && run->part_states[part].queue.spans[0].first == run->retired &&
           !vacancies(run, &run->stream->parts[part]);
}

bool may_close_ranks(const struct dispatch *dispatch) {
    return !dispatch->has_effects_away || dispatch->run->retired >= dispatch->run->leaving.item;
}
