#include "ranks/tally.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/lists.h"
#include "core/statistics.h"
#include "core/trace.h"
#include "ranks/cluster.h"

struct rank_totals {
    int label;
    struct tally work;
    uint64_t bytes[2]; /* by whether they went outward */
};

static LIST_OF(struct rank_totals) ranks;
static bool has_stream_run;

static void write_ranks(FILE *out) {
    if (!has_stream_run)
        return;
    LIST_EACH (rank, &ranks) {
        fprintf(out, "rank %d: %s, busy for %s", rank->label, COUNT_TEXT(rank->work.items, "item"),
                TIME_TEXT(rank->work.nanoseconds));
        if (rank->bytes[true])
            fprintf(out, "; %s sent to it, %s back", BYTES_TEXT(rank->bytes[true]), BYTES_TEXT(rank->bytes[false]));
        fputc('\n', out);
    }
}

/* Takes the statistics' lock. */
static struct rank_totals *lock_totals(int rank) {
    int label = cluster.members[rank].label;
    lock_statistics(RANK_SECTION, write_ranks);
    if ((size_t)rank < ranks.count && ranks.items[rank].label == label)
        return &ranks.items[rank];
    LIST_EACH (known, &ranks)
        if (known->label == label)
            return known;
    LIST_APPEND(&ranks, (struct rank_totals){.label = label});
    return &ranks.items[ranks.count - 1];
}

void tally_rank_work(int rank, struct tally work) {
    tally_add(&lock_totals(rank)->work, work.nanoseconds, work.items);
    has_stream_run |= work.items > 0;
    unlock_statistics();
}

void tally_message(int rank, bool is_outward, size_t bytes, int64_t start) {
    char name[32];
    snprintf(name, sizeof name, "%s rank %d", is_outward ? "to" : "from", cluster.members[rank].label);
    trace_add((struct trace_event){.category = "transfer",
                                   .name = name,
                                   .start = start,
                                   .end = now_nanoseconds(),
                                   .unit = "bytes",
                                   .amount = bytes,
                                   .is_on_device = false});
    lock_totals(rank)->bytes[is_outward] += bytes;
    unlock_statistics();
}

/* The ranks leave a collective together, so clocks agree to about the network's delay. */
void share_observation_settings(void) {
    struct {
        int64_t statistics, trace, age;
    } root_settings = {keeps_statistics, keeps_trace, trace_age()};
    cluster.transport->broadcast(&root_settings, sizeof root_settings);
    if (cluster.self.rank != 0)
        observe(root_settings.statistics, root_settings.trace);
    if (keeps_trace)
        trace_share(cluster.self.label, cluster.self.size, cluster.self.rank ? root_settings.age : trace_age());
    for (int rank = 0; is_observed && cluster.self.rank == 0 && rank < cluster.self.size; rank++)
        tally_rank_work(rank, (struct tally){0});
}

/* Takes `own`, which may be null.  The result has each rank's text, `*stride` bytes apart. */
static char *gather_texts(char *own, size_t *stride) {
    uint64_t bytes = own ? strlen(own) + 1 : 1, *sizes = cluster_gather(false, &bytes, sizeof bytes);
    *stride = 0;
    for (int rank = 0; rank < cluster.self.size; rank++)
        *stride = MAX(*stride, sizes[rank]);
    char *padded = calloc(1, *stride);
    if (!padded)
        fatal("out of memory");
    char *all = cluster_gather(false, own ? memcpy(padded, own, bytes) : padded, *stride);
    free(padded);
    free(sizes);
    free(own);
    return all;
}

void gather_observations(void) {
    bool is_root = cluster.self.rank == 0;
    size_t stride;
    if (keeps_statistics) {
        char *texts = gather_texts(is_root ? NULL : statistics_text(), &stride);
        for (int rank = 1; is_root && rank < cluster.self.size; rank++)
            statistics_adopt(cluster.members[rank].label, texts + (size_t)rank * stride);
        free(texts);
    }
    if (keeps_trace) {
        uint64_t own_dropped = 0;
        char *texts = gather_texts(is_root ? NULL : trace_take_text(&own_dropped), &stride);
        uint64_t *dropped = cluster_gather(false, &own_dropped, sizeof own_dropped);
        for (int rank = 1; is_root && rank < cluster.self.size; rank++)
            trace_adopt(texts + (size_t)rank * stride, dropped[rank]);
        free(texts);
        free(dropped);
    }
}
