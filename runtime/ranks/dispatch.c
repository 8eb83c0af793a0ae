#include "ranks/dispatch.h"

#include <errno.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "marshal/codecs.h"
#include "ranks/claim.h"
#include "ranks/cluster.h"
#include "ranks/courier.h"
#include "ranks/tally.h"
#include "stream/crew.h"
#include "stream/flow.h"

/* All in nanoseconds. */
enum { LEAST_NAP = 50000, LONGEST_NAP = 1000000, UNUSED_NAP = 2000000 };

/* Looks for letters in the time of one batch. */
enum { LOOKS_PER_BATCH = 4 };

/* What is known of a letter with results between its two steps. */
struct homecoming {
    struct results results;
    struct exit_call exit;
    struct receipts receipts;
    int64_t nanoseconds; /* spent on it */
    struct homecoming *next;
};

static struct dispatch dispatch;
static struct homecoming *spare_homecomings;

static int rank_of(const struct peer *peer) {
    return (int)(peer - dispatch.peers.items) + 1;
}

static size_t frame_bytes(void) {
    return ((const struct spar_stream_sizes *)dispatch.run->context)->frame_bytes;
}

static size_t bytes_in(const struct letter *letter) {
    size_t bytes = letter->size;
    LIST_EACH (annex, &letter->annexes)
        bytes += annex->bytes;
    return bytes;
}

/* Sending */

static void lend_state_roots(unsigned part, bool has_sample) {
    const struct spar_leg *leg = &dispatch.travel->legs[part + 1];
    const struct leg_plan *plan = &dispatch.itinerary->legs[part];
    for (const struct spar_root *root = leg->roots; root < leg->roots + leg->root_count; root++)
        if (is_state_root(plan, root) || (root->flags & SPAR_ROOT_SAMPLED && has_sample && !plan->state_is_unsafe))
            lend_root(&dispatch.lender, root);
}

/* An item's pointers that are the same for all items are found in the first frame that travels. */
static bool pack_state(unsigned sampled_part, char *frame) {
    const struct spar_travel *travel = dispatch.travel;
    int64_t start = now_nanoseconds();
    struct static_place place;
    image_find(travel, &place);
    struct mail *mail = new_mail();
    LETTER_PUT(&mail->letter, struct open_run, OPEN_RUN, place.reference, frame_bytes(),
               dispatch.itinerary->writes_state, dispatch.run->job.environment);
    const struct spar_type whole = {.size = travel->context_bytes};
    lend_begin(&dispatch.lender, true, frame, frame_bytes(), dispatch.run->context);
    lend_root(&dispatch.lender, &(struct spar_root){SPAR_ROOT_IN_CONTEXT, &(struct spar_term){0}, NULL, &whole, 0});
    for (unsigned part = 0; part < travel->stream->part_count; part++)
        if (dispatch.outlet.travels[part])
            lend_state_roots(part, part == sampled_part);
    LIST_EACH (global, &dispatch.itinerary->globals)
        lend_global(&dispatch.lender, (*global)->address, (*global)->type);
    if (!lend_end(&dispatch.lender, &mail->letter))
        return recycle_mail(mail), false;
    dispatch.itinerary->opening = MIN(now_nanoseconds() - start, 2 * dispatch.itinerary->opening + LEAST_NAP);
    dispatch.state = mail;
    return true;
}

static bool enters(const struct spar_leg *leg, const char *frame) {
    return leg->entries == UINT64_MAX || leg->entries >> MIN(*(const unsigned *)frame, 63) & 1;
}

static bool pack_item(unsigned part, char *frame, struct letter *letter) {
    const struct spar_leg *leg = &dispatch.travel->legs[part + 1];
    if (!dispatch.state && !pack_state(part, frame))
        return false;
    lend_begin(&dispatch.lender, false, frame, frame_bytes(), dispatch.run->context);
    for (const struct spar_root *root = leg->roots; root < leg->roots + leg->root_count; root++)
        if (!is_state_root(&dispatch.itinerary->legs[part], root))
            lend_root(&dispatch.lender, root);
    return lend_end(&dispatch.lender, letter);
}

