/* Each remote worker may hold a few batches, and gets another when it returns one.  So a slow rank gets less. */
#include <assert.h>
#include <math.h>

#include "core/settings.h"
#include "ranks/cluster.h"
#include "ranks/dispatch.h"
#include "ranks/turns.h"
#include "stream/flow.h"
#include "stream/layout.h"
#include "stream/pace.h"

/* All in nanoseconds. */
enum {
    LEAST_SHIPPING = 100,      /* what sending any item is taken to cost the root */
    MESSAGE_COST = 4000,       /* a batch with less work is not worth its messages */
    BATCH_TIME = 300000,       /* long beside a sleeping thread's delay in looking for messages */
    LONG_BATCH = 2000000,      /* one more behind it hides any delay */
    LEAST_EVIDENCE = 20000,    /* of measured work, before an item's cost is believed */
    SURELY_EXPENSIVE = 200000, /* an item that has run this long is not just warming up */
    LEAST_SAMPLE_GAP = 1000000
};

enum { BATCH_BYTES = 256 << 10, BYTES_PER_NANOSECOND = 16 };

/* An item travels if it costs this many times its shipping.  What does not pay is tried again after this many times
   what the try has cost. */
enum { MARGIN = 2, RETRY_FACTOR = 64 };

/* A worker holds at most the first number of batches, and the window has room for the second. */
enum { MOST_BATCHES = 5, LEAD_BATCHES = MOST_BATCHES + 1 };

/* A batch is at most this many times the items that have lately been measured. */
enum { GROWTH = 8 };

/* If all ranks share one host, the root's threads are as good, and sending must keep every CPU fed to match them. */
void prepare_demand(struct dispatch *dispatch) {
    unsigned gained = workers_for(dispatch->executor.host_cpus) - default_workers();
    dispatch->own_cpus = cpu_count();
    dispatch->margin = (float)(cluster.self.host_size == cluster.self.size ? MAX(gained, MARGIN) : MARGIN);
    dispatch->executor.least_cost = MARGIN * LEAST_SHIPPING;
    dispatch->batch_time = 0;
}

/* A thread that is preempted makes one sample far too high, so the estimate rises in steps. */
void note_shipping(struct stage_plan *plan, int64_t nanoseconds, unsigned items, size_t bytes, int64_t now) {
    float sample = (float)nanoseconds / (float)items, known = MAX(plan->shipping, LEAST_SHIPPING);
    plan->bytes = (float)bytes / (float)items;
    plan->shipping = MIN(sample, MAX(2 * known, plan->bytes / BYTES_PER_NANOSECOND));
    plan->next_sample = now + MAX((int64_t)(RETRY_FACTOR * plan->shipping * (float)items), LEAST_SAMPLE_GAP);
}

static float cost_of(const struct dispatch *dispatch, unsigned part, int64_t now) {
    const struct run *run = dispatch->run;
    const struct meter *meter = &run->part_states[part].meter;
    struct stage_plan *plan = &dispatch->offload_plan->stages[part];
    if (meter->nanoseconds >= LEAST_EVIDENCE || item_cost(meter) < plan->cost || dispatch->executor.takes_all)
        plan->cost = meter->items ? item_cost(meter) : plan->cost;
    float cost = plan->cost;
    for (unsigned i = 0; i < run->worker_slots_used && (!meter->items || run->overdue_calls); i++) {
        const struct call *worker = &run->worker_slots[i];
        if (worker->part == part && worker->span.count && now - worker->began >= SURELY_EXPENSIVE)
            cost = MAX(cost, (float)(now - worker->began) / (float)(worker->span.count + worker->passed));
    }
    return cost;
}

static bool is_worth_sending(const struct dispatch *dispatch, unsigned part, float cost, int64_t now) {
    const struct run *run = dispatch->run;
    const struct stage_plan *plan = &dispatch->offload_plan->stages[part];
    if (cost < MARGIN * LEAST_SHIPPING || (cost < dispatch->margin * plan->shipping && now < plan->next_sample))
        return false;
    float known_work = cost * (float)MAX(run->produced, run->expected_items);
    return dispatch->state || known_work >= (float)(MARGIN * dispatch->offload_plan->opening);
}

bool choose_root_cpus(struct dispatch *dispatch) {
    struct run *run = dispatch->run;
    bool stays = !sends_all_items();
    for (size_t part = 0; part < run->stream->part_count; part++) {
        const struct stage_plan *plan = &dispatch->offload_plan->stages[part];
        bool is_cheap = plan->cost < MAX(MARGIN * LEAST_SHIPPING, dispatch->margin * plan->shipping);
        stays &= !dispatch->executor.travels[part] || (plan->cost > 0 && is_cheap);
    }
    unsigned cpus = stays ? dispatch->executor.host_cpus : dispatch->own_cpus;
    if (cpus == run->limits.cpus || run->is_over)
        return false;
    run_use_cpus(run, cpus);
    pace_update(run);
    return true;
}

