/* Items whose addresses do not meet overlap, whatever the compiler could prove. */
/* { dg-spar-compare threads } */
#include "observe.h"
#include <pthread.h>
#include <spar.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 8, TILE = 2 };

struct totals {
    pthread_mutex_t lock;
    long count;
};

struct job {
    int left, top;
    int *pixels;
    const int *weights;
    struct totals *totals;
};

SPAR_STAGE static void fill_tile(const struct job *job, int width, int place) {
    observe_meet(place, 2);
    for (int y = job->top; y < job->top + TILE; y++)
        for (int x = job->left; x < job->left + TILE && x < width; x++) job->pixels[y * width + x] += job->weights[x];
}

SPAR_STAGE static void fill_column(int *pixels, int width, int height, int x) {
    observe_meet(1, 2);
    for (int y = 0; y < height; y++) pixels[y * width + x] += x;
}

SPAR_STAGE static void copy_row(const int *in, int *out, int width, int place) {
    observe_meet(place, 2);
    while (width--) *out++ += *in++;
}

SPAR_STAGE static void count(struct job *job) {
    observe_meet(4, 2);
    pthread_mutex_lock(&job->totals->lock);
    job->totals->count += job->left;
    pthread_mutex_unlock(&job->totals->lock);
}

/* All items claim one counter, but only wait when they come to it. */
SPAR_STAGE static void count_last(struct job *job) {
    observe_meet(6, 2);
    job->totals->count = job->totals->count * 2 + job->left;
}

/* The first two items have one key.  The second waits, and the third goes ahead of it. */
SPAR_STAGE static void bump(int *cell, int item) {
    *cell = *cell * 2 + item;
    if (item != 1) observe_meet(5, 2);
}

static void run(struct job *jobs, int *pixels, const int *other, int width, const int *keys) {
#pragma spar stream
    for (int i = 0; i < width / TILE; i++) fill_tile(&jobs[i], width, 0);
#pragma spar stream
    for (int x = 0; x < width; x++) fill_column(pixels, width, SIDE, x);
#pragma spar stream
    for (int y = 0; y < SIDE; y++) copy_row(other + y * width, pixels + y * width, width, 2);
#pragma spar stream
    for (int y = 0; y < SIDE; y++) copy_row(pixels + y * width, pixels + y * width, width, 3);
#pragma spar stream
    for (int i = 0; i < width / TILE; i++) count(&jobs[i]);
#pragma spar stream
    for (int i = 0; i < width / TILE; i++) count_last(&jobs[i]);
#pragma spar stream
    for (int i = 0; i < 3; i++) bump(&pixels[keys[i]], i);
}

int main(void) {
    static int images[2][SIDE * SIDE], weights[SIDE] = {3, 1, 4, 1, 5, 9, 2, 6};
    struct totals totals = {PTHREAD_MUTEX_INITIALIZER, 0};
    struct job jobs[SIDE / TILE];
    for (int i = 0; i < SIDE / TILE; i++) jobs[i] = (struct job){i * TILE, 0, images[0], weights, &totals};
    images[1][9] = 7;
    run(jobs, images[0], images[1], SIDE, (const int[]){4, 4, 5});
    for (int i = 0; i < SIDE * SIDE; i++) printf("%d ", images[0][i]);
    printf("%ld\n", totals.count);
}
