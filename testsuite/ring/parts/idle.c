#include <sys/resource.h>

#include "simple.h"

enum { ITEMS = 50000, SETTLING_MICROSECONDS = 50000, WATCHED_MICROSECONDS = 100000 };

static long sleeps(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

/* A loaded machine may be slow to finish the other items, so there are several tries. */
static void expect_quiet(void) {
    for (int tries = 20;; tries--) {
        CHECK(tries > 0);
        observe_sleep(SETTLING_MICROSECONDS);
        double cpu = observe_cpu_seconds();
        long before = sleeps();
        observe_sleep(WATCHED_MICROSECONDS);
        if (observe_cpu_seconds() - cpu < 0.005 && sleeps() - before < 5) return;
    }
}

static void block_midway(struct item *item) {
    if (item->number == ITEMS / 2) expect_quiet();
}

int main(void) {
    run_simple((struct simple){.items = ITEMS, .source = block_midway});
    run_simple((struct simple){.items = ITEMS, .stage = block_midway});
    run_simple((struct simple){.items = ITEMS, .sink = block_midway});
    expect_quiet();
    for (int i = 0; i < 10000; i++) run_simple((struct simple){.items = 8});
    expect_quiet();
}
