/* The limits and the memory of a run. */
#ifndef SPAR_STREAM_LAYOUT_H
#define SPAR_STREAM_LAYOUT_H

#include "stream/run.h"

/* Checks the clauses' values, and fills in the whole run.  The workers' copies are zeroed, not set up. */
void run_create(struct run *run, const struct spar_stream *stream, void *context, struct outlet *outlet);
void run_destroy(struct run *run);

/* From now on the run has so many CPUs, at most its outlet's host_cpus. */
void run_use_cpus(struct run *run, unsigned cpus);

void *copies_of_seat(const struct run *run, unsigned seat);

/* The first seat taken is the caller's.  The lock must be held once there are helpers. */
struct call *seat_take(struct run *run);
void seat_give_back(struct run *run, struct call *seat);

#endif
