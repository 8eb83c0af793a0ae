/* What streams ask of a back end that runs their parts in other processes. */
#ifndef SPAR_STREAM_PLAN_OFFLOAD_H
#define SPAR_STREAM_PLAN_OFFLOAD_H

#include "stream/plan/plan.h"

struct stream_layout;

/* In the order of their use. */
struct stream_offloader {
    /* Rearranges a stream that has just been cut, before anything is analysed. */
    void (*prepare)(stream_plan *plan);
    /* Whether the code between two stages may run where they do. */
    bool (*glue_may_travel)(stream_plan *plan, unsigned segment);
    /* For a stream with no race: sets plan->offload, and `is_sent` in the variables.  False after an error. */
    bool (*check)(stream_plan *plan);
    /* The notes of -fspar-report on a replicated part. */
    void (*report_part)(const stream_plan *plan, unsigned part, location_t place);
    /* Returns the operand of the call that runs the stream, given its spar_stream. */
    tree (*describe)(stream_plan *plan, const stream_layout *layout, tree stream);
    void (*release)(offload_plan *offload);
};

/* Null unless such a back end has registered. */
extern const stream_offloader *remote_parts;

#endif
