#include "memory/traffic.h"

#include "core/lists.h"
#include "core/names.h"
#include "core/statistics.h"
#include "core/trace.h"
#include "core/wait.h"

struct kernel_totals {
    const char *name;
    uint64_t launches;
    int64_t nanoseconds;
};

static const char *device_name;
static LIST_OF(struct kernel_totals) kernels;
static struct direction {
    uint64_t transfers, bytes;
    int64_t nanoseconds;
} directions[2];

static void write_device(FILE *out) {
    int64_t computing = 0, moving = directions[0].nanoseconds + directions[1].nanoseconds;
    fprintf(out, "device: %s\n", device_name);
    LIST_EACH (kernel, &kernels) {
        fprintf(out, "  kernel %s: %s, %s\n", kernel->name, COUNT_TEXT(kernel->launches, "run"),
                TIME_TEXT(kernel->nanoseconds));
        computing += kernel->nanoseconds;
    }
    for (int is_upload = 2; is_upload--;)
        fprintf(out, "  %s the device: %s in %s, %s\n", is_upload ? "to" : "from",
                BYTES_TEXT(directions[is_upload].bytes), COUNT_TEXT(directions[is_upload].transfers, "transfer"),
                TIME_TEXT(directions[is_upload].nanoseconds));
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

static void add_to_kernel(const char *name, unsigned launches, int64_t nanoseconds) {
    name = intern_name(name);
    lock_statistics(DEVICE_SECTION, write_device);
    size_t i = 0;
    while (i < kernels.count && kernels.items[i].name != name)
        i++;
    if (i == kernels.count)
        LIST_APPEND(&kernels, (struct kernel_totals){.name = name});
    kernels.items[i].launches += launches;
    kernels.items[i].nanoseconds += nanoseconds;
    unlock_statistics();
}

void tally_launch(const char *kernel) {
    add_to_kernel(kernel, 1, 0);
}

void tally_kernel_time(const char *kernel, int64_t start, int64_t end) {
    trace_add((struct trace_event){.category = "kernel",
                                   .name = kernel,
                                   .start = start,
                                   .end = end,
                                   .unit = "runs",
                                   .amount = 1,
                                   .is_on_device = true});
    add_to_kernel(kernel, 0, end - start);
}
