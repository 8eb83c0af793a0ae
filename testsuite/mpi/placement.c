/* Which rank runs a stage, and how many calls run at once. */
/* { dg-spar-compare mpi mpi-alone } */
#include "parts/intervals.h"
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static void expect_root(void) { observe_expect(observe_rank() == 0, "this runs on rank 0"); }

struct trail {
    int value, rank;
    unsigned long address;
};

SPAR_STAGE static void begin(struct trail *trail) {
    observe_remote();
    observe_sleep(1000);
    trail->rank = observe_rank(), trail->address = (unsigned long)trail, trail->value *= 3;
}

SPAR_STAGE static void carry_on(struct trail *trail) {
    observe_expect(trail->rank == observe_rank() && trail->address == (unsigned long)trail,
                   "an item stays where it is");
    trail->value++;
}

static void adjacent(void) {
    int ranks = 0, sum = 0;
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        expect_root();
        struct trail trail = {i};
        begin(&trail);
        trail.value ^= 5;
        carry_on(&trail);
        expect_root();
        ranks |= 1 << trail.rank, sum += trail.value;
    }
    observe_expect(observe_rank_count() == 1 || ranks == 6, "both serving ranks work");
    printf("%d\n", sum);
}

SPAR_STAGE static int away(int x) {
    observe_remote();
    return x * 3 + 1;
}

static atomic_int local_calls;

SPAR_STAGE_WITH("local")
static int on_root(void *opaque, int (*function)(int), long *total, int x) {
    expect_root();
    observe_meet(0, 2);
    local_calls++;
    __atomic_fetch_add(total, x, __ATOMIC_RELAXED);
    return function(*(int *)opaque - x);
}

SPAR_STAGE_WITH("serial")
static int in_order(FILE *log, int x) {
    static int previous;
    expect_root();
    fprintf(log, "%d\n", x);
    return previous = (previous + x) % 1000;
}

static void local_and_serial(void) {
    int base = 7, sum = 0;
    long total = 0;
#pragma spar stream shared(total)
    for (int i = 0; i < 60; i++) sum += away(in_order(stdout, away(on_root(&base, abs, &total, away(i)))));
    printf("%d %ld %d\n", sum, total, local_calls);
}

static struct interval stay(int microseconds) {
    observe_remote();
    return timed_sleep(microseconds);
}

SPAR_STAGE_WITH("replicate(1)")
static struct interval one(void) { return stay(1000); }
SPAR_STAGE_WITH("replicate(3)")
static struct interval three(void) { return stay(2000); }

static void replicas(void) {
    struct interval calls[CALLS];
#pragma spar stream
    for (int i = 0; i < CALLS; i++) calls[i] = one();
    observe_expect(most_at_once(calls) == 1, "replicate(1) holds over all ranks");
#pragma spar stream
    for (int i = 0; i < CALLS; i++) calls[i] = three();
    observe_expect(most_at_once(calls) <= 3, "replicate(3) holds over all ranks");
}

/* The source blocks until the sink has answered the whole of the last burst. */
static void request_and_reply(int burst) {
    int replies[2];
    if (pipe(replies)) abort();
    int from_sink = replies[0], to_source = replies[1];
#pragma spar stream
    for (int i = 0; i < 20 * burst; i++) {
        char token;
        if (i && i % burst == 0 && read(from_sink, &token, 1) != 1) abort();
        printf("%d\n", away(i));
        if ((i + 1) % burst == 0 && write(to_source, "", 1) != 1) abort();
    }
    close(from_sink), close(to_source);
}

SPAR_STAGE static int anywhere(int x) {
    observe_sleep(100);
    return x * x;
}

static int sum_of_squares(int count) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < count; i++) sum += anywhere(i);
    return sum;
}

SPAR_STAGE static int with_inner_stream(int count) {
    observe_remote();
    return sum_of_squares(count);
}

static void *in_thread(void *sum) {
    for (int run = 0; run < 10; run++) *(int *)sum += sum_of_squares(30);
    return NULL;
}

static void several_streams(void) {
#pragma spar stream
    for (int i = 0; i < 20; i++) printf("%d\n", sum_of_squares(with_inner_stream(i) % 9));

    pthread_t threads[3];
    int sums[3] = {0};
    for (int k = 0; k < 3; k++) pthread_create(&threads[k], NULL, in_thread, &sums[k]);
    for (int k = 0; k < 3; k++) pthread_join(threads[k], NULL), printf("%d\n", sums[k]);
}

int main(void) {
    expect_root();
    adjacent();
    local_and_serial();
    replicas();
    request_and_reply(1);
    request_and_reply(7);
    several_streams();
    adjacent();
}
