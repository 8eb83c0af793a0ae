/* What every generated file starts with.  All arithmetic is on unsigned values, so that none is undefined. */
#include <complex.h>
#include <err.h>
#include <errno.h>
#include <error.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define STAGE(options) __attribute__((spar_stage options, unused)) static
#define HELPER __attribute__((unused)) static

enum { MOST_ITEMS = 1200, LENGTH = 5 };

typedef unsigned vector __attribute__((vector_size(16)));
typedef unsigned aligned __attribute__((aligned(128)));

struct pair {
    unsigned first;
    unsigned char second;
};

struct bits {
    unsigned low : 3, flag : 1;
    signed middle : 9;
    unsigned long high : 35;
};

struct large {
    unsigned head, filling[90], tail;
};

union word {
    unsigned whole;
    unsigned short half;
};

HELPER const unsigned constants[LENGTH] = {3, 14, 15, 92, 65};

HELPER unsigned mix(unsigned x) {
    x = (x ^ x >> 15) * 0x2c1b3c6du + 1;
    return x ^ x >> 13;
}

/* Lets later items overtake this one. */
HELPER unsigned dawdle(unsigned x) {
    if (mix(x) % 61 == 0) usleep(50);
    return mix(x + 1);
}

HELPER unsigned weigh(struct large value) { return value.head + value.filling[7] * 3 + value.tail; }
HELPER bool take(unsigned *position, unsigned count) { return ++*position <= count; }
HELPER void stir(unsigned *state, unsigned x) { *state = *state * 5 + x; }
HELPER void announce(unsigned *value) { printf("cleanup %u\n", *value); }
HELPER void release(unsigned **values) { free(*values); }
HELPER void merge(struct pair *into, struct pair *from) { into->first += from->first; }

HELPER void fill(unsigned *values, unsigned x) {
    for (int k = 0; k < LENGTH; k++) values[k] = x + k;
}

HELPER unsigned digest(const unsigned *values, unsigned count) {
    unsigned hash = 0;
    while (count--) hash = hash * 31 + values[count];
    return hash;
}

HELPER void end_if(bool ends, unsigned x) {
    if (!ends) return;
    if (x % 3 == 0) exit(x % 100);
    if (x % 3 == 1) errx(x % 100, "errx");
    error(x % 100 + 1, 0, "error");
}

struct engine {
    struct engine *self;
    unsigned *space;
};

HELPER void start(struct engine *engine) { *engine = (struct engine){engine, malloc(LENGTH * sizeof(unsigned))}; }
HELPER void stop(struct engine *engine) { free(engine->space); }

STAGE(("serial"))
unsigned advance(unsigned *state, unsigned x) { return *state = *state * 3 + dawdle(x); }
STAGE()
void rework(unsigned values[LENGTH], unsigned x) { values[x % LENGTH] += dawdle(x); }
STAGE()
void overwrite(unsigned *value, unsigned x) { *value = dawdle(x); }
STAGE()
void add_to(unsigned *total, unsigned x) { *total += dawdle(x); }
STAGE()
unsigned or_end(unsigned x, bool ends) { return dawdle(x), end_if(ends, x), x; }

STAGE()
unsigned or_fail(unsigned x) {
    if (dawdle(x) % 4 == 0) errno = x % 3 * 20;
    return x % 7 ? x : (unsigned)close(-1);
}

STAGE()
unsigned drive(struct engine *engine, unsigned x) {
    fill(engine->self->space, x);
    return dawdle(x) + digest(engine->space, LENGTH);
}

STAGE()
unsigned inner_step(unsigned x) { return mix(x); }

STAGE()
unsigned inner_stream(unsigned x) {
#pragma spar stream
    for (unsigned k = 0, start = x; k < start % 64 / 60 * 9; k++) x = x * 3 + inner_step(start + k);
    return x;
}

/* A program runs its loop over `count` items; about one item in `rarity` takes each way out. */
typedef unsigned program(unsigned count, unsigned rarity, unsigned salt);

/* In a process of its own, since it may exit. */
HELPER void run(unsigned seed, program *loop) {
    static const unsigned runs[][2] = {{0, 50}, {1, 50}, {30, 1000}, {MOST_ITEMS, 2000}, {60, 40}, {60, 20}, {9, 3}};
    int status;
    printf("seed %u\n", seed);
    fflush(stdout);
    if (fork() == 0) {
        alarm(60);
        for (unsigned k = 0; k < sizeof runs / sizeof *runs; k++)
            printf("result %u\n", loop(runs[k][0], runs[k][1], k));
        exit(0);
    }
    wait(&status);
    printf("status %d\n", status);
    if (!WIFEXITED(status)) errx(1, "seed %u ended by signal %d", seed, WTERMSIG(status));
}
