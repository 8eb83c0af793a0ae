/* usage: overlap LEAST.  Waits for so many calls of a stage at once, and prints the most that there were. */
#include <stdlib.h>

#include "simple.h"

static int least;

static void meet(struct item *item) {
    if (item->number < least) observe_meet(0, least);
    observe_busy(0, 1000);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    least = atoi(argv[1]);
    run_simple((struct simple){.items = 60, .stage = meet});
    printf("%d\n", observe_peak(0));
}
