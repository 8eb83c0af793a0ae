#include "simple.h"

enum { WORKERS = 3 };

static long first_expensive;
static int slot;

static void meet_if_expensive(struct item *item) {
    if (item->number >= first_expensive) observe_meet(slot, WORKERS);
}

static void run_with_expensive_items(long cheap_items, long expensive_items) {
    first_expensive = cheap_items;
    run_simple(
        (struct simple){.sizes.workers = WORKERS, .items = cheap_items + expensive_items, .stage = meet_if_expensive});
    slot += expensive_items != 0;
}

int main(void) {
    run_with_expensive_items(100000, WORKERS);
    run_with_expensive_items(100001, WORKERS);
    for (long cheap_items = 0; cheap_items < 3; cheap_items++) {
        for (int i = 0; i < 1000; i++) run_with_expensive_items(8, 0);
        run_with_expensive_items(cheap_items, WORKERS);
    }
}
