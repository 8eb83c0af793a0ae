#include <err.h>

#include "simple.h"

static void read_input(struct item *item) {
    if (item->number == 6) getchar();
}

static void refuse(struct item *item) {
    if (item->number != 5) return;
    observe_sleep(20000);
    errx(7, "item %ld", item->number);
}

static void print(struct item *item) { printf("%ld\n", item->number); }

int main(void) { run_simple((struct simple){.items = 10, .source = read_input, .stage = refuse, .sink = print}); }
