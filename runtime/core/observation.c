#include "core/observation.h"

#include <unistd.h>

#include "core/settings.h"
#include "core/statistics.h"
#include "core/trace.h"

bool keeps_statistics, keeps_trace, is_observed;

static bool is_for_root, has_read_settings;
static pid_t first_process;

void observe(bool statistics, bool trace) {
    keeps_statistics = statistics;
    keeps_trace = trace;
    is_observed = statistics || trace;
}

void observe_for_root(void) {
    is_for_root = true;
}

void read_observation_settings(void) {
    has_read_settings = true;
    if (is_for_root)
        return;
    const char *path = setting_text("SPAR_TRACE");
    observe(setting_is_on("SPAR_STATS"), path);
    if (path)
        trace_open(path);
}

__attribute__((constructor)) static void note_process(void) {
    first_process = getpid();
}

/* This follows the program's own exit handlers and destructors, which may run streams.  A forked child would repeat its
   parent's figures. */
__attribute__((destructor)) static void write_observations(void) {
    if (is_for_root || getpid() != first_process)
        return;
    if (!has_read_settings)
        read_observation_settings();
    if (keeps_statistics)
        statistics_print();
    if (keeps_trace)
        trace_write();
}
