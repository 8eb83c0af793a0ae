#include "jobs.h"

#include "observe.h"

void add_to_totals(const struct job *job) {
    long before = job->totals->sum;
    observe_sleep(job->size % 3 * 150);
    job->totals->sum = before * 3 % 10007 + job->size;
}

void add_previous(struct job *job) {
    observe_sleep(job->size % 3 * 150);
    job->result = job->size + (job->previous ? job->previous->result : 0);
}

void scale_by_totals(struct job *job) {
    if (job->size < 2) observe_meet(0, 2);
    job->result *= job->totals->sum + (job->previous ? job->previous->size : 0);
}

void count_under_lock(struct job *job) {
    if (job->size < 2) observe_meet(1, 2);
    pthread_mutex_lock(&job->totals->lock);
    job->totals->sum += job->size;
    pthread_mutex_unlock(&job->totals->lock);
}