/* Hands a batch back unsent: none of its items enters the part, or one cannot travel. */
static void cancel_order(const struct order *order, bool is_blocked) {
    struct run *run = dispatch.run;
    unsigned part = (unsigned)order->ticket.part;
    lock_acquire(&run->lock);
    if (is_blocked)
        keep_at_home(dispatch.itinerary, dispatch.travel, part,
                     "leads to memory whose extent is unknown; give it a spar_len", dispatch.lender.obstacle);
    note_results(&dispatch, order->peer, &(struct results){.ticket = order->ticket}, 0);
    return_items(run, part, order->ticket.span, is_blocked ? 0 : order->ticket.span.count, SPAR_DONE, NULL);
    crew_unlock(run, 0);
}

/* Returns how many ranks it has opened. */
static unsigned send_batch(const struct order *order) {
    unsigned part = (unsigned)order->ticket.part, count = 0;
    struct leg_plan *plan = &dispatch.itinerary->legs[part];
    struct mail *mail = new_mail();
    letter_add(&mail->letter, sizeof(struct batch));
    bool is_blocked = false;
    for (unsigned i = 0; i < order->ticket.span.count && !is_blocked; i++) {
        char *frame = frame_at(dispatch.run, order->ticket.span.slot + i);
        if (!enters(&dispatch.travel->legs[part + 1], frame))
            continue;
        is_blocked =
            !(count++ && lend_again(&dispatch.lender, frame, &mail->letter)) && !pack_item(part, frame, &mail->letter);
    }
    if (!count || is_blocked)
        return recycle_mail(mail), cancel_order(order, is_blocked), 0;
    *(struct batch *)mail->letter.bytes = (struct batch){
        BATCH, order->ticket, count, plan->is_exact, plan->has_own_context, !sends_all_items(), 0, order->expected};
    bool opens = !order->peer->is_open;
    if (opens)
        post_mail(dispatch.state, rank_of(order->peer));
    order->peer->is_open = true;
    mail->owner = frame_at(dispatch.run, order->ticket.span.slot);
    size_t bytes = bytes_in(&mail->letter);
    post_and_forget(mail, rank_of(order->peer));
    if (is_observed)
        tally_letter(rank_of(order->peer), true, bytes + (opens ? bytes_in(&dispatch.state->letter) : 0),
                     order->ticket.sent);
    if (!opens) {
        int64_t now = now_nanoseconds();
        note_shipping(plan, now - order->ticket.sent + (int64_t)(plan->receiving * (float)order->ticket.span.count),
                      order->ticket.span.count, bytes, now);
    }
    return opens;
}

/* Returns how many ranks owe no answer. */
static unsigned close_ranks(void) {
    const struct spar_travel *travel = dispatch.travel;
    bool wants_reply = travel->merge || travel->finish_scratch || dispatch.itinerary->writes_state;
    size_t copies_bytes = dispatch.run->copies_stride;
    unsigned settled = 0;
    LIST_EACH (peer, &dispatch.peers) {
        if (!peer->is_open)
            continue;
        if (travel->merge)
            peer->copies = heap_allocate(copies_bytes, MAX(travel->stream->copies_alignment, 1));
        struct mail *mail = new_mail();
        LETTER_PUT(&mail->letter, struct close_run, CLOSE_RUN, wants_reply, (uintptr_t)peer->copies);
        post_and_forget(mail, rank_of(peer));
        peer->is_open = wants_reply;
        settled += !wants_reply;
    }
    return settled;
}

/* Receiving */

