/* Bursts of items, each of which starts only after the last one's replies. */
#include <semaphore.h>
#include <time.h>

#include "simple.h"

static long burst;
static sem_t replies;

static void await_replies(struct item *item) {
    if (item->number == 0 || item->number % burst) return;
    struct timespec deadline = {.tv_sec = time(NULL) + 20};
    CHECK(sem_timedwait(&replies, &deadline) == 0);
}

static void reply(struct item *item) {
    if ((item->number + 1) % burst == 0) sem_post(&replies);
}

static void run_without_blocking(long items) {
    for (int i = 0; i < 100; i++) run_simple((struct simple){.items = items});
    sem_init(&replies, 0, 0);
}

int main(void) {
    static const long bursts[] = {1, 2, 37, 5003};
    for (size_t i = 0; i < sizeof bursts / sizeof *bursts; i++) {
        burst = bursts[i];
        sem_init(&replies, 0, 0);
        run_simple((struct simple){.items = 50 * burst, .source = await_replies, .sink = reply});
        sem_init(&replies, 0, 0);
        run_simple((struct simple){.sizes.workers = 1, .items = 50 * burst, .stage = await_replies, .sink = reply});
    }
    /* Earlier runs that never blocked must not make a run forget to look. */
    for (size_t i = 0; i < sizeof bursts / sizeof *bursts; i++) {
        burst = bursts[i];
        run_without_blocking(4 * burst);
        run_simple((struct simple){.items = 4 * burst, .source = await_replies, .sink = reply});
        run_without_blocking(4 * burst);
        run_simple((struct simple){.sizes.workers = 1, .items = 4 * burst, .stage = await_replies, .sink = reply});
    }
}
