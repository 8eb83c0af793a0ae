/* Samples the running loops by processor time, and appends one line of JSON to PROGRAM.spar-profile when the process ends.
   A timer's signal costs no thread, and seldom interrupts a system call, since a process that waits uses no such time. */
#include "spar/abi-profile.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/fatal.h"
#include "core/json.h"
#include "core/lists.h"
#include "core/settings.h"

enum { DEEPEST_NEST = 24, MOST_NESTS = 4096, MOST_PROBES = 64, SAMPLE_NANOSECONDS = 1000000, FORMAT = 1 };

/* The loops that a sample has found running, the innermost first. */
struct nest {
    struct level {
        struct spar_profiled_loop *loop;
        int64_t line;
    } levels[DEEPEST_NEST];
    uint64_t samples;
};

_Thread_local struct spar_profiled_loop *spar_loop_in_hand __attribute__((tls_model("initial-exec")));

static struct nest *nests;
static uint64_t all_samples;
static atomic_flag is_busy = ATOMIC_FLAG_INIT;
static LIST_OF(const struct spar_profiled_file *) units;
static struct timespec began;

static bool has_loop(const struct nest *nest, const struct spar_profiled_loop *loop) {
    for (int i = 0; i < DEEPEST_NEST; i++)
        if (nest->levels[i].loop == loop)
            return true;
    return false;
}

/* Under recursion the chain of outer loops is a cycle. */
static void take_sample(int number) {
    (void)number;
    if (atomic_flag_test_and_set(&is_busy))
        return;
    struct nest found = {0};
    size_t hash = 0, depth = 0;
    for (struct spar_profiled_loop *loop = spar_loop_in_hand; loop && !has_loop(&found, loop) && depth < DEEPEST_NEST;
         loop = loop->outer) {
        found.levels[depth++] = (struct level){loop, loop->line_in_hand};
        hash = hash * 31 + (uintptr_t)loop / sizeof(void *) + (size_t)loop->line_in_hand;
    }
    all_samples++;
    for (size_t probe = 0; depth && probe < MOST_PROBES; probe++) {
        struct nest *known = &nests[(hash + probe) % MOST_NESTS];
        if (known->samples && memcmp(known->levels, found.levels, sizeof found.levels) != 0)
            continue;
        found.samples = known->samples + 1;
        *known = found;
        break;
    }
    atomic_flag_clear(&is_busy);
}

static void forget_samples(void) {
    for (struct nest *nest = nests; nest < nests + MOST_NESTS; nest++)
        for (struct level *level = nest->levels; nest->samples && level < nest->levels + DEEPEST_NEST && level->loop;
             level++)
            level->loop->runs = level->loop->iterations = 0;
    for (struct nest *nest = nests; nest < nests + MOST_NESTS; nest++)
        if (nest->samples)
            nest->samples = 0;
    all_samples = 0;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &began);
}

/* A child of fork starts again, since it has no timer. */
static void start_sampling(void) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMAX - 1};
    struct itimerspec period = {.it_interval.tv_nsec = SAMPLE_NANOSECONDS, .it_value.tv_nsec = SAMPLE_NANOSECONDS};
    timer_t timer;
    forget_samples();
    atomic_flag_clear(&is_busy);
    if (sigaction(event.sigev_signo, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART}, NULL) !=
            0 ||
        timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) != 0 || timer_settime(timer, 0, &period, NULL) != 0)
        notice("cannot start the timer for the profile: %s", strerror(errno));
}

void spar_profile_begin(const struct spar_profiled_file *unit) {
    int saved_errno = errno;
    if (!nests) {
        if (!(nests = calloc(MOST_NESTS, sizeof *nests)))
            fatal("out of memory for the profile");
        start_sampling();
        pthread_atfork(NULL, NULL, start_sampling);
    }
    LIST_APPEND(&units, unit);
    errno = saved_errno;
}

static void write_member(FILE *out, const char *before, const char *name, const char *text) {
    fprintf(out, "%s\"%s\":", before, name);
    json_write_string(out, text);
}

static void write_unit(FILE *out, const struct spar_profiled_file *unit) {
    write_member(out, "{", "source", unit->source);
    write_member(out, ",", "digest", unit->digest);
    write_member(out, ",", "folder", unit->folder);
    write_member(out, ",", "compiler", unit->compiler);
    write_member(out, ",", "options", unit->options);
    fputc('}', out);
}

static void write_level(FILE *out, const struct level *level) {
    const struct spar_profiled_loop *loop = level->loop;
    write_member(out, "{", "file", loop->file);
    write_member(out, ",", "digest", loop->digest);
    write_member(out, ",", "function", loop->function);
    write_member(out, ",", "unit", loop->unit->source);
    fprintf(out,
            ",\"line\":%" PRId64 ",\"column\":%" PRId64 ",\"runs\":%" PRIu64 ",\"iterations\":%" PRIu64
            ",\"at\":%" PRId64 "}",
            loop->line, loop->column, loop->runs, loop->iterations, level->line);
}

static void write_run(FILE *out, const struct stat *program) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    fprintf(out, "{\"format\":%d,\"built\":%jd,\"nanoseconds\":%jd,\"samples\":%" PRIu64 ",\"units\":[", FORMAT,
            (intmax_t)program->st_mtim.tv_sec * 1000000000 + program->st_mtim.tv_nsec,
            (intmax_t)(now.tv_sec - began.tv_sec) * 1000000000 + now.tv_nsec - began.tv_nsec, all_samples);
    LIST_EACH (unit, &units) {
        fputs(unit == units.items ? "" : ",", out);
        write_unit(out, *unit);
    }
    fputs("],\"nests\":[", out);
    const char *comma = "";
    for (const struct nest *nest = nests; nest < nests + MOST_NESTS; nest++) {
        if (!nest->samples)
            continue;
        fprintf(out, "%s{\"samples\":%" PRIu64 ",\"loops\":[", comma, nest->samples);
        for (int i = 0; i < DEEPEST_NEST && nest->levels[i].loop; i++) {
            fputs(i ? "," : "", out);
            write_level(out, &nest->levels[i]);
        }
        fputs("]}", out);
        comma = ",";
    }
    fputs("]}\n", out);
}

/* One write, so that the lines of several processes do not mix. */
static bool append_run(const char *path, const struct stat *program) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return false;
    write_run(out, program);
    int descriptor = fclose(out) == 0 ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    bool is_written = descriptor >= 0 && write(descriptor, text, bytes) == (ssize_t)bytes;
    free(text);
    return (descriptor < 0 || close(descriptor) == 0) && is_written;
}

/* The first file to end speaks for all.  It may be a library that is about to be unloaded. */
void spar_profile_end(void) {
    if (!units.count)
        return;
    while (atomic_flag_test_and_set(&is_busy)) {}
    struct stat program;
    char *self = realpath("/proc/self/exe", NULL), *beside = NULL;
    const char *path = setting_text("SPAR_PROFILE");
    if (!path && self && asprintf(&beside, "%s.spar-profile", self) >= 0)
        path = beside;
    if (!path || stat("/proc/self/exe", &program) != 0 || !append_run(path, &program))
        notice("cannot write the profile '%s': %s; set SPAR_PROFILE to another file", path ? path : "",
               strerror(errno));
    free(self);
    free(beside);
    units.count = 0;
}
