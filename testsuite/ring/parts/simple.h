/* A stream of a source, one replicated stage and a sink, over numbered items. */
#ifndef SIMPLE_H
#define SIMPLE_H

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "by-hand.h"
#include "observe.h"

#define CHECK(claim) ((claim) ? (void)0 : (dprintf(2, "%s:%d: false: %s\n", __FILE__, __LINE__, #claim), _exit(99)))

struct item {
    long number;
    void *data;
};

/* Any of the three functions may be null. */
struct simple {
    struct spar_stream_sizes sizes;
    long items;
    unsigned replicas;
    void (*source)(struct item *item), (*stage)(struct item *item), (*sink)(struct item *item);
    long produced, sunk;
};

static int simple_source(void *context, void *frame, __attribute__((unused)) void *copies) {
    struct simple *simple = context;
    if (simple->produced == simple->items) return SPAR_JUMPS;
    *(struct item *)frame = (struct item){.number = simple->produced++};
    if (simple->source) simple->source(frame);
    return SPAR_DONE;
}

static int simple_stage(void *context, void *frame, __attribute__((unused)) void *copies) {
    const struct simple *simple = context;
    if (simple->stage) simple->stage(frame);
    return SPAR_DONE;
}

static int simple_sink(void *context, void *frame, __attribute__((unused)) void *copies) {
    struct simple *simple = context;
    CHECK(((struct item *)frame)->number == simple->sunk++);
    if (simple->sink) simple->sink(frame);
    return SPAR_DONE;
}

SOURCE(simple_source)
PART(simple_stage)
PART(simple_sink)

static int simple_epilogue(void *context, void *frame, unsigned part, unsigned has_exited) {
    (void)context, (void)frame, (void)part, (void)has_exited;
    return 0;
}

static void run_simple(struct simple simple) {
    const struct spar_part parts[] = {{simple_stage_loop, "stage", false, simple.replicas, 0},
                                      {simple_sink_loop, "sink", true, 0, 1}};
    const struct spar_stream stream = {.version = SPAR_ABI_VERSION,
                                       .where = "simple.h:1",
                                       .source = simple_source_loop,
                                       .parts = parts,
                                       .part_count = 2,
                                       .frame_alignment = _Alignof(struct item),
                                       .epilogue = simple_epilogue};
    simple.sizes.frame_bytes = sizeof(struct item);
    if (!simple.sizes.window) simple.sizes.window = SPAR_NO_WINDOW;
    spar_stream_run(&stream, &simple);
    CHECK(simple.sunk == simple.items);
}

#endif