static void check_results(const struct letter *letter, const struct peer *peer, const struct results *results) {
    const struct run *run = dispatch.run;
    struct span span = results->ticket.span;
    uint64_t stop = results->stopped_at - (uintptr_t)frame_at(run, span.slot);
    if (!peer->calls || span.count > peer->items || results->count > span.count ||
        (uint64_t)span.slot + span.count > run->limits.most_window || results->ticket.part >= sink_index(run) ||
        (results->stopped_at ? stop >= span.count * run->stride : results->outcome != SPAR_DONE))
        letter_is_damaged(letter);
}

static void open_results(struct letter *letter, const struct peer *peer, struct homecoming *homecoming) {
    const struct results *results = LETTER_TAKE(letter, struct results, 1);
    check_results(letter, peer, results);
    /* MPI forbids a write to a buffer until its send is seen to be over. */
    await_delivery(frame_at(dispatch.run, results->ticket.span.slot));
    homecoming->results = *results;
    for (uint32_t i = 0; i < results->count; i++)
        take_back(&homecoming->receipts, letter);
    if (results->outcome != CALLED_EXIT)
        return;
    const struct exit_record *exit = LETTER_TAKE(letter, struct exit_record, 1);
    homecoming->exit = (struct exit_call){exit->function, exit->status, exit->error_number, exit->line, NULL, NULL};
    homecoming->exit.file = letter_take_text(letter);
    homecoming->exit.message = letter_take_text(letter);
}

static void open_letter(struct mail *mail) {
    struct letter *letter = &mail->letter;
    const struct peer *peer = &dispatch.peers.items[mail->rank - 1];
    int64_t start = now_nanoseconds();
    struct homecoming *homecoming = mail->owner = spare_homecomings ? spare_homecomings : calloc(1, sizeof *homecoming);
    if (!homecoming)
        fatal("out of memory");
    spare_homecomings = homecoming->next;
    uint64_t kind = homecoming->results.kind = *LETTER_TAKE(letter, uint64_t, 1);
    if (kind == RUN_CLOSED && dispatch.is_closing && peer->is_open) {
        while (!is_delivered(dispatch.state) && dispatch.itinerary->writes_state) {}
        take_back(&homecoming->receipts, letter);
        return;
    }
    if (kind != RESULTS)
        letter_is_damaged(letter);
    letter->position = 0;
    open_results(letter, peer, homecoming);
    homecoming->nanoseconds = now_nanoseconds() - start;
}

static void finish_batch(struct peer *peer, const struct homecoming *homecoming, int64_t now) {
    struct run *run = dispatch.run;
    const struct results *results = &homecoming->results;
    struct span span = results->ticket.span;
    unsigned done = span.count;
    if (results->stopped_at)
        done = (unsigned)((results->stopped_at - (uintptr_t)frame_at(run, span.slot)) / run->stride);
    if (results->raised)
        run->job.raised |= (unsigned)results->raised & FE_ALL_EXCEPT;
    return_items(run, (unsigned)results->ticket.part, span, done, results->outcome, &homecoming->exit);
    note_results(&dispatch, peer, results, now);
    if (!is_observed)
        return;
    tally_add(&run->stations[results->ticket.part].away, results->nanoseconds, done);
    tally_rank_work(rank_of(peer), (struct tally){results->nanoseconds, done});
}

static void settle_letter(struct mail *mail) {
    struct homecoming *homecoming = mail->owner;
    struct peer *peer = &dispatch.peers.items[mail->rank - 1];
    int64_t start = is_observed ? now_nanoseconds() : 0;
    settle_receipts(&homecoming->receipts, &mail->letter);
    if (is_observed)
        tally_letter(mail->rank, false, bytes_in(&mail->letter), start);
    int64_t now = now_nanoseconds();
    lock_acquire(&dispatch.run->lock);
    if (homecoming->results.kind == RESULTS) {
        struct leg_plan *plan = &dispatch.itinerary->legs[homecoming->results.ticket.part];
        float nanoseconds =
            (float)(homecoming->nanoseconds + (int64_t)(bytes_in(&mail->letter) - mail->letter.size) / 8);
        plan->receiving = nanoseconds / (float)homecoming->results.ticket.span.count;
        finish_batch(peer, homecoming, now);
    } else {
        peer->is_open = false;
        dispatch.outlet.debts--;
    }
    crew_unlock(dispatch.run, now);
    homecoming->next = spare_homecomings, spare_homecomings = homecoming;
    recycle_mail(mail);
}

