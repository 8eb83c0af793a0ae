/* Each fix for memory that a replicated stage changes compiles, and gives the sequential output. */
/* { dg-additional-sources "parts/mixer.c" } */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define STAGE __attribute__((spar_stage))

enum { bins_count = 16, list_count = 1, work_count = 64 };

STAGE static void add(long *to, int i) {
    *to += i; /* { dg-error "'sum' is changed" } { dg-spar-fixes {reduce(+: sum)} serial } */
}

STAGE static void raise_to(double *best, int i) {
    double value = i * 37 % 101;
    if (value > *best) *best = value; /* { dg-error "'top' is changed" } { dg-spar-fixes {reduce(max: top)} serial } */
}

STAGE static void tally(int *counts, int i) {
    int k = i * i % bins_count;
    /* { dg-error "'bins' is changed" .+1 } { dg-spar-fixes {reduce(+: bins[COUNT])} serial } */
    counts[k] = counts[k] + 2;
}

static void totals(int *bins) {
    long sum = 5;
    double top = 0;
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        add(&sum, i);
        raise_to(&top, i);
        tally(bins, i);
    }
    printf("%ld %g %d\n", sum, top, bins[4]);
}

struct list {
    int count, *values;
};

static void append(struct list *list, int value) {
    /* { dg-error "'list.*' is changed" .+1 } { dg-spar-fixes {reduce(MERGE: list[COUNT])} serial } */
    list->values = realloc(list->values, (list->count + 1) * sizeof value);
    list->values[list->count++] = value;
}

void list_merge(struct list *into, struct list *from) {
    for (int i = 0; i < from->count; i++) append(into, from->values[i]);
    free(from->values);
}

STAGE static void collect(struct list *list, int i) {
    if (i % 3 == 0) append(list, i);
}

static void container(void) {
    struct list *list = calloc(1, sizeof *list);
#pragma spar stream
    for (int i = 0; i < 200; i++) collect(list, i);
    long sum = 0;
    for (int i = 0; i < list->count; i++) sum += list->values[i];
    printf("%d %ld\n", list->count, sum);
    free(list->values);
    free(list);
}

STAGE static int shuffle(int *table, int n) {
    for (int i = 0; i < 64; i++)
        /* { dg-error "'work' is changed" .+1 } { dg-spar-fixes {private(work[COUNT])} serial } */
        table[i] = n * i % 64;
    return table[table[n % 64]];
}

static int area[64];

/* No clause would reach a global that the stage names. */
STAGE static int mix(int n) {
    for (int i = 0; i < 64; i++)
        area[i] = n * i % 61; /* { dg-error "'area' is changed" } { dg-spar-fixes _Thread_local serial } */
    return area[area[n % 64]];
}

struct context {
    int factor, cells[8];
};

void context_init(struct context *context) { context->factor = 3; }

void context_fini(struct context *context) {}

STAGE static int scale(struct context *c, int n) {
    for (int i = 0; i < 8; i++)
        /* { dg-error "'context.*' is changed" .+1 } { dg-spar-fixes {scratch(context: INIT, FINI)} serial } */
        c->cells[i] = n * c->factor + i;
    return c->cells[n % 8];
}

struct arena {
    int capacity, *cells;
};

STAGE static int middle(struct arena *arena, int n) {
    if (n >= arena->capacity) {
        /* { dg-error "'arena.*' is changed" .+1 } { dg-spar-fixes {scratch(arena: INIT, FINI)} serial } */
        arena->cells = realloc(arena->cells, (n + 1) * sizeof n);
        arena->capacity = n + 1;
    }
    for (int i = 0; i <= n; i++) arena->cells[i] = i * n;
    return arena->cells[n / 2];
}

void arena_init(struct arena *arena) {}
void arena_fini(struct arena *arena) { free(arena->cells); }

static void growing_space(void) {
    struct arena arena = {0};
#pragma spar stream
    for (int i = 0; i < 200; i++) printf("%d\n", middle(&arena, i));
    arena_fini(&arena);
}

struct context context;

static void working_space(int *work) {
    context_init(&context);
#pragma spar stream
    for (int i = 0; i < 200; i++) printf("%d\n", shuffle(work, i) + mix(i) + scale(&context, i));
}

struct mixer *new_mixer(int factor);
STAGE int run_mixer(struct mixer *mixer, int n);
static struct mixer *mixer;

void mixer_init(struct mixer **copy) { *copy = new_mixer(5); }

void mixer_fini(struct mixer **copy) { free(*copy); }

static void handle(void) {
    mixer = new_mixer(5);
#pragma spar stream
    for (int i = 0; i < 200; i++)
        /* { dg-error "'mixer' is changed" .+1 } { dg-spar-fixes {scratch(mixer: INIT, FINI)} shared(mixer) serial } */
        printf("%d\n", run_mixer(mixer, i));
    free(mixer);
}

static long record(int amount) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static long recorded;
    pthread_mutex_lock(&lock);
    /* { dg-error "'recorded' is changed" .+1 } { dg-spar-fixes shared(record) serial } */
    long now = recorded += amount;
    pthread_mutex_unlock(&lock);
    return now;
}

STAGE static void note(int i) { record(i); }

static int calls;

STAGE static int counted(int i) {
    calls++; /* { dg-error "'calls' is changed" } { dg-spar-fixes _Atomic serial } */
    return i;
}

/* Its results depend on the order, so copies would change them. */
STAGE static unsigned draw(unsigned *state) {
    return *state = *state * 69069 + 1; /* { dg-error "'seed' is changed" } { dg-spar-fixes serial } */
}

static void state(void) {
    unsigned seed = 1;
#pragma spar stream
    for (int i = 0; i < 200; i++) {
        note(counted(i));
        printf("%u\n", draw(&seed));
    }
    printf("%ld %d\n", record(0), calls);
}

int main(void) {
    int bins[bins_count] = {[4] = 9};
    totals(bins);
    container();
    growing_space();
    working_space((int[work_count]){0});
    handle();
    state();
}
