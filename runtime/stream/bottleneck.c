/* Reads a stream's figures as an experienced user would. */
#include "core/statistics.h"
#include "stream/totals.h"
#include "stream/turn.h"

/* A part or a pool with less load than this is mostly waiting for something else. */
#define HIGH_LOAD 0.7

/* Such items, or runs with so little work, gain little from a second thread. */
enum { CHEAP_ITEM_NANOSECONDS = 50, SHORT_RUN_NANOSECONDS = 20000 };

struct diagnosis {
    const struct part_totals *heaviest; /* of all */
    const struct part_totals *limited;  /* the most loaded of the serial parts and those with a number of replicas */
    const struct part_totals *pooled;   /* the heaviest of the others, or null */
    double pool_load, nanoseconds;
};

static bool is_heavier(const struct part_totals *part, const struct part_totals *other) {
    return !other || part->done.nanoseconds > other->done.nanoseconds;
}

static struct diagnosis diagnose(const struct stream_totals *totals) {
    struct diagnosis found = {.limited = totals->parts};
    for (const struct part_totals *part = totals->parts; part < totals->parts + totals->part_count; part++) {
        found.nanoseconds += (double)part->done.nanoseconds;
        if (is_heavier(part, found.heaviest))
            found.heaviest = part;
        if (part->is_serial || part->replicas) {
            if (load_of(part) > load_of(found.limited))
                found.limited = part;
        } else {
            found.pool_load += load_of(part);
            if (is_heavier(part, found.pooled))
                found.pooled = part;
        }
    }
    return found;
}

static void advise_on_limited(FILE *out, const struct stream_totals *totals, const struct part_totals *part) {
    fprintf(out, "%s, busy %.0f%% of the time; ", part->name, 100 * load_of(part));
    if (!part->is_serial)
        fprintf(out, "raise its replicate(%u)", part->replicas);
    else if (part == totals->parts)
        fputs("unless it waits for input, let it only read, and move the rest into a stage", out);
    else
        fputs("it takes one item at a time, so move what needs no order into a replicated stage, or use reduce", out);
}

static void advise_on_pool(FILE *out, const struct stream_totals *totals, const struct part_totals *part) {
    fprintf(out, "%s, which keeps the workers busy; ", part->name);
    if (totals->workers < totals->cpus)
        fprintf(out, "there are %u CPUs, so raise SPAR_WORKERS or the workers clause", totals->cpus);
    else
        fputs("make it faster, add cores or ranks, or if it mostly waits give it replicate(N)", out);
}

static void advise_on_idle_workers(FILE *out, const struct stream_totals *totals, const struct part_totals *part) {
    uint64_t items = totals->parts[0].done.items / totals->runs;
    unsigned workers = totals->workers + totals->remote_workers;
    fprintf(out, "%s, but workers are often idle; ", part->name);
    if (totals->window != SPAR_NO_WINDOW && totals->window < 2L * workers)
        fprintf(out, "raise window(%ld)", totals->window);
    else if (totals->copies_nanoseconds > totals->nanoseconds / 4)
        fprintf(out, "starting and ending scratch and reduce variables took %s, so %s",
                TIME_TEXT(totals->copies_nanoseconds),
                totals->do_copies_overlap ? "make them smaller, or give each run more items"
                                          : "make their functions spar_stage, which lets them overlap");
    else if (items < 4 * (uint64_t)workers)
        fprintf(out, "a run has only %s, so cut the work into smaller ones", COUNT_TEXT(items, "item"));
    else if (totals->remote_workers)
        fputs("give each item more work for its bytes, so that it is worth sending to other ranks", out);
    else
        fprintf(out, "if items are uneven, give a wider window%s", totals->is_unordered ? "" : " or unordered");
}

static void advise_on_waits(FILE *out, const struct stream_totals *totals) {
    const char *reason = totals->wait_reason, *time = TIME_TEXT(totals->waited_nanoseconds);
    if (reason == WAIT_FOR_DESCRIPTORS || reason == WAIT_FOR_MEMORY)
        fprintf(out, "items waited %s for the %s of earlier ones; raise ulimit %s", time, reason,
                reason == WAIT_FOR_MEMORY ? "-v" : "-n");
    else if (reason == WAIT_FOR_OUTPUT)
        fprintf(out,
                "items waited %s for their turn to print, since they print much or test the result; print in the sink",
                time);
    else if (reason == WAIT_FOR_STDIN)
        fprintf(out, "items waited %s for their turn to take stdin; assign it only where it is to be read", time);
    else if (reason == WAIT_FOR_BRANCH)
        fprintf(out, "items waited %s for earlier ones that skipped a stage to change files; do that before the loop",
                time);
    else
        fprintf(out,
                "items waited %s for their turn at %s, since an earlier one may leave the loop; add eager if "
                "later items may do that all the same",
                time, reason);
}

void write_bottleneck(FILE *out, const struct stream_totals *totals) {
    struct diagnosis found = diagnose(totals);
    double item = found.nanoseconds / (double)totals->parts[0].done.items;
    double cpus_load =
        found.nanoseconds / (double)MAX(totals->nanoseconds, 1) / (totals->cpus + totals->remote_workers);
    fputs("  bottleneck: ", out);
    if ((double)totals->waited_nanoseconds > found.nanoseconds / 2)
        advise_on_waits(out, totals);
    else if (totals->may_share_memory)
        fputs(
            "items ran in order, since they may touch the same memory; -fspar-report names it, and if they stay apart "
            "there, shared lifts that",
            out);
    else if (item < CHEAP_ITEM_NANOSECONDS)
        fprintf(out, "%s, but an item takes only %s in all; give each more work", found.heaviest->name,
                TIME_TEXT(item));
    else if (found.nanoseconds / (double)totals->runs < SHORT_RUN_NANOSECONDS)
        fprintf(out, "%s, but a run has only %s of work; mark an outer loop instead", found.heaviest->name,
                TIME_TEXT(found.nanoseconds / (double)totals->runs));
    else if (load_of(found.limited) >= MAX(found.pool_load, HIGH_LOAD))
        advise_on_limited(out, totals, found.limited);
    else if (found.pooled &&
             (found.pool_load >= HIGH_LOAD || (cpus_load >= HIGH_LOAD && found.pooled == found.heaviest)))
        advise_on_pool(out, totals, found.pooled);
    else if (found.heaviest != found.pooled && load_of(found.heaviest) >= HIGH_LOAD / 2)
        advise_on_limited(out, totals, found.heaviest);
    else
        advise_on_idle_workers(out, totals, found.heaviest);
    fputc('\n', out);
}
