#include "core/settings.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/cpus.h"
#include "core/fatal.h"
#include "core/observation.h"
#include "spar/limits.h"

static unsigned chosen_workers, all_cpus, own_cpus; /* the first is 0 unless SPAR_WORKERS is set */
static atomic_bool has_all_cpus;
static bool checks, sends_all;

const char *setting_text(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool setting_is_on(const char *name) {
    const char *value = setting_text(name);
    if (value && strcmp(value, "0") != 0 && strcmp(value, "1") != 0)
        fatal("%s is \"%s\"; set it to 0 or 1", name, value);
    return value && *value == '1';
}

static unsigned read_workers(void) {
    const char *value = setting_text("SPAR_WORKERS");
    if (!value)
        return 0;
    char *end;
    long count = strtol(value, &end, 10);
    if (end[strspn(end, " \t\r")] || count < 1 || count > SPAR_MOST_WORKERS)
        fatal("SPAR_WORKERS is \"%s\"; set it to a whole number from 1 to %d", value, SPAR_MOST_WORKERS);
    return (unsigned)count;
}

static bool read_sending(void) {
    const char *value = setting_text("SPAR_SEND");
    if (value && strcmp(value, "auto") != 0 && strcmp(value, "all") != 0)
        fatal("SPAR_SEND is \"%s\"; set it to auto or all", value);
    return value && strcmp(value, "all") == 0;
}

static void read_settings(void) {
    int saved_errno = errno;
    all_cpus = own_cpus = usable_cpus();
    chosen_workers = read_workers();
    checks = setting_is_on("SPAR_CHECK");
    sends_all = read_sending();
    read_observation_settings();
    errno = saved_errno;
}

static pthread_once_t settings_read = PTHREAD_ONCE_INIT;

unsigned default_workers(void) {
    return workers_for(cpu_count());
}

unsigned workers_for(unsigned cpus) {
    pthread_once(&settings_read, read_settings);
    return chosen_workers ? chosen_workers : cpus < SPAR_MOST_WORKERS ? cpus : SPAR_MOST_WORKERS;
}

unsigned cpu_count(void) {
    pthread_once(&settings_read, read_settings);
    return atomic_load_explicit(&has_all_cpus, memory_order_relaxed) ? all_cpus : own_cpus;
}

bool checks_loops(void) {
    pthread_once(&settings_read, read_settings);
    return checks;
}

void share_cpus(unsigned share) {
    pthread_once(&settings_read, read_settings);
    all_cpus = usable_cpus();
    own_cpus = share ? share : all_cpus;
    use_idle_cpus(false);
}

void use_idle_cpus(bool uses_them) {
    atomic_store_explicit(&has_all_cpus, uses_them, memory_order_relaxed);
}

bool sends_all_items(void) {
    pthread_once(&settings_read, read_settings);
    return sends_all;
}
