/* The timeline of SPAR_TRACE, in the Trace Event Format that Perfetto reads. */
#ifndef SPAR_CORE_TRACE_H
#define SPAR_CORE_TRACE_H

#include <stdint.h>

#include "core/observation.h"

struct trace_event {
    const char *category, *name; /* the first is a literal */
    int64_t start, end;          /* by now_nanoseconds */
    const char *unit;            /* a literal: what `amount` counts */
    uint64_t amount;
    bool is_on_device; /* not on the calling thread, but in its queue */
};

/* Does nothing unless a trace is kept. */
void trace_add(struct trace_event event);

/* Ends the program unless the file can be written. */
void trace_open(const char *path);
void trace_write(void);

/* The time since the trace began. */
int64_t trace_age(void);

/* This process is one of several that share a trace, which is so old now. */
void trace_share(int rank, int ranks, int64_t age);

/* Takes this process's events as JSON, from malloc; and adds such a text to the trace. */
char *trace_take_text(uint64_t *dropped);
void trace_adopt(const char *text, uint64_t dropped);

#endif
