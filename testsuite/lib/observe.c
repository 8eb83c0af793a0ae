#define _GNU_SOURCE
#include "observe.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    MEETING_SECONDS = 10,
    POLL_MICROSECONDS = 200,
    BROKEN_CLAIM = 99,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct { int inside, peak; } slots[OBSERVE_SLOTS];

/* Changes the number of calls inside a slot, and returns the slot's peak. */
static int adjust(int slot, int change) {
    assert(slot >= 0 && slot < OBSERVE_SLOTS);
    pthread_mutex_lock(&lock);
    slots[slot].inside += change;
    if (slots[slot].inside > slots[slot].peak) slots[slot].peak = slots[slot].inside;
    int peak = slots[slot].peak;
    pthread_mutex_unlock(&lock);
    return peak;
}

void observe_busy(int slot, int microseconds) {
    adjust(slot, +1);
    observe_sleep(microseconds);
    adjust(slot, -1);
}

void observe_meet(int slot, int count) {
    double deadline = observe_wall_seconds() + MEETING_SECONDS;
    adjust(slot, +1);
    while (observe_parallel() && observe_peak(slot) < count) {
        observe_expect(observe_wall_seconds() < deadline, "enough calls of observe_meet overlap");
        observe_sleep(POLL_MICROSECONDS);
    }
    adjust(slot, -1);
}

int observe_peak(int slot) { return adjust(slot, 0); }

int observe_parallel(void) { return getenv("OBSERVE_PARALLEL") != NULL; }

void observe_expect(int holds, const char *claim) {
    if (holds || !observe_parallel()) return;
    dprintf(STDERR_FILENO, "not true: %s\n", claim);
    _exit(BROKEN_CLAIM);
}

static int launcher_number(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? atoi(text) : otherwise;
}

int observe_rank(void) { return launcher_number("OMPI_COMM_WORLD_RANK", 0); }

int observe_rank_count(void) { return launcher_number("OMPI_COMM_WORLD_SIZE", 1); }

void observe_remote(void) {
    observe_expect(observe_rank() != 0 || observe_rank_count() == 1, "the stage runs on a rank other than 0");
}

/* Tests of errno sleep too, so this leaves it alone. */
void observe_sleep(int microseconds) {
    struct timespec left = {microseconds / 1000000, microseconds % 1000000 * 1000L};
    while (clock_nanosleep(CLOCK_MONOTONIC, 0, &left, &left) == EINTR) continue;
}

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double observe_wall_seconds(void) { return read_clock(CLOCK_MONOTONIC); }

double observe_cpu_seconds(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

long observe_peak_rss_mb(void) {
    struct rusage self;
    getrusage(RUSAGE_SELF, &self);
    return self.ru_maxrss >> 10;
}

int observe_thread_count(void) {
    FILE *status = fopen("/proc/self/status", "r");
    assert(status);
    char line[256];
    int count = 0;
    while (count == 0 && fgets(line, sizeof line, status)) sscanf(line, "Threads: %d", &count);
    fclose(status);
    assert(count > 0);
    return count;
}
