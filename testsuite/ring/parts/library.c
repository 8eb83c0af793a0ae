#include "simple.h"

static long sum;

static void meet(__attribute__((unused)) struct item *item) { observe_meet(0, 2); }

static void add(struct item *item) { sum += item->number; }

long sum_below(long items) {
    run_simple((struct simple){.sizes.workers = 4, .items = items, .stage = meet, .sink = add});
    return sum;
}
