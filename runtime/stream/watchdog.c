#include "stream/watchdog.h"

#include "stream/flow.h"
#include "stream/pace.h"
#include "stream/stragglers.h"

enum { SHORTEST_TICK_NANOSECONDS = 5000, LONGEST_TICK_NANOSECONDS = 1000000 };

/* Each look takes a CPU from a worker for microseconds.  This is often enough while no call hides an item and
   helpers take new ones unasked. */
enum { CALM_TICK_NANOSECONDS = 4000000 };

bool needs_watching(const struct run *run) {
    return run->hiding || run->kept_places || startable_calls(run, false) || may_have_stragglers(run);
}

static void rescue_items(struct run *run, struct call *call) {
    call_cut_short(call);
    call_pass_on(run, call);
    if (--call->looks)
        return;
    run->hiding--;
    call_take_back(run, call);
}

/* Returns whether the call has just been found late. */
static bool look_at(struct run *run, struct call *call, int64_t now) {
    if (!call->span.count || now < call->deadline)
        return false;
    call_give_up_place(run, call);
    if (call->looks)
        rescue_items(run, call);
    call->deadline = now + SHORTEST_TICK_NANOSECONDS;
    if (call->is_overdue)
        return false;
    call->is_overdue = true;
    run->tick = 0;
    return true;
}

void look_at_calls(struct run *run, int64_t now) {
    look_at(run, &run->source, now);
    bool was_on_time = !run->overdue_calls;
    for (unsigned i = 0; i < run->worker_slots_used; i++)
        run->overdue_calls += look_at(run, &run->worker_slots[i], now);
    if (was_on_time && run->overdue_calls && run->has_elastic_window)
        pace_update(run);
    interrupt_stragglers(run, now);
}

static bool is_calm(const struct run *run) {
    if (run->overdue_calls && run->pace.threads < run->limits.threads)
        return false;
    return run->retired && run->pace.helpers && run->pace.span == 1 && !run->hiding;
}

int64_t next_tick(struct run *run) {
    if (is_calm(run))
        return CALM_TICK_NANOSECONDS;
    run->tick = MIN(MAX(2 * run->tick, SHORTEST_TICK_NANOSECONDS), LONGEST_TICK_NANOSECONDS);
    return run->tick;
}
