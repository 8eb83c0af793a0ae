#include "stream/layout.h"

#include <assert.h>
#include <stdlib.h>
#include <limits.h>

#include "core/fatal.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "spar/limits.h"
#include "stream/pace.h"
#include "summaries/loaded.h"
#include "stream/claims.h"
#include "core/address-space.h"
#include "stream/speculation.h"
#include "stream/output-log.h"
#include "stream/refills.h"

/* The ring is touched only as far as the window reaches, so these bound what a run can use, not what it does. */
#define CHEAP_RING_BYTES_PER_CPU ((size_t)512 << 10)
#define CHEAP_RING_BYTES ((size_t)16 << 20)
#define DEFAULT_RING_BYTES ((size_t)128 << 20)
#define CHOSEN_RING_BYTES ((size_t)1 << 30)
#define MOST_WINDOW ((size_t)1 << 22)

/* One item at work, one that waits behind it, and two for those that it overtakes. */
enum { ITEMS_PER_REMOTE_WORKER = 4 };

/* More than any machine maps, and small enough that no size computed from it overflows. */
#define ABSURD_BYTES (SIZE_MAX >> (sizeof(size_t) > 4 ? 17 : 2))

static void check_clauses(const struct spar_stream *stream, const struct spar_stream_sizes *sizes) {
    if (sizes->workers < 0 || sizes->workers > SPAR_MOST_WORKERS)
        fatal("%s: workers is %ld; give a number from 1 to %d, or 0 for the default", stream->where, sizes->workers,
              SPAR_MOST_WORKERS);
    if (sizes->window != SPAR_NO_WINDOW && sizes->window < 1)
        fatal("%s: window is %ld; give a number from 1 up", stream->where, sizes->window);
    if (sizes->frame_bytes > ABSURD_BYTES)
        fatal("%s: the count in a private clause is negative or too large", stream->where);
    if (sizes->copies_bytes > ABSURD_BYTES)
        fatal("%s: the count in a reduce clause is negative or too large", stream->where);
}

static unsigned sum_of_replicas(const struct spar_stream *stream) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < stream->part_count; i++)
        if (!stream->parts[i].serial && stream->parts[i].group == i)
            sum += stream->parts[i].replicas;
    return (unsigned)MIN(sum, SPAR_MOST_WORKERS);
}

void run_use_cpus(struct run *run, unsigned cpus) {
    const struct spar_stream_sizes *sizes = run->context;
    run->limits.workers = sizes->workers ? (unsigned)sizes->workers : workers_for(cpus);
    run->limits.threads = MAX(run->limits.workers, sum_of_replicas(run->stream));
    run->limits.cpus = cpus;
}

static void limit_threads(struct run *run, const struct spar_stream_sizes *sizes) {
    struct limits *limits = &run->limits;
    const struct spar_stream *stream = run->stream;
    limits->most_in_flight = sizes->most_in_flight ? sizes->most_in_flight : UINT64_MAX;
    limits->in_order_from = sizes->in_order_from ? sizes->in_order_from : UINT64_MAX;
    if (stream->unordered) /* its items in flight need not be neighbours */
        limits->in_order_from = MIN(limits->in_order_from, limits->most_in_flight);
    bool is_in_order = look_for_handlers(run) || sizes->window == 1 ||
                       MIN(limits->most_in_flight, limits->in_order_from) == 1 ||
                       must_run_in_order(stream->assumptions) || hides_speculation(stream);
    /* A spare helper keeps finished items moving while all others block, but is not worth a set of copies. */
    limits->worker_slots = is_in_order ? 1 : 1 + limits->threads + !stream->set_up;
    /* Replicas wait rather than compute, so they do not make do with what other streams leave. */
    limits->pool_size =
        limits->threads > limits->workers ? SPAR_MOST_WORKERS : MAX(limits->threads, default_workers()) + 1;
}

static void limit_window(struct limits *limits, long chosen, size_t stride, bool stretches) {
    size_t busy = limits->threads + limits->remote + 2;
    size_t usual = (size_t)SPANS_PER_THREAD * limits->threads + (size_t)ITEMS_PER_REMOTE_WORKER * limits->remote;
    if (chosen != SPAR_NO_WINDOW) {
        size_t affordable = MIN(MAX(CHOSEN_RING_BYTES / stride, busy), MOST_WINDOW);
        limits->least_window = limits->most_window = (unsigned)MIN((size_t)chosen, affordable);
        return;
    }
    size_t cpus = MIN(limits->threads, limits->cpus) + limits->remote;
    size_t cheap = MIN(cpus * CHEAP_RING_BYTES_PER_CPU, CHEAP_RING_BYTES) / stride;
    limits->least_window = (unsigned)MIN(usual, MAX(DEFAULT_RING_BYTES / stride, busy));
    size_t useful = stretches ? MOST_WINDOW : cpus * SPANS_PER_THREAD * MOST_SPAN;
    limits->most_window = (unsigned)MAX(limits->least_window, MIN(cheap, useful));
}

static void fit_address_space(struct limits *limits, size_t stride) {
    size_t limit = limits->most_window * stride > CHEAP_RING_BYTES ? address_space_limit() : 0;
    if (!limit)
        return;
    limits->most_window = (unsigned)MIN(limits->most_window, MAX(limit / ADDRESS_SPACE_DIVISOR / stride, 1));
    limits->least_window = MIN(limits->least_window, limits->most_window);
}

