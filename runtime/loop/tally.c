#include "loop/tally.h"

#include <spar/abi.h>

#include "core/lists.h"
#include "core/names.h"
#include "core/statistics.h"
#include "core/trace.h"
#include "core/wait.h"

/* Less than this hardly pays for waking the workers. */
enum { BRIEF_RUN_NANOSECONDS = 5000, MANY_RUNS = 100 };

struct loop_totals {
    const char *file, *function;
    long line;
    bool is_on_device;
    uint64_t runs, iterations;
    int64_t nanoseconds;
};

static LIST_OF(struct loop_totals) loops;

static void write_loops(FILE *out) {
    LIST_EACH (loop, &loops) {
        fprintf(out, "loop at %s:%ld, in %s: %s, %s, ", loop->file, loop->line, loop->function,
                COUNT_TEXT(loop->runs, "run"), COUNT_TEXT(loop->iterations, "iteration"));
        fprintf(out, loop->is_on_device ? "on the device, with %s on the host\n" : "on the pool, in %s\n",
                TIME_TEXT(loop->nanoseconds));
        if (loop->runs >= MANY_RUNS && loop->nanoseconds / (int64_t)loop->runs < BRIEF_RUN_NANOSECONDS &&
            !loop->is_on_device)
            fputs("  its runs are too brief to gain from threads; mark an outer loop instead\n", out);
    }
}

static struct loop_totals *totals_of(const struct spar_loop *loop, bool is_on_device) {
    const char *file = intern_name(loop->file), *function = intern_name(loop->function);
    LIST_EACH (known, &loops)
        if (known->file == file && known->function == function && known->line == loop->line &&
            known->is_on_device == is_on_device)
            return known;
    LIST_APPEND(&loops,
                (struct loop_totals){
                    .file = file, .function = function, .line = (long)loop->line, .is_on_device = is_on_device});
    return &loops.items[loops.count - 1];
}

void tally_place(const struct spar_loop *loop) {
    if (!is_observed)
        return;
    char place[512];
    snprintf(place, sizeof place, "%s:%ld", loop->file, (long)loop->line);
    spar_host_is_at(intern_name(place));
}

void tally_loop(const struct spar_loop *loop, uint64_t iterations, int64_t start, bool is_on_device) {
    int64_t now = now_nanoseconds();
    trace_add((struct trace_event){.category = "loop",
                                   .name = loop->function,
                                   .start = start,
                                   .end = now,
                                   .unit = "iterations",
                                   .amount = iterations,
                                   .is_on_device = false});
    if (!keeps_statistics)
        return;
    lock_statistics(LOOP_SECTION, write_loops);
    struct loop_totals *totals = totals_of(loop, is_on_device);
    totals->runs++;
    totals->iterations += iterations;
    totals->nanoseconds += now - start;
    unlock_statistics();
}

void trace_share_of_loop(const struct spar_loop *loop, int64_t start) {
    trace_add((struct trace_event){.category = "loop",
                                   .name = loop->function,
                                   .start = start,
                                   .end = now_nanoseconds(),
                                   .unit = "line",
                                   .amount = (uint64_t)loop->line,
                                   .is_on_device = false});
}
