/* A stream's figures, over all its runs. */
#ifndef SPAR_STREAM_TOTALS_H
#define SPAR_STREAM_TOTALS_H

#include <stdio.h>

#include "stream/run.h"

struct part_totals {
    const char *name;
    bool is_serial;
    unsigned replicas; /* 0 if it shares the workers */
    struct tally done; /* on any rank */
    double capacity;   /* the nanoseconds that it could have worked */
};

struct stream_totals {
    const char *where;
    uint64_t runs;
    int64_t nanoseconds;
    int64_t copies_nanoseconds; /* of those, in starting and ending the scratch and reduce variables */
    int64_t waited_nanoseconds; /* by items, for their turns */
    const char *wait_reason;    /* of the last such wait */
    unsigned workers, remote_workers, cpus;
    long window; /* or SPAR_NO_WINDOW; these four are the last run's */
    bool is_unordered, do_copies_overlap;
    bool may_share_memory; /* so some run has gone in order */
    struct stream_totals *next;
    size_t part_count;
    struct part_totals parts[]; /* the source first */
};

/* How much of its capacity a part has used, from 0 to 1. */
static inline double load_of(const struct part_totals *part) {
    return part->capacity > 0 ? MIN((double)part->done.nanoseconds / part->capacity, 1) : 0;
}

/* Writes a line that names the part that limits the stream, and what would help. */
void write_bottleneck(FILE *out, const struct stream_totals *totals);

#endif
