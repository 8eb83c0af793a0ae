#include "loop/placement.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "core/sizes.h"
#include "loop/builds.h"
#include "loop/device-module.h"
#include "loop/launch.h"
#include "memory/driver-state.h"
#include "summaries/format.h"

/* In nanoseconds.  */
#define MILLISECOND 1e6
#define WORTH_A_DRIVER (100 * MILLISECOND)
#define COST_OF_ENDING (50 * MILLISECOND) /* a process that has a driver, at least */
#define LARGEST_LOSS (5 * MILLISECOND)
#define LARGEST_SAVINGS (200 * MILLISECOND)
#define COST_OF_BUFFER (1 * MILLISECOND)
#define COST_OF_BYTE 0.25 /* there and back */
#define BRIEF_RUN 2e4

enum {
    UNTIMED_RUNS = 63,
    MOST_REHEARSALS = 256, /* that are waited for one loop to come again */
    WAIT_FOR_EACH_LOSS = 40,
    STARTS_AT_ONCE = 1 /* in the cache; a larger number is the milliseconds on the pool that come first */
};

enum stage { RESTING, STARTING, REHEARSING, MOVED };

static struct {
    light_lock lock; /* guards all but the atomic members */
    _Atomic enum stage stage;
    _Atomic double pool_time, next_try, expected_rest;
    atomic_bool is_eager;

    /* The first kernel that was rehearsed since one was missing, and what has been since.  */
    const struct spar_kernel *first_built;
    size_t rehearsals, rehearsed_bytes;

    /* Since the loops moved.  What the device holds had to go there once, which is invested.  */
    double earned, invested, written_off;
    double spent_before, judged_earnings, judged_spending;
    double earned_in_all;
} ledger = {.next_try = WORTH_A_DRIVER};

static _Thread_local unsigned char own_place;

/* Times on the pool  */

/* Runs with one key do the same work, unless data decide.  */
static uint64_t key_of_run(const struct spar_loop *loop, const void *context) {
    const struct spar_kernel *kernel = loop->kernel;
    const struct kernel_record *record = kernel_record(kernel);
    const struct launch launch = {.context = (void *)context};
    uint64_t key = 0;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        key = mix_key(key, ((const uint64_t *)context)[d]);
    for (int64_t i = 0; i < kernel->argument_count; i++)
        if (record->roles[i] && kernel->arguments[i].passing == SPAR_PASS_SCALAR)
            key = mix_key(key, given_value(&launch, &kernel->arguments[i]));
    return key;
}

static double iterations_of(const uint64_t *count) {
    return (double)count[0] * (double)count[1] * (double)count[2];
}

double expected_on_pool(const struct spar_loop *loop, const void *context) {
    struct kernel_record *record = kernel_record(loop->kernel);
    uint64_t key = key_of_run(loop, context);
    lock_acquire(&record->runs_lock);
    double each = record->pool_times[record->latest_pool_time].each;
    for (unsigned i = 0; i < PAST_RUNS; i++)
        each = record->pool_times[i].key == key ? record->pool_times[i].each : each;
    lock_release(&record->runs_lock);
    return each * iterations_of(context);
}

/* A run that meets cold caches or a busy machine says little, so a time falls at once and rises slowly.  */
static void keep_time(const struct spar_loop *loop, const void *context, double nanoseconds) {
    struct kernel_record *record = kernel_record(loop->kernel);
    struct pool_time now = {.key = key_of_run(loop, context), .each = nanoseconds / iterations_of(context)};
    lock_acquire(&record->runs_lock);
    unsigned index = 0;
    while (index < PAST_RUNS && record->pool_times[index].key != now.key)
        index++;
    if (index < PAST_RUNS)
        now.each = fmin(now.each, (3 * record->pool_times[index].each + now.each) / 4);
    record->latest_pool_time = index < PAST_RUNS ? index : record->pool_time_count++ % PAST_RUNS;
    record->pool_times[record->latest_pool_time] = now;
    lock_release(&record->runs_lock);
}