static unsigned full_batch(const struct dispatch *dispatch, unsigned part, float cost) {
    const struct run *run = dispatch->run;
    float items = MIN(MOST_BATCH, MAX(run->part_states[part].meter.items * GROWTH, (float)run->expected_items));
    items = MIN(items, BATCH_TIME / MAX(cost, 1));
    items = MIN(items, BATCH_BYTES / MAX(dispatch->offload_plan->stages[part].bytes, (float)run->stride));
    return MAX((unsigned)items, 1);
}

/* Enough to last while the root's progress thread waits for a CPU. */
static unsigned batches_per_worker(const struct dispatch *dispatch) {
    return (unsigned)MIN(2 + LONG_BATCH / MAX(dispatch->batch_time, 1), MOST_BATCHES);
}

static unsigned most_calls(const struct dispatch *dispatch, const struct peer *peer) {
    return peer->workers * (peer->slowness > MARGIN ? 1 : batches_per_worker(dispatch));
}

/* The search starts after the last choice, so that equal ranks take turns. */
static struct peer *least_loaded(struct dispatch *dispatch, int64_t now) {
    struct peer *best = NULL;
    for (size_t i = 0; i < dispatch->peers.count && (!best || best->calls); i++) {
        struct peer *peer = &dispatch->peers.items[(dispatch->next_peer + i) % dispatch->peers.count];
        if (peer->calls >= most_calls(dispatch, peer) || now < peer->rests_until)
            continue;
        if (!best || peer->calls * best->workers < best->calls * peer->workers)
            best = peer;
    }
    return best;
}

/* replicate(N) counts the calls on all ranks.  They are divided as the workers are, and none waits in a queue. */
static bool has_replica(const struct dispatch *dispatch, unsigned index, const struct peer *peer) {
    const struct run *run = dispatch->run;
    const struct spar_part *part = &run->stream->parts[index];
    struct part_state *group = &run->part_states[part->group];
    if (!part->replicas)
        return true;
    unsigned remote = run->limits.remote;
    uint64_t share = (uint64_t)part->replicas * remote / (remote + run->limits.workers);
    group->group_reserved = dispatch->executor.takes_all ? part->replicas : (unsigned)MIN(share, remote);
    return peer->calls < peer->workers && group->group_away < group->group_reserved &&
           group->group_away + group->group_calls < part->replicas;
}

/* The item that ends the loop lies in the first queue too. */
static unsigned queued_items(const struct run *run, unsigned part) {
    bool holds_last_item = part == 0 && is_leaving(run) && run->leaving.part == 0;
    return run->part_states[part].queue.items - holds_last_item;
}

/* How many items each worker would have if all that are known were shared out now. */
static float level_of(const struct dispatch *dispatch, unsigned part, unsigned workers) {
    const struct run *run = dispatch->run;
    uint64_t items = queued_items(run, part) + run->replicated_calls;
    if (run->source_state != SOURCE_ENDED && run->expected_items > run->produced)
        items += run->expected_items - run->produced;
    else if (run->source_state == SOURCE_RUNS)
        return MOST_BATCH * LEAD_BATCHES;
    LIST_EACH (peer, &dispatch->peers)
        items += peer->items;
    return (float)items / (float)workers;
}

static unsigned batch_size(struct dispatch *dispatch, unsigned part, const struct peer *peer, float cost) {
    struct run *run = dispatch->run;
    bool takes_all = dispatch->executor.takes_all, is_idle = peer->calls < peer->workers;
    unsigned workers = run->limits.remote + (takes_all ? 0 : run->limits.workers);
    unsigned full = full_batch(dispatch, part, cost), lead = cost < LONG_BATCH ? LEAD_BATCHES * full * workers : 0;
    if (lead > dispatch->executor.lead || 2 * lead < dispatch->executor.lead) {
        dispatch->executor.lead = lead;
        pace_update(run);
    }
    full = MIN(full, MAX(run->pace.window / (2 * workers), 1));

    float level = level_of(dispatch, part, workers);
    unsigned whole = (unsigned)level, rounded_up = whole + ((float)whole < level);
    unsigned fair_share = whole * peer->workers, shortfall = fair_share - MIN(peer->items, fair_share);
    unsigned count = MIN(full, is_idle ? rounded_up : shortfall);
    unsigned queued = queued_items(run, part);
    unsigned kept = vacancies(run, &run->stream->parts[part]) * MIN(run->pace.span, MAX(whole, 1));
    unsigned spare = queued - MIN(kept, queued);
    bool more_is_coming = run->source_state == SOURCE_RUNS && !run->source.is_overdue && run->pace.batch > 1;
    if (spare < count && (more_is_coming || !is_idle))
        return 0;
    count = MIN(count, spare);
    return takes_all || (float)count * cost >= MESSAGE_COST ? MIN(count, ready_items(run, part, false)) : 0;
}

