#include "stream/pace.h"

#include <math.h>

/* All in nanoseconds. */
enum {
    CLOCK_COST = 60,                 /* of the bookkeeping that each sample includes */
    SOLO_ITEM = 16,                  /* a cheaper item costs more to move between caches than to finish */
    JOINING_COST = 2000,             /* for which a thread holds up the others as it comes and goes */
    CALL_COST = 1000,                /* the same for each call */
    SLOW_SOURCE = 3000,              /* it may be waiting for the reply to its last item */
    WAITING_SOURCE = 30000,          /* it probably is */
    SLEEPING_ITEM = 50000,           /* the shortest sleep: a more expensive item may not need a CPU */
    EXPENSIVE_ITEM = 250000,         /* the source must not be stuck behind one */
    LEAST_CALL = 50000,              /* what a call should take, for the lock to cost little */
    CALL_PER_THREAD = 12000,         /* the same, when many threads share the lock */
    CALL_OF_MARKED_LOOP = 400000,    /* its neighbours share cache lines, and nobody waits for one item */
    LEAD_PER_THREAD = 2000000,       /* how far the others may run ahead of a slow item */
    LONG_LEAD_PER_THREAD = 16000000, /* the same if the source makes nothing large; it then wakes less often */
    READ_AHEAD = 32000000,           /* of work for each thread; the source may wait some milliseconds for a CPU */
    UNMEASURED_PATIENCE = 5000,
};

/* A thread that works alone keeps its window in the first-level cache. */
enum { SOLO_WINDOW_BYTES = 24 << 10 };

/* A call may take this many times the items that its part has lately been measured on. */
enum { GROWTH = 8 };

/* The last items are shared out in spans that shrink to this fraction of the usual one. */
enum { LAST_SPAN_DIVISOR = 8 };

enum { MOST_LEAD_ITEMS = 256 };

/* For so many items after one that waited for its turn, others are expected to. */
enum { ITEMS_AFTER_WAIT = 256 };

/* A serial call is brief if it takes at most this fraction of an expensive item. */
enum { BRIEF_DIVISOR = 16 };

#define FADE 0.875f

void meter_add(struct meter *meter, int64_t nanoseconds, unsigned items) {
    meter->nanoseconds = meter->nanoseconds * FADE + (float)MAX(nanoseconds - CLOCK_COST, 1);
    meter->items = meter->items * FADE + (float)MAX(items, 1);
}

struct costs {
    float source, serial_parts, item; /* for one item */
    float evidence;                   /* the items in the emptiest part's meter */
};

static bool is_as_expected(const struct run *run) {
    return run->expected_items && run->produced <= run->expected_items;
}

/* The items of the whole run, as far as can be told. */
static uint64_t known_items(const struct run *run) {
    return run->source_state == SOURCE_ENDED ? run->produced : MAX(run->produced, run->expected_items);
}

static struct costs add_up_costs(const struct run *run) {
    float source = item_cost(&run->source_meter);
    struct costs costs = {.source = source, .serial_parts = 0, .item = source, .evidence = MOST_SPAN};
    for (size_t i = 0; i < run->stream->part_count; i++) {
        const struct meter *meter = &run->part_states[i].meter;
        float cost = item_cost(meter);
        costs.item += cost;
        if (run->stream->parts[i].serial)
            costs.serial_parts += cost;
        costs.evidence = MIN(costs.evidence, meter->items);
    }
    if (is_as_expected(run))
        costs.evidence = MAX(costs.evidence, (float)run->expected_items / GROWTH);
    return costs;
}

float pace_cost_after_source(const struct run *run) {
    struct costs costs = add_up_costs(run);
    return costs.item - costs.source;
}

static float call_time(const struct run *run) {
    if (run->stream->effect_flags & SPAR_WAS_MARKED)
        return CALL_OF_MARKED_LOOP;
    return (float)MAX(LEAST_CALL, CALL_PER_THREAD * MIN(run->limits.threads, run->limits.cpus));
}

static unsigned items_per_call(const struct run *run, float cost, float evidence) {
    float items = MIN(MOST_SPAN, evidence * GROWTH);
    if (items * cost > call_time(run))
        items = call_time(run) / cost;
    return MAX((unsigned)items, 1);
}

/* With n threads a run takes about work / n + n * JOINING_COST, which is least at this n. */
static unsigned threads_worth_joining(const struct run *run, float cost) {
    unsigned most = MIN(run->limits.threads, run->limits.cpus);
    float square = cost * (float)known_items(run) / JOINING_COST;
    return square >= (float)(most * most) ? most : square < 4 ? 1 : (unsigned)sqrtf(square);
}

/* A source that never waits can fill the window first.  With the caller at work no thread need sleep, and the kernel
   often puts a thread that it wakes behind a busy one for milliseconds. */
static float highest_cost_for_caller(const struct run *run) {
    bool can_run_ahead = run->retired && item_cost(&run->source_meter) < SLOW_SOURCE && !run->executor &&
                         run->limits.threads <= run->limits.cpus && run->limits.least_window < run->limits.most_window;
    return can_run_ahead ? LONG_LEAD_PER_THREAD / SPANS_PER_THREAD : EXPENSIVE_ITEM;
}

