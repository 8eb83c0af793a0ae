#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "simple.h"

enum { WORKERS = 4, FEW = 8 * WORKERS, LARGE_BYTES = 1 << 20, LARGE_ITEMS = 600 };

static long first_large;
static atomic_long alive, most_alive;

static void fill(struct item *item) {
    if (item->number < first_large) return;
    CHECK(item->data = malloc(LARGE_BYTES));
    memset(item->data, 1, LARGE_BYTES);
    long count = ++alive;
    if (count > most_alive) most_alive = count;
}

static void release_slowly(struct item *item) {
    if (!item->data) return;
    observe_sleep(300);
    free(item->data);
    alive--;
}

static long peak(long cheap_items, struct simple simple) {
    first_large = cheap_items;
    most_alive = 0;
    simple.sizes.workers = WORKERS;
    simple.items = cheap_items + LARGE_ITEMS;
    simple.sink = release_slowly;
    run_simple(simple);
    return most_alive;
}

int main(void) {
    run_simple((struct simple){.items = 20000000});
    for (int i = 0; i < 20000; i++) run_simple((struct simple){.items = 8});
    CHECK(observe_peak_rss_mb() < 32);

    CHECK(peak(0, (struct simple){.source = fill}) <= FEW);
    CHECK(peak(0, (struct simple){.stage = fill}) <= FEW);
    CHECK(peak(100000, (struct simple){.source = fill, .sizes.window = 3}) <= 3);
    /* How soon the change is seen depends on the machine's load. */
    CHECK(peak(100000, (struct simple){.source = fill}) < LARGE_ITEMS / 2);
    CHECK(peak(100000, (struct simple){.stage = fill}) < LARGE_ITEMS / 2);
}
