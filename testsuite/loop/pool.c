/* Iterations overlap, each runs once, and loops may be entered from several threads and from inside each other.  */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <pthread.h>
#include <stdio.h>

enum { ROWS = 37, COLUMNS = 1031, CALLERS = 3 };
static int visits[CALLERS][ROWS][COLUMNS];

static void visit_row(int n, int row[n]) {
#pragma spar gpu
    for (int x = 0; x < n; x++) row[x]++;
}

static void *visit_all(void *data) {
    int(*grid)[COLUMNS] = data;
    for (int round = 0; round < 50; round++) {
#pragma spar gpu
        for (int y = 0; y < ROWS; y++) visit_row(COLUMNS, grid[y]);
#pragma spar gpu collapse(2)
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++) grid[y][x]++;
    }
    return NULL;
}

int main(void) {
    int total = 0;
#pragma spar gpu
    for (int i = 0; i < 8; i++) {
        observe_meet(0, 2);
        __atomic_fetch_add(&total, i, __ATOMIC_RELAXED);
    }

    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) pthread_create(&callers[i], NULL, visit_all, visits[i]);
    int wrong = 0;
    for (int i = 0; i < CALLERS; i++) {
        pthread_join(callers[i], NULL);
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < COLUMNS; x++) wrong += visits[i][y][x] != 100;
    }
    printf("%d %d\n", total, wrong);
}
