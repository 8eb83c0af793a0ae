/* The limits and the memory of a run. */
#ifndef SPAR_STREAM_LAYOUT_H
#define SPAR_STREAM_LAYOUT_H

#include "stream/run.h"

/* Checks the clauses' values, and fills in the whole run.  The workers' copies are zeroed, not set up. */
void run_create(struct run *run, const struct spar_stream *stream, void *context, struct remote_executor *executor);
void run_destroy(struct run *run);

/* From now on the run has so many CPUs, at most its remote executor's host_cpus. */
void run_use_cpus(struct run *run, unsigned cpus);

void *copies_of_worker(const struct run *run, unsigned worker);

/* The first worker slot taken is the caller's.  The lock must be held once there are helpers. */
struct call *worker_slot_take(struct run *run);
void worker_slot_release(struct run *run, struct call *worker);

/* One more slot, for the thread that turn.c brings in.  Its copies are set up when it first needs them. */
struct call *relief_slot(struct run *run);

#endif