/* A round */

/* The state counts as a debt until it has left, since the program may free it after the loop. */
static bool send_what_is_due(int64_t now) {
    struct run *run = dispatch.run;
    struct outlet *outlet = &dispatch.outlet;
    lock_acquire(&run->lock);
    outlet->last_exchange = now;
    bool has_sent = choose_homes_cpus(&dispatch);
    dispatch.has_free_cpu = run->calls < run->limits.cpus;
    for (struct order order; !run->is_over && choose_batch(&dispatch, now, &order); has_sent = true) {
        outlet->debts += 2; /* for the state and the rank, until we know */
        bool had_state = dispatch.state;
        lock_release(&run->lock);
        unsigned opened = send_batch(&order);
        now = now_nanoseconds();
        lock_acquire(&run->lock);
        outlet->debts -= 2 - opened - (!had_state && dispatch.state);
    }
    bool closes = outlet->debts && !dispatch.is_closing && has_nothing_left(&dispatch);
    if (closes) {
        dispatch.is_closing = has_sent = true;
        outlet->takes_all = false;
        for (size_t i = 0; i < run->stream->part_count; i++)
            run->stations[i].group_lent = 0;
    }
    if (has_sent || is_mail_leaving()) {
        lock_release(&run->lock);
        unsigned settled = closes ? close_ranks() : 0;
        flush_post();
        lock_acquire(&run->lock);
        outlet->debts -= settled;
    }
    if (dispatch.is_closing && outlet->debts == 1 && !outlet->calls && dispatch.state && is_delivered(dispatch.state)) {
        recycle_mail(dispatch.state);
        dispatch.state = NULL;
        outlet->debts = 0;
        has_sent = true;
    }
    if (has_sent && !run->is_over)
        crew_unlock(run, now);
    else
        lock_release(&run->lock);
    return has_sent;
}

static bool is_awaited(void) {
    LIST_EACH (peer, &dispatch.peers)
        if (peer->calls || (peer->is_open && dispatch.is_closing))
            return true;
    return false;
}

static bool is_moving(void) {
    return is_mail_arriving() || is_mail_leaving() || (dispatch.state && !is_delivered(dispatch.state));
}

/* Spinning must not take a CPU from a call; and a spinner that yields to one is away for a whole time slice. */
static int64_t choose_nap(bool is_caller, int64_t now) {
    bool moves = is_moving();
    if (!moves && !is_awaited())
        return nap_after(now - dispatch.run->began, dispatch.state ? LONGEST_NAP : UNUSED_NAP);
    int64_t spin = is_caller && dispatch.batch_time < LONG_SPIN_NANOSECONDS ? LONG_SPIN_NANOSECONDS : 0;
    if (moves)
        spin = TRANSFER_SPIN_NANOSECONDS;
    if (!dispatch.has_free_cpu)
        spin = MIN(spin, YIELD_AFTER_NANOSECONDS);
    if (spin && keep_spinning(dispatch.last_event, spin))
        return 0;
    if (moves)
        return TRANSFER_NAP_NANOSECONDS;
    int64_t nap = nap_after(now - dispatch.last_event, LONGEST_NAP);
    return dispatch.is_closing ? nap
                               : MAX(nap, MIN(MAX(dispatch.batch_time / LOOKS_PER_BATCH, LEAST_NAP), LONGEST_NAP));
}

