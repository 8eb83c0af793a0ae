/* shared(f) vouches for the statics of f and of its callees, which no clause could name. */
/* { dg-spar-compare threads } */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void add(long *to, long amount) { *to += amount; }

static long tally(long amount) {
    static long total;
    pthread_mutex_lock(&lock);
    add(&total, amount);
    long seen = total;
    pthread_mutex_unlock(&lock);
    return seen;
}

static int twice(int i) {
    static _Thread_local volatile int work;
    work = i;
    return work + work;
}

__attribute__((spar_stage)) static int square(int i) {
    tally(i);
    return i * i + (rand() < 0);
}

int main(void) {
#pragma spar stream shared(tally, rand)
    for (int i = 0; i < 100; i++) printf("%d\n", square(i));
    int out[100];
#pragma spar gpu shared(tally, rand, twice)
    for (int i = 0; i < 100; i++) {
        tally(i);
        out[i] = twice(i) + (rand() < 0);
    }
    printf("%ld %d\n", tally(0), out[99]);
}