static void choose_threads(struct run *run, const struct costs *costs) {
    const struct limits *limits = &run->limits;
    struct pace *pace = &run->pace;
    if (costs->item < SOLO_ITEM)
        pace->threads = 1;
    else
        pace->threads = costs->item < SLEEPING_ITEM ? threads_worth_joining(run, costs->item) : limits->threads;
    /* In an unordered stream, a slow item on the caller would keep the source from feeding the ones that overtake
       it. */
    pace->caller_helps = !run->stream->unordered && costs->item < highest_cost_for_caller(run);
    pace->helpers = pace->threads - pace->caller_helps;
    if (costs->source >= WAITING_SOURCE)
        pace->helpers = MAX(pace->helpers, 1);
    if (costs->serial_parts >= SLEEPING_ITEM)
        pace->helpers++;
}

/* Uneven items need a wider window.  If a serial part is the bottleneck, they would only pile up before it. */
static size_t lead_items(const struct run *run, const struct costs *costs) {
    unsigned threads = run->pace.threads;
    if (2 * costs->serial_parts * (float)threads > costs->item)
        return 0;
    int lead = costs->source < SLOW_SOURCE ? LONG_LEAD_PER_THREAD : LEAD_PER_THREAD;
    bool stretches = run->has_elastic_window && run->overdue_calls && costs->source < SLOW_SOURCE;
    size_t per_thread = (size_t)((float)lead / MAX(costs->item, 1));
    if (!stretches)
        per_thread = MIN(per_thread, MOST_LEAD_ITEMS);
    return (size_t)MIN(per_thread * threads, run->retired);
}

static void shrink_last_spans(struct run *run, float cost) {
    struct pace *pace = &run->pace;
    float worthwhile = (float)(CALL_COST * pace->threads) / MAX(cost, 1);
    pace->last_span = MIN(pace->span, MAX(pace->span / LAST_SPAN_DIVISOR, (unsigned)worthwhile));
}

static void choose_sizes(struct run *run, const struct costs *costs) {
    struct pace *pace = &run->pace;
    bool alone = !pace->helpers;
    unsigned span = items_per_call(run, costs->item, costs->evidence);
    size_t window = (size_t)span * SPANS_PER_THREAD * pace->threads;
    window = alone ? MIN(span, SOLO_WINDOW_BYTES / run->stride) : MAX(window, lead_items(run, costs));
    pace->window = (unsigned)MIN(MAX(window, run->limits.least_window), run->limits.most_window);
    pace->span = MIN(span, alone ? pace->window : MAX(pace->window / (SPANS_PER_THREAD / 2 * pace->threads), 1));
    if (run->executor)
        pace->window = MIN(pace->window + run->executor->lead, run->limits.most_window);
    if (is_as_expected(run))
        pace->window = MIN(pace->window, MAX(run->expected_items + 1, run->limits.least_window));
    pace->last_span = pace->span;
    if (!alone)
        shrink_last_spans(run, costs->item);
    pace->single_items_pay = costs->item >= (float)(2 * CALL_COST * pace->threads);
    pace->batch = costs->source < SLOW_SOURCE ? pace->span : 1;
    const struct meter *sink = &run->part_states[sink_index(run)].meter;
    pace->sink_span = MAX(pace->span, items_per_call(run, item_cost(sink), sink->items));
}

/* Expensive items tend to be large.  The window is there for those that overtake a slow one, not for reading ahead; and
   handing the next item to another thread would leave this one's cache and heap unused. */
static void spare_memory(struct run *run, const struct costs *costs) {
    struct pace *pace = &run->pace;
    float replicated = costs->item - costs->source - costs->serial_parts;
    bool is_expensive = replicated >= EXPENSIVE_ITEM && pace->span == 1;
    bool has_default_window = run->limits.least_window != run->limits.most_window;
    bool is_limited =
        replicated * SPANS_PER_THREAD > READ_AHEAD && is_expensive && has_default_window && !run->executor;
    pace->read_ahead = is_limited ? MAX((unsigned)(READ_AHEAD / replicated), 2) * pace->threads : 0;
    pace->brief_call = is_expensive ? replicated / BRIEF_DIVISOR : 0;
}

/* An item that waits for its turn holds up the rest of its span.  If most do, cheap ones are quicker one by one. */
static void allow_for_waits(struct run *run, const struct costs *costs) {
    struct pace *pace = &run->pace;
    if (!run->turns.last_item || run->retired > run->turns.last_item + ITEMS_AFTER_WAIT)
        return;
    pace->span = pace->last_span = pace->batch = 1;
    if (run->turns.are_frequent && costs->evidence > 1 && costs->item < SLEEPING_ITEM)
        pace->window = 1;
}

void pace_update(struct run *run) {
    struct costs costs = add_up_costs(run);
    choose_threads(run, &costs);
    choose_sizes(run, &costs);
    allow_for_waits(run, &costs);
    unsigned most_window = run->speculation.resources.most_window;
    if (most_window)
        run->pace.window = MIN(run->pace.window, most_window);
    spare_memory(run, &costs);
}

int64_t pace_patience(const struct run *run, const struct meter *meter, unsigned count) {
    if (!run->retired && !run->expected_items)
        return UNMEASURED_PATIENCE;
    return (int64_t)(2 * (call_time(run) + MIN(item_cost(meter) * (float)count, highest_cost_for_caller(run))));
}