static int64_t make_dispatch_round(bool is_caller) {
    static const struct reader reader = {open_letter, settle_letter};
    if (dispatch.outlet.needs_caller && !is_caller)
        return UNUSED_NAP;
    bool has_moved = false;
    for (size_t i = 0; is_awaited() && i < dispatch.peers.count && collect_mail(&reader); i++)
        has_moved = true;
    int64_t now = now_nanoseconds();
    has_moved |= send_what_is_due(now);
    if (!has_moved)
        return choose_nap(is_caller, now);
    dispatch.last_event = now_nanoseconds();
    return 0;
}

/* The outlet */

static void open_outlet(struct run *run) {
    dispatch.run = run;
    set_rounds(make_dispatch_round);
    lock_acquire(&run->lock);
    dispatch.outlet.is_open = true;
    dispatch.outlet.takes_all = sends_all_items() && !dispatch.outlet.needs_caller;
    choose_homes_cpus(&dispatch);
    lock_release(&run->lock);
}

static void close_outlet(void) {
    set_rounds(NULL);
}

static int64_t exchange(void) {
    struct outlet *outlet = &dispatch.outlet;
    bool holds_back = outlet->needs_caller && sends_all_items() && !dispatch.is_closing;
    if (holds_back)
        outlet->takes_all = true;
    int64_t patience = make_round();
    return patience && !outlet->needs_caller ? FOREVER : patience;
}

static void conclude(const struct run *run, bool merges) {
    for (size_t i = 0; is_observed && i < run->stream->part_count; i++)
        if (dispatch.outlet.travels[i])
            tally_rank_work(0, run->stations[i].here);
    LIST_EACH (peer, &dispatch.peers) {
        if (peer->copies && merges)
            dispatch.travel->merge(run->context, peer->copies);
        free(peer->copies);
        peer->copies = NULL;
    }
    borrow_idle_cpus(true);
    release_ranks();
}

static void list_peers(void) {
    static unsigned generation;
    if (generation == cluster.generation)
        return;
    generation = cluster.generation;
    dispatch.peers.count = 0;
    for (int rank = 1; rank < cluster.self.size; rank++)
        LIST_APPEND(&dispatch.peers, (struct peer){.slowness = 1});
}

int run_with_ranks(const struct spar_travel *travel, void *context) {
    if (!claim_ranks())
        return stream_run(travel->stream, context, NULL);
    int saved_errno = errno;
    dispatch.travel = travel;
    dispatch.itinerary = itinerary_of(travel);
    errno = saved_errno;
    if (!dispatch.itinerary->any_travels) {
        release_ranks();
        return stream_run(travel->stream, context, NULL);
    }
    list_peers();
    unsigned host_cpus = cpu_count();
    borrow_idle_cpus(false);
    long chosen = ((const struct spar_stream_sizes *)context)->workers;
    dispatch.outlet = (struct outlet){.host_cpus = host_cpus,
                                      .travels = dispatch.itinerary->travels,
                                      .needs_caller = !cluster.self.any_thread_may_call,
                                      .open = open_outlet,
                                      .close = close_outlet,
                                      .exchange = exchange,
                                      .conclude = conclude};
    LIST_EACH (peer, &dispatch.peers)
        dispatch.outlet.workers += peer->workers =
            chosen > 0 ? (unsigned)chosen : cluster.members[rank_of(peer)].workers;
    dispatch.is_closing = false;
    dispatch.lender.uses = &dispatch.itinerary->uses;
    dispatch.lender.state_may_change = dispatch.itinerary->writes_state;
    prepare_demand(&dispatch);
    return stream_run(travel->stream, context, &dispatch.outlet);
}

void dismiss_ranks(void) {
    for (int rank = 1; rank < cluster.self.size; rank++) {
        struct mail *mail = new_mail();
        LETTER_PUT(&mail->letter, uint64_t, STOP);
        post_and_forget(mail, rank);
    }
    close_post();
    gather_observations();
}
