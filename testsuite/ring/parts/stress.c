/* usage: stress SEED STREAMS.  Runs random streams and checks each against the sequential loop.  The last one may exit,
   after printing the status that it should have. */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "by-hand.h"

enum { MOST_PARTS = 5, CELLS = 7, FRAME_ALIGNMENT = 16, ATTACHED_ALIGNMENT = 256 };
enum way_out { STAYS, BY_JUMP, BY_NORETURN, BY_CALL };

struct frame {
    long item;
    void *attachments;
    long *attached;
    unsigned parts_passed;
};

struct copies {
    atomic_int users;
    bool is_set_up;
    long items;
};

struct trial {
    struct spar_stream_sizes sizes;
    struct spar_stream stream;
    struct spar_part parts[MOST_PARTS];
    uint64_t seed;
    int depth;
    bool may_exit, checks_limits;
    long items, leave_odds, sleep_odds, nest_odds, most_spins;

    long last_item; /* the model: who leaves first, and where */
    unsigned last_part;

    long produced, cells[CELLS];
    long next[MOST_PARTS]; /* plain, so that a sanitizer checks the order of a serial part's calls */
    long counted;
    int open_copies;
    atomic_long sunk, earlier_passed[MOST_PARTS];
    atomic_int group_calls[MOST_PARTS], worker_calls;
};

#define CHECK(trial, claim) ((claim) ? (void)0 : fail(trial, #claim))
#define RELAXED_ADD(counter, n) __atomic_add_fetch(counter, n, __ATOMIC_RELAXED)

static void fail(const struct trial *trial, const char *claim) {
    fprintf(stderr, "trial %llu: false: %s\n", (unsigned long long)trial->seed, claim);
    _exit(99);
}

static uint64_t mix(uint64_t x) {
    for (int i = 0; i < 2; i++) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15u + 1;
    return x >> 20;
}

static uint64_t luck(const struct trial *trial, long item, unsigned part, unsigned topic) {
    return mix(trial->seed * 1000003 + (uint64_t)item * 64 + part * 8 + topic);
}

static bool happens(const struct trial *trial, long odds, long item, unsigned part, unsigned topic) {
    return odds && luck(trial, item, part, topic) % (uint64_t)odds == 0;
}

static enum way_out way_out(const struct trial *trial, long item, unsigned part) {
    if (part == 0 && item == trial->items) return BY_JUMP;
    if (!happens(trial, trial->leave_odds, item, part, 0)) return STAYS;
    if (trial->may_exit) return BY_JUMP + luck(trial, item, part, 1) % 3;
    return item > trial->last_item && !trial->depth ? BY_CALL : BY_JUMP; /* such an exit must be cancelled */
}

static int exit_status(long item) { return 1 + (int)(item % 90); }

static int outcome(const struct trial *trial, long item, unsigned part) {
    enum way_out way = way_out(trial, item, part);
    if (way == BY_CALL) errx(exit_status(item), "item %ld", item);
    return way == STAYS ? SPAR_DONE : way == BY_JUMP ? SPAR_JUMPS : SPAR_EXITS;
}

static void run_trial(uint64_t seed, int depth, bool may_exit);

static void dawdle(const struct trial *trial, long item, unsigned part) {
    if (trial->most_spins)
        for (volatile uint64_t spins = luck(trial, item, part, 2) % (uint64_t)trial->most_spins; spins; spins--) {}
    if (happens(trial, trial->sleep_odds, item, part, 3)) usleep(luck(trial, item, part, 4) % 3000);
    if (happens(trial, trial->nest_odds, item, part, 5)) run_trial(luck(trial, item, part, 6), trial->depth + 1, false);
}

static int produce(void *context, void *place, void *copies) {
    struct trial *trial = context;
    struct frame *frame = place;
    long item = trial->produced++;
    *frame = (struct frame){.item = item};
    CHECK(trial, (uintptr_t)frame % FRAME_ALIGNMENT == 0);
    if (trial->sizes.window != SPAR_NO_WINDOW) CHECK(trial, item - RELAXED_ADD(&trial->sunk, 0) < trial->sizes.window);
    if (trial->stream.attachments_offset) {
        frame->attached = spar_item_allocate(&frame->attachments, sizeof item, ATTACHED_ALIGNMENT);
        CHECK(trial, (uintptr_t)frame->attached % ATTACHED_ALIGNMENT == 0);
        *frame->attached = item;
        for (int i = 0; i < 2; i++) {
            spar_item_remember(&frame->attachments, &trial->cells[item % CELLS], sizeof item);
            trial->cells[item % CELLS]++;
        }
    }
    if (trial->stream.set_up) ((struct copies *)copies)->items++;
    dawdle(trial, item, 0);
    return outcome(trial, item, 0);
}

