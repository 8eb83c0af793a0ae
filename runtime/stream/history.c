#include "stream/history.h"

#include "stream/pace.h"

enum { RECORD_BITS = 6, MOST_PARTS = 11 };

/* A longer run loses little by measuring itself. */
enum { SHORT_RUN_NANOSECONDS = 10000000 };

/* History weighs as much as this many items in a meter, so that the first expensive item outweighs it. */
enum { HISTORY_ITEMS = 4 };

/* Threads may write a record at once, and streams may share one. */
static struct record {
    _Alignas(CACHE_LINE) const struct spar_stream *_Atomic stream;
    atomic_uint items, nanoseconds;
    _Atomic float source_cost, costs[MOST_PARTS];
} records[1 << RECORD_BITS];

#define LOAD(member) atomic_load_explicit(&(member), memory_order_relaxed)
#define STORE(member, value) atomic_store_explicit(&(member), value, memory_order_relaxed)

static struct record *record_of(const struct spar_stream *stream) {
    return &records[(uintptr_t)stream * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECORD_BITS)];
}

int64_t history_duration(const struct spar_stream *stream) {
    struct record *record = record_of(stream);
    return stream->part_count <= MOST_PARTS && LOAD(record->stream) == stream ? LOAD(record->nanoseconds) : 0;
}

static struct meter meter_of(float cost) {
    return (struct meter){.nanoseconds = cost * HISTORY_ITEMS, .items = HISTORY_ITEMS};
}

void history_recall(struct run *run) {
    struct record *record = record_of(run->stream);
    run->expected_items = LOAD(record->items);
    run->source_meter = meter_of(LOAD(record->source_cost));
    for (size_t i = 0; i < run->stream->part_count; i++)
        run->part_states[i].meter = meter_of(LOAD(record->costs[i]));
}

void history_record(const struct run *run, int64_t now) {
    if (!run->retired || run->stream->part_count > MOST_PARTS)
        return;
    struct record *record = record_of(run->stream);
    if (now - run->began > SHORT_RUN_NANOSECONDS) {
        if (history_duration(run->stream))
            STORE(record->stream, NULL);
        return;
    }
    STORE(record->nanoseconds, (unsigned)(now - run->began));
    STORE(record->items, (unsigned)run->retired);
    STORE(record->source_cost, item_cost(&run->source_meter));
    for (size_t i = 0; i < run->stream->part_count; i++)
        STORE(record->costs[i], item_cost(&run->part_states[i].meter));
    STORE(record->stream, run->stream);
}
