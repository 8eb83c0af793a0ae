/* No value passes through a thread-local between the workers and the code around them. */
#include "parts/stages.h"

static _Thread_local int skipped, failed, seed, seen, tidy;
static _Thread_local char *cache;

STAGE static int count(int i) {
    skipped += i % 3 == 0;  /* { dg-error "thread-local 'skipped' is changed by the stage 'count'" } */
    if (i == 7) failed = 1; /* { dg-error "thread-local 'failed' is changed" } */
    seed = seed * 5 + 1;    /* { dg-error "thread-local 'seed' is changed" } */
    seen++;                 /* { dg-error "thread-local 'seen' is changed" } */
    tidy = i;
    if (!cache) cache = malloc(9);
    return seed + tidy;
}

static void run(void) {
    seed = 42; /* { dg-message "workers start without that value" } */
#pragma spar stream
    for (int i = 0; i < 99 - seen; i++) /* { dg-message "lacks those changes" } */
        printf("%d", count(i));
    printf("%d", skipped); /* { dg-message "lacks those changes" } */
    tidy = 3;
    printf("%d", tidy);
    free(cache);
}

static int has_failed(void) { return failed; /* { dg-message "lacks those changes" } */ }

int outer(void) {
    run();
    return has_failed();
}
