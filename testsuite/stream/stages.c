/* Stage options, and the ways to declare and call a stage. */
/* { dg-spar-compare threads serial } */
/* { dg-additional-sources "parts/elsewhere.c" } */
#include "parts/uneven.h"
#include <stdarg.h>
#include <stdio.h>

__attribute__((spar_stage)) void fill_elsewhere(int *out, const int *in);
__attribute__((spar_stage("serial"))) int count_elsewhere(int step);

__attribute__((spar_stage("replicate(7)"))) static int more_than_workers(int x) {
    observe_meet(0, 7);
    observe_busy(0, 100);
    return x + 1;
}

__attribute__((spar_stage("replicate(2), local"))) static int two_at_most(int x) {
    observe_meet(1, 2);
    observe_busy(1, 200);
    return x * 2;
}

__attribute__((spar_stage("serial"))) static unsigned running_hash(unsigned x) {
    static unsigned hash;
    observe_busy(2, 50);
    return hash = hash * 31 + x;
}

__attribute__((spar_stage("serial"))) static void accumulate(long *total, int x) { *total = *total * 3 % 1009 + x; }

__attribute__((spar_stage("serial"))) static long next_state(long state, int x) { return (state * 5 + x) % 9973; }

static void limits(void) {
#pragma spar stream
    for (int i = 0; i < 60; i++) printf("%u\n", running_hash(two_at_most(more_than_workers(i))));
#pragma spar stream
    for (int i = 0; i < 40; i++) printf("%d\n", two_at_most(scramble(two_at_most(i))));
    observe_expect(observe_peak(0) == 7, "replicate(7) runs seven calls at once");
    observe_expect(observe_peak(1) == 2, "replicate(2) runs two calls at once, wherever it is called");
    observe_expect(observe_peak(2) == 1, "a serial stage runs alone");
}

static void serial_state(void) {
    long total = 1, state = 2;
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        int x = scramble(i);
        accumulate(&total, x);
        x = scramble(x);
        state = next_state(state, x);
        printf("%ld %ld %d\n", total, state, scramble(state));
    }
#pragma spar stream
    for (int i = 0; i < 60; i++) printf("%u\n", i % 2 ? running_hash(running_hash(i)) : running_hash(-i));
    printf("%ld %ld\n", total, state);
}

/* Fused stages share an item's thread. */
static _Thread_local int last_item;
__attribute__((spar_stage)) static int first_half(int x) { return last_item = x; }
__attribute__((spar_stage)) static int second_half(int x) { return x + last_item; }

static void fusion(void) {
#pragma spar stream
    for (int i = 0; i < 200; i++) printf("%d\n", second_half(scramble(first_half(i)) * 2 + 1));
}

static void serial_code_between(void) {
    int previous = 0;
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        int x = scramble(i), step = x > previous ? x - previous : previous - x;
        previous = x;
        printf("%d\n", step);
        scramble(step);
    }
}

static void other_file(void) {
#pragma spar stream
    for (int i = 0; i < 60; i++) {
        int in = i, out;
        fill_elsewhere(&out, &in);
        printf("%d\n", count_elsewhere(out));
    }
}

static int declared_late(int x);

static void late_declaration(void) {
    unsigned sum = 0;
#pragma spar stream
    for (int i = 0; i < 60; i++) sum = sum * 31 + declared_late(i);
    printf("%u\n", sum);
}

__attribute__((spar_stage)) static int declared_late(int x) {
    observe_meet(3, 2);
    return x ^ 5;
}

__attribute__((spar_stage)) static double variadic(int count, ...) {
    va_list terms;
    double sum = 0;
    va_start(terms, count);
    while (count--) sum += va_arg(terms, double);
    va_end(terms);
    return sum;
}

__attribute__((spar_stage, const)) static int constant(int x) { return x * 3; }
__attribute__((spar_stage, always_inline)) static inline int inlined(int x) { return x + 9; }
__attribute__((spar_stage)) static int nullary(void) { return 4; }

static void signatures(void) {
    int (*pointer)(int) = scramble;
#pragma spar stream
    for (int i = 0; i < 30; i++)
        printf("%g %d %d\n", variadic(3, i / 2.0, 0.25f, 1.0), constant(i) + constant(i) + nullary(),
               pointer(inlined(i)));
}

int main(void) {
    limits();
    serial_state();
    fusion();
    serial_code_between();
    other_file();
    late_declaration();
    signatures();
    printf("%d %u\n", scramble(3), running_hash(1));
}
