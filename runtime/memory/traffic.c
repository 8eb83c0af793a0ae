#include "memory/traffic.h"

#include <stdlib.h>

#include "core/lists.h"
#include "core/names.h"
#include "core/statistics.h"
#include "core/trace.h"
#include "core/wait.h"

enum { MOST_LINES = 10 };

struct kernel_totals {
    const char *name, *place;
    uint64_t launches;
    int64_t nanoseconds;
};

static const char *device_name;
static LIST_OF(struct kernel_totals) kernels;
static struct direction {
    uint64_t transfers, bytes;
    int64_t nanoseconds;
} directions[2];

struct line_totals {
    const char *place;
    uint64_t bytes[DROPS + 1];
};

static LIST_OF(struct line_totals) lines;

static uint64_t weight_of(const struct line_totals *line) {
    return line->bytes[SENDS] + line->bytes[BRINGS_BACK] + line->bytes[DROPS];
}

static int heaviest_first(const void *a, const void *b) {
    return (weight_of(a) < weight_of(b)) - (weight_of(a) > weight_of(b));
}

static void write_lines(FILE *out) {
    static const char *const verbs[] = {"sent", "brought back", "dropped the copy of"};
    if (lines.count)
        qsort(lines.items, lines.count, sizeof *lines.items, heaviest_first);
    for (size_t i = 0; i < lines.count && i < MOST_LINES; i++) {
        fprintf(out, "  %s", lines.items[i].place);
        const char *joint = "";
        for (int kind = SENDS; kind <= DROPS; kind++)
            if (lines.items[i].bytes[kind]) {
                fprintf(out, "%s %s %s", joint, verbs[kind], BYTES_TEXT(lines.items[i].bytes[kind]));
                joint = ", and";
            }
        fputc('\n', out);
    }
}

static void write_device(FILE *out) {
    int64_t computing = 0, moving = directions[0].nanoseconds + directions[1].nanoseconds;
    fprintf(out, "device: %s\n", device_name);
    LIST_EACH (kernel, &kernels) {
        fprintf(out, "  kernel %s: %s, %s, for the loop at %s\n", kernel->name, COUNT_TEXT(kernel->launches, "run"),
                TIME_TEXT(kernel->nanoseconds), kernel->place);
        computing += kernel->nanoseconds;
    }
    for (int is_upload = 2; is_upload--;)
        fprintf(out, "  %s the device: %s in %s, %s\n", is_upload ? "to" : "from",
                BYTES_TEXT(directions[is_upload].bytes), COUNT_TEXT(directions[is_upload].transfers, "transfer"),
                TIME_TEXT(directions[is_upload].nanoseconds));
    write_lines(out);
    if (moving > computing)
        fputs(
            "  bottleneck: the transfers; -fspar-report shows what brings data back, and SPAR_DEVICE=host moves none\n",
            out);
}

void tally_device(const char *name) {
    lock_statistics(DEVICE_SECTION, write_device);
    device_name = intern_name(name);
    unlock_statistics();
}

void tally_transfer(bool is_upload, size_t bytes, int64_t start) {
    int64_t now = now_nanoseconds();
    trace_add((struct trace_event){.category = "transfer",
                                   .name = is_upload ? "to the device" : "from the device",
                                   .start = start,
                                   .end = now,
                                   .unit = "bytes",
                                   .amount = bytes,
                                   .is_on_device = false});
    lock_statistics(DEVICE_SECTION, write_device);
    directions[is_upload].transfers++;
    directions[is_upload].bytes += bytes;
    directions[is_upload].nanoseconds += now - start;
    unlock_statistics();
}

void tally_movement(const char *place, enum movement kind, size_t bytes) {
    if (!place || !bytes)
        return;
    place = intern_name(place);
    lock_statistics(DEVICE_SECTION, write_device);
    size_t i = 0;
    while (i < lines.count && lines.items[i].place != place)
        i++;
    if (i == lines.count)
        LIST_APPEND(&lines, (struct line_totals){.place = place});
    lines.items[i].bytes[kind] += bytes;
    unlock_statistics();
}

static void add_to_kernel(const char *name, const char *place, unsigned launches, int64_t nanoseconds) {
    name = intern_name(name);
    lock_statistics(DEVICE_SECTION, write_device);
    size_t i = 0;
    while (i < kernels.count && kernels.items[i].name != name)
        i++;
    if (i == kernels.count)
        LIST_APPEND(&kernels, (struct kernel_totals){.name = name, .place = "?"});
    if (place)
        kernels.items[i].place = place;
    kernels.items[i].launches += launches;
    kernels.items[i].nanoseconds += nanoseconds;
    unlock_statistics();
}

void tally_launch(const char *kernel, const char *place) {
    add_to_kernel(kernel, place, 1, 0);
}

void tally_kernel_time(const char *kernel, int64_t start, int64_t end) {
    trace_add((struct trace_event){.category = "kernel",
                                   .name = kernel,
                                   .start = start,
                                   .end = end,
                                   .unit = "runs",
                                   .amount = 1,
                                   .is_on_device = true});
    add_to_kernel(kernel, NULL, 0, end - start);
}