static void count_call(struct trial *trial, unsigned index, struct copies *copies, int change) {
    const struct spar_part *part = &trial->parts[index];
    if (trial->stream.set_up) CHECK(trial, copies->is_set_up && RELAXED_ADD(&copies->users, change) <= 1);
    if (part->serial || part->replicas)
        CHECK(trial, RELAXED_ADD(&trial->group_calls[part->group], change) <= (part->serial ? 1 : (int)part->replicas));
    else if (trial->sizes.workers)
        CHECK(trial, RELAXED_ADD(&trial->worker_calls, change) <= trial->sizes.workers);
}

static int process(struct trial *trial, struct frame *frame, struct copies *copies, unsigned index) {
    long item = frame->item;
    CHECK(trial, frame->parts_passed++ == index);
    if (frame->attached) CHECK(trial, *frame->attached == item);
    if (trial->parts[index].serial) {
        long turn = trial->next[index]++;
        if (!trial->stream.unordered)
            CHECK(trial, item == turn && (item <= trial->last_item || index + 1 < trial->last_part));
    }
    if (trial->checks_limits) count_call(trial, index, copies, 1);
    dawdle(trial, item, index + 1);
    if (trial->checks_limits) count_call(trial, index, copies, -1);
    if (item < trial->last_item) RELAXED_ADD(&trial->earlier_passed[index], 1);
    int result = outcome(trial, item, index + 1);
    if (result == SPAR_DONE && index + 1 == trial->stream.part_count) RELAXED_ADD(&trial->sunk, 1);
    return result;
}

