/* Set-up and merge functions that are stages run on the workers, several at once; each copy is ended exactly once. */
/* { dg-do run } */
/* { dg-options "-O2" } */
#include "observe.h"
#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct tally {
    long *sum;
};

static atomic_int started, finished, merges_running, most_merges;

__attribute__((spar_stage)) static void start(int *tool) {
    assert(*tool == 0);
    *tool = ++started;
    observe_meet(0, 2);
}

__attribute__((spar_stage)) static void finish(int *tool) {
    assert(*tool > 0);
    *tool = 0;
    finished++;
}

__attribute__((spar_stage)) static void merge(struct tally *into, struct tally *from) {
    int running = ++merges_running;
    if (running > most_merges) most_merges = running;
    usleep(100000);
    merges_running--;
    if (!into->sum) into->sum = calloc(1, sizeof *into->sum);
    if (from->sum) *into->sum += *from->sum;
    free(from->sum);
}

__attribute__((spar_stage)) static void use(const int *tool) {
    assert(*tool > 0);
    usleep(1000);
}

__attribute__((spar_stage)) static void add(struct tally *tally, int item) {
    observe_meet(1, 4);
    usleep(1000);
    if (!tally->sum) tally->sum = calloc(1, sizeof *tally->sum);
    *tally->sum += item;
}

int main(void) {
    int tool = 0;
#pragma spar stream scratch(tool : start, finish)
    for (int i = 0; i < 100; i++) use(&tool);
    assert(started >= 2 && finished == started);

    struct tally tally = {0};
#pragma spar stream reduce(merge : tally) workers(8)
    for (int i = 0; i < 200; i++) add(&tally, i);
    assert(*tally.sum == 19900 && most_merges >= 2);
    free(tally.sum);
}