/* Adds `count` elements to a block of `*bytes`, and returns their offset.  A sum that overflows sticks at SIZE_MAX. */
static size_t reserve(size_t *bytes, size_t count, size_t stride, size_t alignment) {
    size_t offset = round_up(*bytes, alignment), size;
    if (offset < *bytes || __builtin_mul_overflow(count, stride, &size) || __builtin_add_overflow(offset, size, bytes))
        *bytes = SIZE_MAX;
    return offset;
}

/* One block from malloc, which hands the same memory to the next run, and maps a large one lazily. */
static void allocate(struct run *run) {
    const struct spar_stream *stream = run->stream;
    size_t alignment = MAX(MAX(stream->frame_alignment, stream->copies_alignment), _Alignof(struct call)), bytes = 0;
    size_t part_states = reserve(&bytes, stream->part_count, sizeof(struct part_state), alignment);
    size_t slots = run->limits.worker_slots + (run->limits.worker_slots > 1); /* the last is the relief's */
    size_t worker_slots = reserve(&bytes, slots, sizeof(struct call), alignment);
    size_t copies = reserve(&bytes, slots, run->copies_stride, alignment);
    size_t ring = reserve(&bytes, run->limits.most_window, run->stride, alignment);
    reserve(&bytes, 1, alignment, 1);
    run->memory = bytes <= PTRDIFF_MAX ? malloc(bytes) : NULL;
    if (!run->memory)
        fatal("%s: out of memory for %u items of %zu bytes and %u workers' copies of %zu; lower window or workers",
              stream->where, run->limits.most_window, run->stride, run->limits.worker_slots, run->copies_stride);
    char *block = (char *)run->memory + (-(uintptr_t)run->memory & (alignment - 1));
    run->part_states = (struct part_state *)(block + part_states);
    run->worker_slots = (struct call *)(block + worker_slots);
    run->copies = block + copies;
    run->ring = block + ring;
}

void run_create(struct run *run, const struct spar_stream *stream, void *context, struct remote_executor *executor) {
    const struct spar_stream_sizes *sizes = context;
    check_clauses(stream, sizes);
    *run = (struct run){.stream = stream, .context = context, .executor = executor, .leaving.item = NO_ITEM};
    run->limits.remote = executor ? executor->workers : 0;
    run->stride = round_up(MAX(sizes->frame_bytes, 1), MAX(stream->frame_alignment, 1));
    run->copies_stride = round_up(sizes->copies_bytes, MAX(stream->copies_alignment, 2 * CACHE_LINE));
    run_use_cpus(run, executor ? executor->host_cpus : cpu_count());
    limit_threads(run, sizes);
    if (executor)
        run_use_cpus(run, MIN(cpu_count(), executor->host_cpus));
    run->has_elastic_window = stream->has_light_items && !executor;
    limit_window(&run->limits, sizes->window, run->stride, run->has_elastic_window);
    if (executor) { /* what comes home from other ranks cannot wait for a place in the log */
        run->limits.most_window =
            MIN(run->limits.most_window,
                stream->last_possible_leaver || parts_that_order_output(stream) ? MOST_LOGGED_ITEMS : UINT_MAX);
        run->limits.least_window = MIN(run->limits.least_window, run->limits.most_window);
    }
    fit_address_space(&run->limits, run->stride);
    allocate(run);
    if (stream->first_claimed_part && sizes->needs_claims && run->limits.worker_slots > 1)
        run->claims = claims_create(run);
    run->notes_claims = run->claims || checks_loops();
    for (size_t i = 0; i < stream->part_count; i++) {
        run->part_states[i] = (struct part_state){0};
        queue_init(&run->part_states[i].queue);
    }
    queue_init(&run->free_slots);
    queue_add(&run->free_slots, (struct span){.count = run->limits.most_window});
    run->source.cursor = worker_slot_take(run)->cursor;
    run->source.run = run;
}

void run_destroy(struct run *run) {
    for (size_t i = 0; i < run->stream->part_count; i++)
        queue_release(&run->part_states[i].queue);
    queue_release(&run->free_slots);
    claims_destroy(run->claims);
    refills_destroy(run->refills);
    output_log_release(run);
    free(run->memory);
}

void *copies_of_worker(const struct run *run, unsigned worker) {
    return run->copies + worker * run->copies_stride;
}

struct call *worker_slot_take(struct run *run) {
    struct call *worker = run->free_worker_slots;
    if (worker) {
        run->free_worker_slots = worker->next_free;
        return worker;
    }
    assert(run->worker_slots_used < run->limits.worker_slots);
    worker = &run->worker_slots[run->worker_slots_used];
    *worker = (struct call){.cursor = {.stride = run->stride, .copies = copies_of_worker(run, run->worker_slots_used)},
                            .run = run,
                            .lacks_copies = run->has_lazy_copies};
    run->worker_slots_used++;
    return worker;
}

void worker_slot_release(struct run *run, struct call *worker) {
    worker->next_free = run->free_worker_slots;
    run->free_worker_slots = worker;
}

struct call *relief_slot(struct run *run) {
    unsigned index = run->limits.worker_slots;
    if (!run->turns.has_relief_slot)
        run->worker_slots[index] =
            (struct call){.cursor = {.stride = run->stride, .copies = copies_of_worker(run, index)},
                          .run = run,
                          .lacks_copies = true};
    run->turns.has_relief_slot = true;
    return &run->worker_slots[index];
}
