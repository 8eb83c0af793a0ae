#include "loop/as-stream.h"

#include "core/fatal.h"
#include "core/sanitizer.h"
#include "core/sizes.h"
#include "summaries/outside.h"
#include "stream/remote-executor.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include "spar/abi-cxx.h"

enum { ITERATIONS = 1 }; /* the number of the part that runs them */

struct context {
    struct spar_stream_sizes sizes;
    struct chunked_work *work;
    atomic_uint threads;
};

/* An item's frame is the first unit of its chunk, and a thread's copies are its number plus one.  */
typedef uint64_t frame;
typedef unsigned copies;

/* Returns whether the call may go on with the next frame.  */
static bool step(struct spar_cursor *cursor, uint64_t **item) {
    *item = (frame *)((char *)*item + cursor->stride);
    announce_release(&cursor->frame);
    __atomic_store_n(&cursor->frame, (char *)*item, __ATOMIC_RELEASE);
    return (char *)*item < __atomic_load_n(&cursor->end, __ATOMIC_RELAXED);
}

static int count_chunks(void *argument, struct spar_cursor *cursor) {
    const struct chunked_work *work = ((struct context *)argument)->work;
    frame *item = (frame *)cursor->frame;
    for (uint64_t first = 0; first < work->units; first += smaller(work->chunk_length, work->units - first)) {
        *item = first;
        if (!step(cursor, &item) && !(item = spar_stream_advance(cursor)))
            return SPAR_DONE;
    }
    return SPAR_JUMPS;
}

static int run_chunks(void *argument, struct spar_cursor *cursor) {
    struct context *context = argument;
    struct chunked_work *work = context->work;
    copies *thread = cursor->copies;
    if (!*thread)
        *thread = ++context->threads;
    frame *item = (frame *)cursor->frame;
    do
        work->run(work, *thread - 1, *item, *item + smaller(work->chunk_length, work->units - *item));
    while (step(cursor, &item));
    return SPAR_DONE;
}

static int pass_chunks(void *context, struct spar_cursor *cursor) {
    (void)context;
    for (frame *item = (frame *)cursor->frame; step(cursor, &item);) {}
    return SPAR_DONE;
}

static int finish(void *context, void *item, unsigned part, unsigned has_exited) {
    (void)context, (void)item, (void)part, (void)has_exited;
    return 0;
}

static const struct spar_part parts[] = {{.run = run_chunks, .name = "chunks of the marked loop"},
                                         {.run = pass_chunks, .name = "their output", .serial = true, .group = 1}};

unsigned effects_of_loop(const struct spar_loop *loop) {
    if (!loop->effects)
        return 0;
    const struct outside_effects *outside = outside_effects_of(loop->assumptions);
    return (unsigned)loop->effects->flags | (outside->leaving_parts ? SPAR_LOOP_LEAVES : 0) |
           (outside->printing_parts ? SPAR_LOOP_PRINTS : 0) | (outside->checking_parts ? SPAR_LOOP_CHECKS_OUTPUT : 0);
}

bool may_throw_to_handler(const struct spar_loop *loop) {
    if (!loop->has_handler || !outside_effects_of(loop->assumptions)->may_fail)
        return false;
    bool shows_to_any = outside_effects_of(loop->assumptions)->throws || effects_of_loop(loop) & SPAR_LOOP_PRINTS;
    if (loop->has_handler() < (shows_to_any ? SPAR_REPORTING_HANDLER : SPAR_HANDLER))
        return false;
    static const struct spar_loop *_Atomic last_noticed;
    if (atomic_exchange(&last_noticed, loop) != loop)
        notice("%s:%ld: the loop runs in order, because a function in another file may throw to a handler; make it a "
               "stream, or declare the loop's function noexcept",
               loop->file, (long)loop->line);
    return true;
}

/* It is kept, because the history and the statistics know a stream by its descriptor.  */
static const struct spar_stream *stream_of(const struct spar_loop *loop) {
    void *known = __atomic_load_n(&loop->effects->state, __ATOMIC_ACQUIRE);
    announce_acquire(&loop->effects->state);
    if (known)
        return known;
    struct spar_stream *stream = malloc(sizeof *stream);
    char *where;
    if (!stream || asprintf(&where, "%s:%ld", loop->file, (long)loop->line) < 0)
        fatal("out of memory for the loop at %s:%ld", loop->file, (long)loop->line);
    unsigned effects = effects_of_loop(loop);
    size_t leaver = effects & SPAR_LOOP_LEAVES ? ITERATIONS : 0;
    *stream = (struct spar_stream){.version = SPAR_ABI_VERSION,
                                   .where = where,
                                   .source = count_chunks,
                                   .parts = parts,
                                   .part_count = sizeof parts / sizeof *parts,
                                   .frame_alignment = _Alignof(frame),
                                   .copies_alignment = _Alignof(copies),
                                   .epilogue = finish,
                                   .has_light_items = true,
                                   .last_leaver = leaver,
                                   .last_possible_leaver = leaver,
                                   .printing_parts = effects & SPAR_LOOP_PRINTS ? SPAR_PART_BIT(ITERATIONS) : 0,
                                   .checking_parts = effects & SPAR_LOOP_CHECKS_OUTPUT ? SPAR_PART_BIT(ITERATIONS) : 0};
    announce_release(&loop->effects->state);
    if (__atomic_compare_exchange_n(&loop->effects->state, &known, stream, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return stream;
    free(where);
    free(stream);
    announce_acquire(&loop->effects->state);
    return known;
}

void run_as_stream(const struct spar_loop *loop, struct chunked_work *work) {
    bool hides_output = outside_effects_of(loop->assumptions)->inline_printers;
    struct context context = {.sizes = {.workers = work->workers,
                                        .window = hides_output ? 1 : SPAR_NO_WINDOW,
                                        .frame_bytes = sizeof(frame),
                                        .copies_bytes = sizeof(copies)},
                              .work = work};
    stream_run(stream_of(loop), &context, NULL);
}
