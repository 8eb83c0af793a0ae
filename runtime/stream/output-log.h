/* What items print before their turn, until it has come.  Each item in flight has a buffer, which later items reuse. */
#ifndef SPAR_STREAM_OUTPUT_LOG_H
#define SPAR_STREAM_OUTPUT_LOG_H

#include "stream/run.h"

#include <stdio.h>

/* Only so many items from the oldest on can have output in the log. */
enum { MOST_LOGGED_ITEMS = 1 << 14 };

/* For the last two, `file` is a C++ stream. */
enum output_kind { OUTPUT_BYTES, OUTPUT_WIDE, OUTPUT_FLUSH, OUTPUT_STREAM_TEXT, OUTPUT_STREAM_FLUSH };

/* One or more calls of stdio's writers. */
struct output {
    FILE *file; /* null for fflush(NULL) */
    enum output_kind kind;
    const void *text;
    size_t bytes;
};

typedef void output_visitor(const struct output *output, void *argument);

/* Whether the log can take output of the call's item at all, and whether it can take that many more bytes. */
bool output_log_reaches(const struct call *call);
bool output_log_has_room(const struct call *call, size_t bytes);

/* The item's number, or in a proxy the worker's. */
uint64_t output_key(const struct call *call);

/* Keeps the output, and writes it at once if the item's turn has come meanwhile. */
void output_log_add(struct call *call, const struct output *output);

/* The same for what an item has printed on another rank. */
void output_log_receive(struct run *run, uint64_t item, const struct output *output);

/* A quick way to add to what the call's item has last printed.  False if it takes output_log_add. */
bool output_log_lengthen(struct call *call, const struct output *output);

/* Whether the call's item or an earlier one has output in the log: to a wanted FILE, unless the test is null. */
bool output_log_holds(const struct call *call, bool (*is_wanted)(FILE *file, void *argument), void *argument);

/* Writes what the call's item has in the log.  In the sink, so it does for the earlier items of that call. */
void output_log_write(struct call *call);

/* After a call of the sink: writes what its items have left, and what the next item has printed so far. */
void output_log_pass(struct call *sink);

/* The same for the item that leaves the loop. */
void output_log_end(struct run *run);

/* Empties an item's buffer into `visit`. */
void output_log_take(struct run *run, uint64_t item, output_visitor *visit, void *argument);

/* Makes the calls of stdio that the output stands for. */
void write_output(const struct output *output);

void output_log_release(struct run *run);

#endif
