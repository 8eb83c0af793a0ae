/* The dependence graph of a stream that has no marked stage.  Its *nodes* are the blocks that an item may pass on its way
   to the next one.  An edge says that one must not be in an earlier part than the other, so the nodes of a cycle share a part. */
#ifndef SPAR_STREAM_SHAPE_PARTITION_H
#define SPAR_STREAM_SHAPE_PARTITION_H

#include "stream/shape/shape.h"

/* A strongly connected component of that graph. */
struct component {
    auto_vec<block_facts *> nodes;
    auto_vec<const conflict *> carriers; /* of values from one item to the next */
    gimple *library_call = NULL;         /* that nobody has vouched for */
    gimple *heaviest = NULL;
    unsigned weight = 0;
    bool is_source = false, is_serial = false;
    bool is_unvouched = false; /* it calls into another file */
    bool may_start_stage = true;
    unsigned segment = SOURCE;
};

/* What is hoped of a buffer: that each item can have a copy to change; that it can have one to read; or nothing. */
enum copy_hope { NO_COPY, COPY_TO_READ, COPY_TO_WRITE };

struct partition {
    stream_plan *plan;
    auto_delete_vec<component> components; /* in topological order */
    hash_map<basic_block, component *> by_block;
    unsigned stage_count = 0;

    /* Gives each block its segment. */
    partition(stream_plan *plan, hash_map<object *, copy_hope> *hopes, bool counts_on_claims);
};

/* chains.cc: the error for a stream in which nothing of weight can be replicated. */
void report_no_overlap(const partition &parts);

/* For -fspar-report, if something does overlap. */
void note_serial_work(const partition &parts);

#endif