#define NUMBERED_PART(n)                                                                                               \
    static int process_##n(void *context, void *frame, void *copies) { return process(context, frame, copies, n); }    \
    PART(process_##n)

SOURCE(produce)
NUMBERED_PART(0)
NUMBERED_PART(1)
NUMBERED_PART(2)
NUMBERED_PART(3)
NUMBERED_PART(4)

static void set_up(void *context, void *place) {
    struct trial *trial = context;
    struct copies *copies = place;
    CHECK(trial, !copies->is_set_up && !copies->items);
    copies->is_set_up = true;
    trial->open_copies++;
}

static void tear_down(void *context, void *copies) {
    struct trial *trial = context;
    trial->counted += ((struct copies *)copies)->items;
    trial->open_copies--;
}

static int epilogue(void *context, void *place, unsigned part, unsigned has_exited) {
    struct trial *trial = context;
    const struct frame *frame = place;
    long item = frame->item;
    enum way_out way = way_out(trial, item, part);
    CHECK(trial, item == trial->last_item && part == trial->last_part && errno == EDOM);
    CHECK(trial, has_exited == (way == BY_CALL));
    if (frame->attached) CHECK(trial, *frame->attached == item);
    for (size_t i = 0; i < trial->stream.part_count; i++) CHECK(trial, trial->earlier_passed[i] == item);
    if (way == BY_NORETURN) errx(exit_status(item), "item %ld", item);
    if (way != BY_JUMP) return 0;
    if (trial->stream.set_up) CHECK(trial, !trial->open_copies && trial->counted == trial->produced);
    if (frame->attached && !trial->stream.unordered)
        for (long i = 0; i < CELLS; i++) CHECK(trial, trial->cells[i] == 2 * ((item + CELLS - i) / CELLS));
    errno = ERANGE;
    return (int)item;
}

#define PICK(...)                                                                                                      \
    ((const long[]){__VA_ARGS__})[(*dice = mix(*dice + 1)) % (sizeof(const long[]){__VA_ARGS__} / sizeof(long))]

static void choose_parts(struct trial *trial, uint64_t *dice) {
    static spar_part_function *const loops[] = {process_0_loop, process_1_loop, process_2_loop, process_3_loop,
                                                process_4_loop};
    unsigned count = trial->stream.part_count = PICK(1, 2, 2, 2, 3, 4, MOST_PARTS);
    for (unsigned i = 0; i < count; i++) {
        struct spar_part *part = &trial->parts[i];
        *part = (struct spar_part){loops[i], "part", i + 1 == count || PICK(0, 0, 1), 0, i};
        if (!part->serial) part->replicas = PICK(0, 0, 0, 1, 2, 9);
        if (i >= 2 && trial->parts[i - 2].serial == part->serial && PICK(0, 1))
            part->group = trial->parts[i - 2].group, part->replicas = trial->parts[i - 2].replicas;
    }
}

static void choose_stream(struct trial *trial, uint64_t *dice) {
    trial->sizes.workers = PICK(0, 0, 1, 2, 3, 8);
    trial->sizes.window = PICK(1, 2, 3, 7, 100, 5000);
    if (PICK(0, 1, 1)) trial->sizes.window = SPAR_NO_WINDOW;
    trial->sizes.frame_bytes = sizeof(struct frame) + PICK(0, 0, 0, 3, 1000, 300000);
    trial->stream = (struct spar_stream){.version = SPAR_ABI_VERSION,
                                         .where = "stress.c:1",
                                         .source = produce_loop,
                                         .parts = trial->parts,
                                         .frame_alignment = FRAME_ALIGNMENT,
                                         .epilogue = epilogue};
    trial->stream.unordered = PICK(0, 0, 1);
    trial->stream.has_light_items = PICK(0, 1);
    if (PICK(0, 0, 1)) trial->stream.attachments_offset = offsetof(struct frame, attachments);
    if (PICK(0, 0, 1)) {
        trial->sizes.copies_bytes = sizeof(struct copies);
        trial->stream.set_up = set_up;
        trial->stream.tear_down = tear_down;
    }
    choose_parts(trial, dice);
}

static void choose_work(struct trial *trial, uint64_t *dice) {
    long items = trial->items = trial->depth ? PICK(0, 1, 8, 100) : PICK(0, 1, 8, 50, 300, 3000, 20000);
    trial->most_spins = PICK(0, 0, 10, 100000 / (items + 1), 1000000 / (items + 1)) / (1 + 20 * trial->depth);
    if (!trial->depth) trial->sleep_odds = PICK(0, 0, items + 1, items / 4 + 1);
    if (trial->depth < 2) trial->nest_odds = PICK(0, 0, 0, items / 2 + 1);
    trial->leave_odds = trial->may_exit ? items / 2 + 1 : PICK(0, 0, 2 * items + 1, items / 3 + 1);
    trial->checks_limits = PICK(0, 1, 1);
}

static void find_leaver(struct trial *trial) {
    for (trial->last_item = 0;; trial->last_item++)
        for (trial->last_part = 0; trial->last_part <= trial->stream.part_count; trial->last_part++)
            if (way_out(trial, trial->last_item, trial->last_part) != STAYS) return;
}

static void run_trial(uint64_t seed, int depth, bool may_exit) {
    struct trial trial = {.seed = seed, .depth = depth, .may_exit = may_exit};
    choose_stream(&trial, &seed);
    choose_work(&trial, &seed);
    find_leaver(&trial);
    bool jumps = way_out(&trial, trial.last_item, trial.last_part) == BY_JUMP;
    if (may_exit) printf("%d\n", jumps ? 0 : exit_status(trial.last_item));
    errno = EDOM;
    int result = spar_stream_run(&trial.stream, &trial);
    CHECK(&trial, jumps && result == trial.last_item && errno == ERANGE);
}

static uint64_t first_seed, streams;

static void *run_trials(void *offset) {
    for (uint64_t i = 0; i < streams; i++) run_trial(first_seed + 2 * i + (uintptr_t)offset, 0, false);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 3) errx(2, "usage: stress SEED STREAMS");
    uint64_t seed = strtoull(argv[1], NULL, 10);
    first_seed = seed * 1000000;
    streams = strtoull(argv[2], NULL, 10);
    pthread_t rival;
    bool has_rival = seed % 3 == 0 && pthread_create(&rival, NULL, run_trials, (void *)1) == 0;
    run_trials(NULL);
    if (has_rival) pthread_join(rival, NULL);
    run_trial(seed, 0, true);
}