bool wants_pool_time(const struct spar_loop *loop) {
    atomic_uint *untimed = &kernel_record(loop->kernel)->untimed_runs;
    unsigned left = atomic_load_explicit(untimed, memory_order_relaxed);
    if (left)
        atomic_store_explicit(untimed, left - 1, memory_order_relaxed);
    return !left;
}

void note_pool_time(const struct spar_loop *loop, const void *context, double share, int64_t nanoseconds) {
    double time = (double)nanoseconds;
    keep_time(loop, context, time / share);
    bool is_brief = time < BRIEF_RUN && share == 1;
    atomic_store_explicit(&kernel_record(loop->kernel)->untimed_runs, is_brief ? UNTIMED_RUNS : 0,
                          memory_order_relaxed);
    lock_acquire(&ledger.lock);
    ledger.pool_time = ledger.pool_time + (is_brief ? UNTIMED_RUNS + 1 : 1) * time;
    ledger.expected_rest = time / share - time;
    lock_release(&ledger.lock);
}

/* On the device  */

static void move_to_device(void) {
    ledger.earned = ledger.invested = ledger.written_off = ledger.judged_earnings = ledger.judged_spending = 0;
    ledger.spent_before = (double)time_with_device();
    ledger.stage = MOVED;
}

/* A loop that the pool has never run is taken to be as fast there.  */
void note_device_run(const struct spar_loop *loop, const void *context, double share, int64_t start) {
    double earned = expected_on_pool(loop, context) * share;
    if (earned == 0) {
        spar_host_waits();
        earned = (double)(now_nanoseconds() - start);
        keep_time(loop, context, earned / share);
    }
    lock_acquire(&ledger.lock);
    ledger.earned += earned;
    ledger.earned_in_all += earned;
    lock_release(&ledger.lock);
}

void note_rehearsal(const struct spar_kernel *kernel, bool is_built, size_t bytes) {
    lock_acquire(&ledger.lock);
    bool has_come_round = is_built && (kernel == ledger.first_built || ledger.rehearsals == MOST_REHEARSALS);
    double cost = COST_OF_BYTE * (double)ledger.rehearsed_bytes;
    if (has_come_round && ledger.stage == REHEARSING && ledger.pool_time + ledger.expected_rest >= 2 * cost) {
        move_to_device();
    } else if (has_come_round && ledger.stage == REHEARSING) {
        ledger.next_try = 2 * cost;
        ledger.stage = RESTING;
    }
    if (has_come_round || !is_built || !ledger.first_built) {
        ledger.first_built = is_built && !has_come_round ? kernel : NULL;
        ledger.rehearsals = ledger.rehearsed_bytes = 0;
    }
    ledger.rehearsals++;
    ledger.rehearsed_bytes += bytes;
    lock_release(&ledger.lock);
}

static double cost_of_resident_data(void) {
    double cost = 0;
    for (size_t i = 0; own_table && i < own_table->regions.count; i++) {
        const struct region *region = &own_table->regions.items[i];
        cost += COST_OF_BYTE * (double)bytes_in(region->range) + (region->fills_buffer ? COST_OF_BUFFER : 0);
    }
    return cost;
}

int64_t patience_for_build(void) {
    return own_place == REHEARSED ? 0 : (int64_t)(cost_of_resident_data() + (ledger.is_eager ? WORTH_A_DRIVER : 0));
}

static double spent(void) {
    return (double)time_with_device() - ledger.spent_before;
}

static double balance(void) {
    return ledger.earned + ledger.invested - ledger.written_off - spent();
}

