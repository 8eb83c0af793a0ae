/* The clauses scratch, reduce, unordered and window, with stages on other ranks. */
/* { dg-spar-compare mpi threads } */
#include "parts/common.h"

/* None of this could travel. */
struct engine {
    void *memory;
    int (*step)(int);
    int rank;
    bool is_busy;
};

static int cube(int x) { return x * x * x; }

static void start(struct engine *engine) {
    observe_expect(!engine->memory, "scratch starts zeroed");
    *engine = (struct engine){malloc(sizeof(int)), cube, observe_rank(), false};
}

static void stop(struct engine *engine) {
    observe_expect(engine->rank == observe_rank(), "scratch ends on the rank where it began");
    free(engine->memory);
}

SPAR_STAGE static int drive(struct engine *engine, char space[16], int x) {
    observe_remote();
    observe_expect(engine->rank == observe_rank() && !engine->is_busy, "each worker on each rank has its own scratch");
    engine->is_busy = true;
    *(int *)engine->memory = snprintf(space, 16, "%d", engine->step(x));
    observe_sleep(200);
    engine->is_busy = false;
    return *(int *)engine->memory + space[0];
}

static void scratch(int count) {
    struct engine engine = {0};
    char space[16];
    start(&engine);
#pragma spar stream scratch(engine : start, stop) scratch(space)
    for (int i = 0; i < count; i++) printf("%d\n", drive(&engine, space, i));
    stop(&engine);
}

SPAR_STAGE static int scramble(int x) {
    observe_remote();
    return x * 7919 % 1009;
}

SPAR_STAGE static void tally(long *sum, unsigned *product, int *least, double *most, int x) {
    observe_remote();
    *sum += x, *product *= x | 1;
    if (x + 5 < *least) *least = x + 5;
    if (-x - 0.5 > *most) *most = -x - 0.5;
}

static void operators(int count) {
    long sum = 1000;
    unsigned product = 3, common = 0xffff0, any_bit = 1 << 20, parity = 9;
    int least = 5000;
    double most = -5000;
    bool all = true, any = false;
#pragma spar stream reduce(+ : sum) reduce(* : product) reduce(min : least) reduce(max : most) reduce(& : common) reduce(| : any_bit) reduce(^ : parity) reduce(&& : all) reduce(|| : any)
    for (int i = 0; i < count; i++) {
        sum += 2;
        int x = scramble(i + 1);
        common &= ~(1u << x % 9), any_bit |= 1 << x % 7, parity ^= x;
        all = all && i != 17, any = any || i == 23;
        tally(&sum, &product, &least, &most, x);
    }
    printf("%ld %u %d %g %x %x %x %d %d\n", sum, product, least, most, common, any_bit, parity, all, any);
}

SPAR_STAGE static void bin(int count, long bins[count], int x) {
    observe_remote();
    bins[x * 7919 % count] += x;
}

static void arrays(int count) {
    long fixed[4] = {50}, *heap = calloc(count, sizeof *heap);
#pragma spar stream reduce(+ : fixed, heap[count])
    for (int i = 0;; i++) {
        if (i == 90) break;
        bin(4, fixed, i), bin(count, heap, i);
    }
    unsigned long digest = 0;
    for (int k = 0; k < count; k++) digest = mix(mix(digest, heap[k]), fixed[k % 4]);
    printf("%lx\n", digest);
    free(heap);
}

struct names {
    int count;
    char **each SPAR_LEN("count");
};

static void push(struct names *names, char *name) {
    names->each = realloc(names->each, (names->count + 1) * sizeof name);
    names->each[names->count++] = name;
}

static void merge(struct names *into, struct names *from) {
    for (int k = 0; k < from->count; k++) push(into, from->each[k]);
    free(from->each);
}

SPAR_STAGE static void enrol(struct names *names, int x) {
    observe_remote();
    push(names, numbered("name", x * x));
}

static void merged(int count) {
    struct names names = {0};
    push(&names, numbered("name", 1));
#pragma spar stream reduce(merge : names)
    for (int i = 0; i < count; i++) enrol(&names, i);
    long sum = 0;
    for (int k = 0; k < names.count; k++) sum += atoi(names.each[k] + strlen("name")), free(names.each[k]);
    printf("%d %ld\n", names.count, sum);
    free(names.each);
}

static void windows(int size) {
    long sum = 0;
#pragma spar stream unordered window(size)
    for (int i = 0; i < 100; i++) sum += scramble(i);
#pragma spar stream workers(1) window(size)
    for (int i = 0; i < 100; i++) sum = sum * 3 % 100003 + scramble(i);
    printf("%ld\n", sum);
}

int main(void) {
    for (int count = 0; count < 100; count = count * 8 + 1) scratch(count), operators(count), merged(count);
    arrays(7);
    arrays(50000);
    windows(2);
    windows(5);
}
