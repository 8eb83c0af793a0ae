#include "stream/tally.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/names.h"
#include "core/statistics.h"
#include "core/trace.h"
#include "stream/copies.h"
#include "stream/totals.h"

#define SOURCE_NAME "the source"

static struct stream_totals *first_totals;

void tally_call(struct run *run, const struct call *call, unsigned items, int64_t now) {
    bool is_source = call == &run->source;
    tally_add(is_source ? &run->source_tally : &run->part_states[call->part].here, now - call->began, items);
    const char *name = is_source ? SOURCE_NAME : run->stream->parts[call->part].name;
    trace_add((struct trace_event){.category = "part",
                                   .name = name,
                                   .start = call->began,
                                   .end = now,
                                   .unit = "items",
                                   .amount = items,
                                   .is_on_device = false});
}

static void write_stream(FILE *out, const struct stream_totals *totals) {
    fprintf(out, "stream at %s: %s, %s, %s, %s", totals->where, COUNT_TEXT(totals->runs, "run"),
            COUNT_TEXT(totals->parts[0].done.items, "item"), TIME_TEXT(totals->nanoseconds),
            COUNT_TEXT(totals->workers, "worker"));
    if (totals->remote_workers)
        fprintf(out, " here and %u on other ranks", totals->remote_workers);
    fprintf(out, "\n  %12s %9s %9s %5s  part\n", "items", "busy", "each", "load");
    for (const struct part_totals *part = totals->parts; part < totals->parts + totals->part_count; part++)
        fprintf(out, "  %12" PRIu64 " %9s %9s %4.0f%%  %s\n", part->done.items, TIME_TEXT(part->done.nanoseconds),
                TIME_TEXT((double)part->done.nanoseconds / (double)MAX(part->done.items, 1)), 100 * load_of(part),
                part->name);
    if (totals->parts[0].done.items)
        write_bottleneck(out, totals);
}

static void write_streams(FILE *out) {
    for (const struct stream_totals *totals = first_totals; totals; totals = totals->next)
        write_stream(out, totals);
}

/* Files in different folders may have one name, and a macro may put several streams on a line. */
static bool describes(const struct stream_totals *totals, const struct spar_stream *stream) {
    if (totals->part_count != stream->part_count + 1 || strcmp(totals->where, stream->where) != 0)
        return false;
    for (size_t i = 0; i < stream->part_count; i++)
        if (strcmp(totals->parts[i + 1].name, stream->parts[i].name) != 0)
            return false;
    return true;
}

static struct stream_totals *totals_of(const struct spar_stream *stream) {
    struct stream_totals **link = &first_totals;
    for (; *link; link = &(*link)->next)
        if (describes(*link, stream))
            return *link;
    struct stream_totals *totals = calloc(1, sizeof *totals + (stream->part_count + 1) * sizeof *totals->parts);
    if (!totals)
        fatal("out of memory");
    totals->where = intern_name(stream->where);
    totals->is_unordered = stream->unordered;
    totals->do_copies_overlap = copies_may_overlap(stream);
    totals->part_count = stream->part_count + 1;
    totals->parts[0] = (struct part_totals){.name = SOURCE_NAME, .is_serial = true};
    for (size_t i = 0; i < stream->part_count; i++) {
        const struct spar_part *part = &stream->parts[i];
        totals->parts[i + 1] = (struct part_totals){
            .name = intern_name(part->name), .is_serial = part->serial, .replicas = part->replicas};
    }
    return *link = totals;
}

static unsigned most_calls(const struct run *run, size_t index) {
    const struct spar_part *part = &run->stream->parts[index];
    if (part->serial || part->replicas)
        return part->serial ? 1 : part->replicas;
    return run->limits.workers + (run->executor && run->executor->travels[index] ? run->limits.remote : 0);
}

void tally_run(const struct run *run) {
    int64_t now = now_nanoseconds(), nanoseconds = now - run->created;
    trace_add((struct trace_event){.category = "stream",
                                   .name = run->stream->where,
                                   .start = run->created,
                                   .end = now,
                                   .unit = "items",
                                   .amount = run->source_tally.items,
                                   .is_on_device = false});
    if (!keeps_statistics)
        return;
    lock_statistics(STREAM_SECTION, write_streams);
    struct stream_totals *totals = totals_of(run->stream);
    totals->runs++;
    totals->nanoseconds += nanoseconds;
    totals->copies_nanoseconds += run->copies_nanoseconds;
    totals->waited_nanoseconds += run->turns.nanoseconds;
    if (run->turns.reason)
        totals->wait_reason = run->turns.reason;
    totals->workers = run->limits.workers;
    totals->remote_workers = run->limits.remote;
    totals->cpus = run->limits.cpus;
    const struct spar_stream_sizes *sizes = run->context;
    totals->window = sizes->window;
    totals->may_share_memory |= sizes->most_in_flight == 1 || sizes->in_order_from == 1;
    tally_add(&totals->parts[0].done, run->source_tally.nanoseconds, run->source_tally.items);
    totals->parts[0].capacity += (double)nanoseconds;
    for (size_t i = 0; i < run->stream->part_count; i++) {
        const struct part_state *part_state = &run->part_states[i];
        struct part_totals *part = &totals->parts[i + 1];
        tally_add(&part->done, part_state->here.nanoseconds + part_state->away.nanoseconds,
                  part_state->here.items + part_state->away.items);
        part->capacity += (double)nanoseconds * most_calls(run, i);
    }
    unlock_statistics();
}