/* Queued kernels have earned, and not yet spent.  */
static void judge_device(void) {
    lock_acquire(&ledger.lock);
    bool is_due = ledger.earned - ledger.judged_earnings > fmax(MILLISECOND, balance() / 8) ||
                  spent() - ledger.judged_spending > LARGEST_LOSS;
    lock_release(&ledger.lock);
    if (!is_due)
        return;
    spar_host_waits();
    double resident = cost_of_resident_data();
    lock_acquire(&ledger.lock);
    ledger.judged_earnings = ledger.earned;
    ledger.judged_spending = spent();
    ledger.invested = fmax(ledger.invested, resident + (double)time_for_first_runs());
    ledger.written_off += fmax(balance() - LARGEST_SAVINGS - ledger.invested, 0);
    if (ledger.stage == MOVED && balance() < -LARGEST_LOSS) {
        ledger.next_try = ledger.pool_time + WAIT_FOR_EACH_LOSS * (ledger.invested - balance());
        ledger.is_eager = false;
        ledger.stage = RESTING;
    }
    lock_release(&ledger.lock);
}

/* The choice  */

static void start_trying(void) {
    start_device();
    bool has_started = device_has_started();
    lock_acquire(&ledger.lock);
    if (ledger.stage < REHEARSING)
        ledger.stage = has_started ? REHEARSING : STARTING;
    if (ledger.stage == REHEARSING && ledger.is_eager)
        move_to_device();
    lock_release(&ledger.lock);
}

void choose_place(void) {
    enum stage stage = ledger.stage;
    if (stage == STARTING ||
        (stage == RESTING && (ledger.is_eager || ledger.pool_time + ledger.expected_rest >= ledger.next_try)))
        start_trying();
    if (stage == MOVED)
        judge_device();
    stage = ledger.stage;
    own_place = stage == MOVED ? ON_THE_DEVICE : stage == REHEARSING ? REHEARSED : ON_THE_POOL;
}

void stay_on_pool(void) {
    own_place = ON_THE_POOL;
}

enum place chosen_place(void) {
    return own_place;
}

bool awaits_device(void) {
    return ledger.stage != RESTING || ledger.next_try <= WORTH_A_DRIVER;
}

/* The cache  */

/* By the program's file and its arguments.  */
static bool name_command(char *name, size_t size) {
    struct stat program;
    FILE *arguments = stat("/proc/self/exe", &program) == 0 ? fopen("/proc/self/cmdline", "re") : NULL;
    if (!arguments)
        return false;
    uint64_t key = mix_key(mix_key((uint64_t)program.st_size, (uint64_t)program.st_mtime), program.st_ino);
    for (int c; (c = getc(arguments)) != EOF;)
        key = mix_key(key, (uint64_t)c);
    fclose(arguments);
    snprintf(name, size, "placement of %016llx", (unsigned long long)key);
    return true;
}

static char command[64];
static unsigned recalled;

bool recall_placement(void) {
    if (!name_command(command, sizeof command) || !device_kernel_ops()->recall(NULL, command, &recalled))
        return false;
    if (recalled != STARTS_AT_ONCE)
        ledger.next_try = recalled * MILLISECOND;
    return ledger.is_eager = recalled == STARTS_AT_ONCE;
}

/* After a start that came too late to pay, the next process tries an early one.  */
void remember_placement(void) {
    if (!*command || (!recalled && ledger.stage == RESTING && !device_has_started()))
        return;
    lock_acquire(&ledger.lock);
    double on_pool = ledger.pool_time + ledger.earned_in_all,
           cost = COST_OF_ENDING + (double)time_to_start_device() / 2;
    bool has_gained = ledger.earned_in_all - (double)time_with_device() > cost;
    bool may_gain = !recalled && on_pool > 2 * cost && ledger.earned_in_all < on_pool / 2;
    lock_release(&ledger.lock);
    unsigned verdict = has_gained || may_gain ? STARTS_AT_ONCE : (unsigned)(2 * fmax(on_pool, cost) / MILLISECOND);
    if ((verdict == STARTS_AT_ONCE) != (recalled == STARTS_AT_ONCE) || verdict > 2 * recalled)
        device_kernel_ops()->remember(NULL, command, verdict);
}
