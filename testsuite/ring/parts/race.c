/* Two calls of a stage write one variable, with nothing to order them. */
#include "simple.h"

static volatile long last;
static int arrived;

static void meet(int count) {
    __atomic_add_fetch(&arrived, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&arrived, __ATOMIC_RELAXED) < count) observe_sleep(100);
}

static void race(struct item *item) {
    meet(2);
    observe_sleep(1000 * (int)item->number);
    last = item->number;
    meet(4);
}

int main(void) { run_simple((struct simple){.items = 2, .stage = race}); }
