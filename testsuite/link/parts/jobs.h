#ifndef JOBS_H
#define JOBS_H

#include <pthread.h>
#include <spar.h>

struct totals {
    pthread_mutex_t lock;
    long sum;
};

struct job {
    long size, result;
    struct totals *totals;
    struct job *previous, *next;
};

SPAR_STAGE void add_to_totals(const struct job *job);
SPAR_STAGE void add_previous(struct job *job);
SPAR_STAGE void scale_by_totals(struct job *job);
SPAR_STAGE void count_under_lock(struct job *job);

#endif