static void place_order(struct dispatch *dispatch, struct peer *peer, unsigned part, unsigned count, int64_t now,
                        struct order *order) {
    dispatch->next_peer = (unsigned)(peer - dispatch->peers.items) + 1;
    peer->calls++;
    peer->items += count;
    *order = (struct order){.peer = peer,
                            .ticket = {.span = send_items(dispatch->run, part, count), .part = part, .sent = now},
                            .news = latest_news(dispatch),
                            .expected = dispatch->batch_time};
}

bool choose_batch(struct dispatch *dispatch, int64_t now, struct order *order) {
    struct run *run = dispatch->run;
    struct peer *peer = NULL;
    for (unsigned part = (unsigned)run->stream->part_count; part-- && !dispatch->is_closing;) {
        if (!dispatch->executor.travels[part] || !ready_items(run, part, false))
            continue;
        if (needs_relief(dispatch, part)) {
            place_order(dispatch, &dispatch->peers.items[dispatch->next_peer % dispatch->peers.count], part, 1, now,
                        order);
            return true;
        }
        float cost = cost_of(dispatch, part, now);
        bool pays = dispatch->executor.takes_all || is_worth_sending(dispatch, part, cost, now);
        if (!pays && !dispatch->executor.calls)
            run->part_states[run->stream->parts[part].group].group_reserved = 0;
        if (!pays || (!peer && !(peer = least_loaded(dispatch, now))))
            continue;
        unsigned count = has_replica(dispatch, part, peer) ? batch_size(dispatch, part, peer, cost) : 0;
        count = items_free_to_leave(dispatch, part, count);
        if (!count)
            continue;
        dispatch->batch_time = (int64_t)ceilf(cost * (float)count);
        place_order(dispatch, peer, part, count, now, order);
        return true;
    }
    return false;
}

/* Items leave in order, so a rank behind a slow link holds up the window.  It rests if the root would be faster
   alone. */
static void check_delay(struct dispatch *dispatch, struct peer *peer, const struct results *results, int64_t now) {
    const struct run *run = dispatch->run;
    float cost = item_cost(&run->part_states[results->ticket.part].meter);
    int64_t delay = now - results->ticket.sent - LEAD_BATCHES * MAX(results->nanoseconds, dispatch->batch_time);
    bool is_late = (float)delay > cost * (float)run->pace.window / (float)run->limits.workers;
    peer->late_batches = is_late && !sends_all_items() ? peer->late_batches + 1 : 0;
    if (peer->late_batches <= 2 * most_calls(dispatch, peer))
        return;
    peer->late_batches = 0;
    peer->rests_until = now + RETRY_FACTOR * delay;
}

void note_results(struct dispatch *dispatch, struct peer *peer, const struct results *results, int64_t now) {
    struct run *run = dispatch->run;
    struct meter *meter = &run->part_states[results->ticket.part].meter;
    assert(peer->calls > 0 && peer->items >= results->ticket.span.count);
    peer->calls--;
    peer->items -= results->ticket.span.count;
    if (!results->count)
        return;
    meter_add(meter, results->nanoseconds, results->ticket.span.count);
    float slowness = (float)results->nanoseconds / (float)results->ticket.span.count / item_cost(meter);
    peer->slowness += (slowness - peer->slowness) / 4;
    check_delay(dispatch, peer, results, now);
    if (run->source_state != SOURCE_ENDED)
        pace_update(run);
}

/* Whether the workers here are free for the rest, and will have done it about when the others are through. */
static bool is_root_share(const struct dispatch *dispatch, unsigned part) {
    const struct run *run = dispatch->run;
    float batch = roundf((float)dispatch->batch_time / MAX(dispatch->offload_plan->stages[part].cost, 1));
    return (float)queued_items(run, part) <= batch * (float)vacancies(run, &run->stream->parts[part]);
}

bool has_nothing_left(const struct dispatch *dispatch) {
    const struct run *run = dispatch->run;
    if (!may_close_ranks(dispatch))
        return false;
    unsigned last = (unsigned)run->stream->part_count;
    while (last && !dispatch->executor.travels[--last]) {}
    for (unsigned part = 0; part <= last; part++) {
        const struct part_state *part_state = &run->part_states[part];
        bool has_items = part_state->queue.length && part_state->queue.spans[0].first < run->leaving.item;
        if (has_items && (part < last || !is_root_share(dispatch, part)))
            return false;
        if (part < last && run->part_states[run->stream->parts[part].group].group_away)
            return false;
    }
    for (unsigned i = 0; i < run->worker_slots_used; i++)
        if (run->worker_slots[i].span.count && run->worker_slots[i].part < last &&
            run->worker_slots[i].span.first < run->leaving.item)
            return false;
    return is_leaving(run) && (!run->source.span.count || run->source.span.first > run->leaving.item);
}
