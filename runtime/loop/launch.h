/* One run of a marked loop as a device sees it: every argument has its value, and every pointer its byte ranges.  */
#ifndef SPAR_LOOP_LAUNCH_H
#define SPAR_LOOP_LAUNCH_H

#include <spar/abi.h>

#include "memory/coherence.h"

/* Each iteration touches only `bytes`, moved by its counters times `stride`.  */
struct cell {
    enum { CELL_UNUSED, CELL_REGULAR, CELL_IRREGULAR } kind;
    int64_t stride[SPAR_LOOP_DIMENSIONS];
    int64_t begin, end;
};

/* A pointer may be null, or lie outside its ranges, on either side.  Different arguments' ranges may overlap.  */
struct launch_argument {
    uint64_t value; /* a pointer, or a scalar in the first spar_argument.size bytes */
    struct memory_use use;
    struct cell cell;
    struct byte_range fetched;  /* where the host read a SPAR_FROM_MEMORY value */
    unsigned fetch_number;      /* 1 for the first value that it read, and so on */
    unsigned atomic_size;       /* of the largest object that the kernel changes atomically, or 0 */
    bool does_more_than_add;    /* to those objects */
    size_t size;                /* of a slice of SPAR_FROM_STORAGE, or a row of SPAR_FROM_ROWS */
    struct byte_range object;   /* that encloses what the pointer reaches, if nothing else bounds that */
    bool is_on_stack;           /* of that object */
    struct byte_range pointers; /* to those rows */
};

struct launch {
    const struct spar_loop *loop; /* loop->kernel is not null */
    void *context;
    const uint64_t *count;             /* by level, outermost first; none is 0 */
    uint64_t first;                    /* of level 0: the pool has run those before */
    bool is_sliced;                    /* or will have, by the time that a kernel is built */
    struct launch_argument *arguments; /* one for each of loop->kernel->arguments */
    char *records;                     /* see results.h */
    size_t record_count;
    uint32_t *failures;
    /* Loops that are fused with this one, and run first.  */
    const struct launch *earlier;
    size_t earlier_count;
    struct footprint *footprint; /* null, or takes the ranges of the program's memory one by one */
};

/* Of an argument that need not be fetched; otherwise 0.  */
uint64_t given_value(const struct launch *launch, const struct spar_argument *argument);

/* Fills in a launch that has its loop, context, room for arguments and earlier loops.  Returns null, or the reason why
   this run cannot go to a device.  Either way, end it with launch_release.  */
const char *launch_prepare(struct launch *launch, uint64_t iterations);
void launch_release(struct launch *launch);

#endif
