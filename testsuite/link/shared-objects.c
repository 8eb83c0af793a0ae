/* A stage in another file claims what its summary says that it touches: no less, and no more. */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/jobs.c" } */
#include <stdio.h>

#include "parts/jobs.h"

enum { JOBS = 40 };

static void run(struct job *jobs) {
#pragma spar stream
    for (int i = 0; i < JOBS; i++) add_to_totals(&jobs[i]);
#pragma spar stream
    for (struct job *job = jobs; job; job = job->next) add_previous(job);
#pragma spar stream
    for (int i = 0; i < JOBS; i++) scale_by_totals(&jobs[i]);
#pragma spar stream
    for (int i = 0; i < JOBS; i++) count_under_lock(&jobs[i]);
}

int main(void) {
    static struct totals totals[2] = {{PTHREAD_MUTEX_INITIALIZER, 0}, {PTHREAD_MUTEX_INITIALIZER, 0}};
    static struct job jobs[JOBS];
    for (int i = 0; i < JOBS; i++)
        jobs[i] = (struct job){i, 0, &totals[i > 30], i ? &jobs[i - 1] : NULL, i + 1 < JOBS ? &jobs[i + 1] : NULL};
    run(jobs);
    printf("%ld %ld %ld\n", totals[0].sum, totals[1].sum, jobs[JOBS - 1].result);
}
