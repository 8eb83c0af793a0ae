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
#include "spar/abi-forms.h"
#include "spar/abi.h"

static unsigned chosen_workers, all_cpus, own_cpus; /* the first is 0 unless SPAR_WORKERS is set */
static atomic_bool has_all_cpus;
static bool checks, sends_all;
static int instructions;
static enum form_setting form;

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

static int instructions_of_processor(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return SPAR_BASELINE;
    bool has_all = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                   __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    return !has_all ? SPAR_AVX2 : __builtin_cpu_supports("avx512vbmi") ? SPAR_AVX512_VBMI : SPAR_AVX512;
#else
    return SPAR_BASELINE;
#endif
}

static int read_instructions(void) {
    const char *value = setting_text("SPAR_SIMD");
    int most = !value || !strcmp(value, "avx512")                 ? SPAR_AVX512_VBMI
               : !strcmp(value, "avx2")                           ? SPAR_AVX2
               : !strcmp(value, "sse2") || !strcmp(value, "neon") ? SPAR_BASELINE
                                                                  : -1;
    if (most < 0)
        fatal("SPAR_SIMD is \"%s\"; set it to sse2, avx2, avx512 or neon", value);
    int present = instructions_of_processor();
    return present < most ? present : most;
}

static enum form_setting read_form(void) {
    const char *value = setting_text("SPAR_FORM");
    if (!value || !strcmp(value, "auto"))
        return ANY_FORM;
    if (strcmp(value, "written") != 0 && strcmp(value, "lanes") != 0)
        fatal("SPAR_FORM is \"%s\"; set it to auto, written or lanes", value);
    return strcmp(value, "lanes") ? ONLY_PLAIN_FORM : ONLY_REARRANGED_FORM;
}

static void read_settings(void) {
    int saved_errno = errno;
    all_cpus = own_cpus = usable_cpus();
    chosen_workers = read_workers();
    checks = setting_is_on("SPAR_CHECK");
    sends_all = read_sending();
    instructions = read_instructions();
    form = read_form();
    read_observation_settings();
    errno = saved_errno;
}

static pthread_once_t settings_read = PTHREAD_ONCE_INIT;

static int (*_Atomic openmp_threads)(void);

void spar_size_pool_by(int (*most_threads)(void)) {
    openmp_threads = most_threads;
}

unsigned default_workers(void) {
    return workers_for(cpu_count());
}

unsigned workers_for(unsigned cpus) {
    pthread_once(&settings_read, read_settings);
    int (*ask)(void) = openmp_threads;
    cpus = ask ? (unsigned)ask() : cpus;
    return chosen_workers ? chosen_workers : cpus < SPAR_MOST_WORKERS ? cpus : SPAR_MOST_WORKERS;
}

unsigned cpu_count(void) {
    pthread_once(&settings_read, read_settings);
    return atomic_load_explicit(&has_all_cpus, memory_order_relaxed) ? all_cpus : own_cpus;
}

int widest_instructions(void) {
    pthread_once(&settings_read, read_settings);
    return instructions;
}

enum form_setting wanted_form(void) {
    pthread_once(&settings_read, read_settings);
    return form;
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
