/* Streams inside streams, beside one another, and in several threads. */
/* { dg-spar-compare threads serial } */
#include "parts/uneven.h"
#include <pthread.h>
#include <stdio.h>

static unsigned digest(int start, int count) {
    unsigned hash = 0;
#pragma spar stream
    for (int i = start; i < 1000; i++) {
        hash = hash * 31 + scramble(i);
        if (i == start + count) break;
    }
    return hash;
}

__attribute__((spar_stage)) static unsigned digest_stage(int x) { return digest(x, 5); }
__attribute__((spar_stage("serial"))) static unsigned serial_digest(unsigned x) { return digest(x % 100, 3); }

static void in_every_part(void) {
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        unsigned x = digest(i, 2);
        x = serial_digest(x + digest_stage(i));
        printf("%u\n", x + digest(x % 100, 4));
    }
}

__attribute__((spar_stage)) static long count_paths(int depth) {
    long total = 1;
#pragma spar stream
    for (int i = 0; i < depth; i++) total = total * 3 % 1000003 + count_paths(i);
    return total;
}

static void in_a_row(void) {
    int values[40], x = 0, carried = 0;
    for (int round = 0; round < 30; round++) {
#pragma spar stream
        for (int i = 0; i < round; i++) values[i] = x = scramble(i + carried);
#pragma spar stream
        for (int i = 0; i < round; i++) {
            x = values[i];
            carried = (carried + scramble(x)) % 100;
        }
        if (round % 2) {
#pragma spar stream
            while (x > 900) printf("%d\n", scramble(x -= 30));
        }
        printf("%d %d\n", x, carried);
    }
}

/* Nothing but the loop names `calls`, which must still keep its value from one run to the next. */
static void only_named_inside(void) {
    int calls = 0;
    for (int round = 0; round < 5; round++) {
#pragma spar stream
        for (int i = 0; i < 20; i++) {
            int x = scramble(calls++);
            printf("%d\n", x);
            if (i == 3 + round) break;
        }
    }
}

static void *run_in_thread(void *argument) {
    unsigned *result = argument;
    for (int round = 0; round < 5; round++) *result += digest(*result % 100, 40) + count_paths(4);
    return NULL;
}

static void in_threads(void) {
    pthread_t threads[4];
    unsigned results[4] = {1, 2, 3, 4};
    for (int t = 0; t < 4; t++) pthread_create(&threads[t], NULL, run_in_thread, &results[t]);
    for (int t = 0; t < 4; t++) pthread_join(threads[t], NULL), printf("%u\n", results[t]);
}

static inline __attribute__((always_inline)) int inlined_stream(int count) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < count; i++) sum += scramble(i);
    return sum;
}

int main(void) {
    in_every_part();
    printf("%ld\n", count_paths(8));
    in_a_row();
    only_named_inside();
    in_threads();
    printf("%d %d\n", inlined_stream(5), inlined_stream(50));
}
