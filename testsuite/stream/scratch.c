/* The clauses scratch and shared. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct engine {
    struct engine *self;
    int *memory;
    int is_busy;
};

static atomic_int started, stopped;

static void start(struct engine *engine) {
    if (engine->self || engine->memory) abort();
    engine->self = engine;
    engine->memory = malloc(sizeof *engine->memory);
    started++;
}

static void stop(struct engine *engine) {
    free(engine->memory);
    stopped++;
}

__attribute__((spar_stage)) static int drive(struct engine *engine, int x) {
    if (engine->self != engine || engine->is_busy++) abort();
    *engine->memory = x;
    observe_meet(0, 2);
    dawdle(x);
    engine->is_busy--;
    return *engine->memory * 2;
}

static int engines(int count, int last) {
    struct engine engine = {0};
    start(&engine);
    int i;
#pragma spar stream scratch(engine : start, stop)
    for (i = 0; i < count; i++) {
        int x = drive(&engine, drive(&engine, i));
        printf("%d\n", x);
        if (i == last) break;
    }
    stop(&engine);
    return i;
}

__attribute__((spar_stage)) static int digits(char *space, int size, int x) {
    int length = snprintf(space, size, "%d", x), sum = 0;
    dawdle(x);
    while (length--) sum += space[length] - '0';
    return sum;
}

struct memo {
    int key, value;
};

static struct memo memo;

__attribute__((spar_stage)) static int memoised(struct memo *known, int x) {
    if (known->key != x) *known = (struct memo){x, x * x};
    return known->value;
}

static void plain_space(int size) {
    char fixed[16], variable[size];
#pragma spar stream scratch(fixed, memo) scratch(variable)
    for (int i = 0; i < 60; i++) {
        int x = digits(fixed, sizeof fixed, i * 991) + digits(variable, size, i * 77);
        printf("%d\n", memoised(&memo, x));
    }
}

struct ledger {
    pthread_mutex_t lock;
    long total;
};

static long counts[4];

__attribute__((spar_stage)) static void enter(struct ledger *ledger, int x) {
    pthread_mutex_lock(&ledger->lock);
    ledger->total += x;
    counts[x % 4]++;
    pthread_mutex_unlock(&ledger->lock);
}

__attribute__((spar_stage)) static void store(int *table, int x) { table[x * 7 % 60] = x; }

static void shared(void) {
    struct ledger ledger = {PTHREAD_MUTEX_INITIALIZER, 0}, *pointer = &ledger;
    int table[60];
#pragma spar stream shared(ledger, counts, table)
    for (int i = 0; i < 60; i++) enter(&ledger, i), store(table, i);
#pragma spar stream shared(pointer) shared(counts)
    for (int i = 0; i < 60; i++) enter(pointer, scramble(i));
    printf("%ld %ld %d\n", ledger.total, counts[1], table[59]);
}

int main(void) {
    printf("%d\n", engines(50, -1));
    printf("%d\n", engines(50, 20));
    printf("%d\n", engines(0, -1));
    observe_expect(started > 3, "workers have engines of their own");
    printf("%d\n", started - stopped);
    plain_space(20);
    shared();
}
