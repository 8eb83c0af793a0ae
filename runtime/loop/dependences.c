/* The work has two steps, and the latest answers of each are remembered.  A run's *shape* is its counts and the arguments
   in its formulas; from those follows what each touch reaches behind its pointer.  Its *placement* is the pointers
   themselves; from those follows the verdict.  A loop in a sweep has a shape for each step, and comes back to them all in the
   next sweep; so runs that took long to clear are also kept in an *archive*.  */
#include "loop/dependences.h"

#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/map.h"
#include "core/sanitizer.h"
#include "core/wait.h"
#include "loop/estimates.h"
#include "loop/fusion.h"
#include "loop/row-overlap.h"
#include "loop/updates.h"
#include "loop/objects.h"
#include "summaries/format.h"

enum { SHAPES = 12, PLACEMENTS = 4, MOST_EFFORT = 1 << 20, BYTES_WORTH_STEPS = 1 << 20 };

enum { ARCHIVED_NANOSECONDS = 500, MOST_ARCHIVED_RUNS = 4096 /* for each loop */ };

struct verdict {
    enum { INDEPENDENT, NEEDS_INSPECTION, DEPENDENT, DATA_DECIDE, TOO_INTRICATE } kind;
    int64_t arguments[2];
    struct steps steps;
};

static const struct verdict no_conflict = {.kind = INDEPENDENT};

struct placement {
    struct verdict verdict;
    struct seen_tables tables;
    uint64_t values[];
};

struct shape {
    uint64_t count[SPAR_LOOP_DIMENSIONS];
    unsigned placement_count;
    struct placement *placements[PLACEMENTS];
    bool has_own_verdict;
    struct verdict own_verdict; /* of the pairs through one pointer, which the placement does not change */
    uint64_t *values;
    struct reach reaches[];
};

enum argument_role { IN_FORMULAS = 1, IS_POINTER = 2 };

struct history {
    light_lock lock; /* guards all that changes here, and in the shapes */
    atomic_bool has_explained;
    bool has_rows;
    struct steps steps; /* the latest that were sought */
    unsigned shape_count;
    struct shape *shapes[SHAPES];
    struct map archive; /* by key_of_run: shapes with all their values, but only the reaches of their fetches */
    struct estimate *estimates;
    unsigned char roles[]; /* by argument */
};

struct run {
    const struct spar_dependences *test;
    struct history *history;
    struct launch launch; /* has the context and the counts; and the arguments, once there is a walk */
    uint64_t *values;
    struct walk *walks[2];
    struct shape *shape;
    struct interval counters; /* of the iterations that are being judged */
    long effort;
};

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        fatal("out of memory");
    return memory;
}

static struct history *new_history(const struct spar_dependences *test) {
    struct history *history = allocate(sizeof *history + test->argument_count);
    history->estimates = allocate(test->formula_count * sizeof *history->estimates);
    for (int64_t i = 0; i < test->formula_count; i++)
        if (test->formulas[i].operation == SPAR_ARGUMENT)
            history->roles[test->formulas[i].a] |= IN_FORMULAS;
    for (int64_t i = test->fetch_count; i < test->touch_count; i++) {
        history->roles[test->touches[i].argument] |= IS_POINTER;
        history->has_rows |= (test->touches[i].flags & SPAR_TOUCH_IN_ROW) != 0;
    }
    return history;
}

static struct history *history_of(const struct spar_dependences *test) {
    void *history = __atomic_load_n(test->state, __ATOMIC_ACQUIRE);
    if (!history) {
        struct history *made = new_history(test);
        announce_release(test->state);
        if (__atomic_compare_exchange_n(test->state, &history, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            return made;
        free(made->estimates);
        free(made);
    }
    announce_acquire(test->state);
    return history;
}

/* One of two, which sees the values that the arguments have now.  */
static struct walk *walk_of(struct run *run, int index) {
    const struct spar_dependences *test = run->test;
    if (!run->launch.arguments)
        run->launch.arguments = allocate(test->argument_count * sizeof *run->launch.arguments);
    for (int64_t i = 0; i < test->argument_count; i++)
        run->launch.arguments[i].value = run->values[i];
    if (!run->walks[index] &&
        !(run->walks[index] = walk_create(&run->launch, test->arguments, test->formulas, test->formula_count)))
        fatal("out of memory");
    return run->walks[index];
}

/* Shapes */

/* Where data decide whether the loop loads the value, its place need not exist.  */
static void fetch(struct run *run, int64_t number, const struct reach *reach) {
    const struct spar_touch *touch = &run->test->touches[number];
    int64_t argument = run->test->fetches[number], size = run->test->arguments[argument].size;
    uintptr_t pointer = run->values[touch->argument], place = pointer + (uintptr_t)reach->bytes.low;
    if (reach->kind != REACH_BYTES || !pointer)
        return;
    spar_host_access(place, size, SPAR_HOST_READS);
    if (!(touch->flags & SPAR_TOUCH_GUARDED) ||
        (reach->bytes.low >= 0 && reach->bytes.high < run->test->arguments[touch->argument].object_size))
        memcpy(&run->values[argument], (const void *)place, size);
    else
        read_if_mapped(&run->values[argument], place, size);
}

static void forget_fetched(struct run *run) {
    for (int64_t i = 0; i < run->test->fetch_count; i++)
        run->values[run->test->fetches[i]] = 0;
}

/* A place is good only while the values that led to it hold, so each is compared before the next is fetched.  */
static bool has_shape(struct run *run, const struct shape *shape) {
    const struct spar_dependences *test = run->test;
    const unsigned char *roles = run->history->roles;
    if (memcmp(shape->count, run->launch.count, sizeof shape->count) != 0)
        return false;
    for (int64_t i = 0; i < test->argument_count; i++)
        if ((roles[i] & IN_FORMULAS) && test->arguments[i].source != SPAR_FROM_MEMORY &&
            shape->values[i] != run->values[i])
            return false;
    forget_fetched(run);
    for (int64_t i = 0; i < test->fetch_count; i++) {
        int64_t argument = test->fetches[i];
        fetch(run, i, &shape->reaches[i]);
        bool is_loaded = shape->reaches[i].kind == REACH_BYTES;
        if (is_loaded && (roles[argument] & IN_FORMULAS) && shape->values[argument] != run->values[argument])
            return false;
    }
    return true;
}

static struct shape *allocate_shape(const struct spar_dependences *test, int64_t reaches) {
    struct shape *shape =
        allocate(sizeof *shape + reaches * sizeof(struct reach) + test->argument_count * sizeof(uint64_t));
    shape->values = (uint64_t *)(shape->reaches + reaches);
    return shape;
}

static struct shape *add_shape(struct run *run) {
    const struct spar_dependences *test = run->test;
    struct shape **kept = &run->history->shapes[run->history->shape_count++ % SHAPES];
    if (!*kept)
        *kept = allocate_shape(test, test->touch_count);
    struct shape *shape = *kept;
    shape->placement_count = 0;
    shape->has_own_verdict = false;
    forget_fetched(run);
    struct estimator estimator = {
        .test = test, .count = run->launch.count, .values = run->values, .estimates = run->history->estimates};
    for (int64_t i = 0; i < test->touch_count; i++) {
        const struct spar_touch *touch = &test->touches[i];
        struct reach *reach = &shape->reaches[i];
        bool is_fetch = i < test->fetch_count;
        if (run->history->has_rows || !estimate_reach(&estimator, touch, reach) || (is_fetch && reach->is_estimate) ||
            spreads_without_bound(touch, reach))
            find_reach(walk_of(run, 0), touch, reach);
        if (is_fetch)
            fetch(run, i, reach);
    }
    memcpy(shape->count, run->launch.count, sizeof shape->count);
    memcpy(shape->values, run->values, test->argument_count * sizeof *run->values);
    return shape;
}

static struct shape *recent_shape(struct run *run) {
    const struct history *history = run->history;
    for (unsigned age = 1; age <= SHAPES && age <= history->shape_count; age++) {
        struct shape *shape = history->shapes[(history->shape_count - age) % SHAPES];
        if (has_shape(run, shape))
            return shape;
    }
    return NULL;
}

/* Verdicts */

/* Two pointers are taken to be in one object if one of them points at what the other reaches, or at the way there.  */
static struct interval span_of(const struct reach *reach, bool from_pointer) {
    if (reach->kind != REACH_BYTES)
        return (struct interval){0, 0};
    struct interval bytes = reach->bytes;
    return from_pointer ? (struct interval){bytes.low < 0 ? bytes.low : 0, bytes.high > 0 ? bytes.high : 0} : bytes;
}

static bool may_share_object(const struct run *run, const struct spar_pair *pair, const struct reach *first,
                             const struct reach *second) {
    if (pair->objects != SPAR_OBJECTS_UNKNOWN)
        return pair->objects == SPAR_OBJECTS_SAME;
    const struct spar_touch *touches = run->test->touches;
    return may_lie_in_one_object(run->values[touches[pair->first].argument] + (uint64_t)span_of(first, false).low,
                                 run->values[touches[pair->second].argument] + (uint64_t)span_of(second, false).low);
}

/* The quick answers.  */
static bool are_plainly_apart(const struct run *run, const struct spar_pair *pair, const struct reach *first,
                              const struct reach *second, wide distance) {
    if (first->kind == REACH_UNKNOWN || second->kind == REACH_UNKNOWN)
        return false;
    bool has_object = first->kind == REACH_OBJECT || second->kind == REACH_OBJECT;
    if (has_object && may_share_object(run, pair, first, second))
        return false;
    struct interval a = span_of(first, has_object), b = span_of(second, has_object);
    if (a.high < b.low + distance || b.high + distance < a.low)
        return true;
    struct cell moved = second->cell;
    return pair->fixed_count == 0 && !has_object && !__builtin_add_overflow(moved.begin, distance, &moved.begin) &&
           !__builtin_add_overflow(moved.end, distance, &moved.end) &&
           keeps_iterations_apart(cells_joined(first->cell, moved), run->launch.count);
}

static enum solutions meet(struct run *run, const struct spar_pair *pair, int64_t i, int64_t j) {
    const struct spar_touch *touches[] = {&run->test->touches[i], &run->test->touches[j]};
    const struct reach *first = &run->shape->reaches[i], *second = &run->shape->reaches[j];
    if (first->kind == REACH_NOTHING || second->kind == REACH_NOTHING || !may_clash(touches[0], touches[1]))
        return NO_SOLUTION;
    wide distance = (wide)run->values[touches[1]->argument] - run->values[touches[0]->argument];
    if (touches[0]->flags & SPAR_TOUCH_IN_ROW ? distance != 0 && (first->slots.high < second->slots.low + distance ||
                                                                  second->slots.high + distance < first->slots.low)
                                              : are_plainly_apart(run, pair, first, second, distance))
        return NO_SOLUTION;
    if (first->is_estimate || second->is_estimate) {
        int64_t rough = first->is_estimate ? i : j;
        find_reach(walk_of(run, 0), &run->test->touches[rough], &run->shape->reaches[rough]);
        return meet(run, pair, i, j);
    }
    struct question question = {.pair = pair, .distance = distance, .counters = run->counters};
    return touches_meet((struct walk *[]){walk_of(run, 0), walk_of(run, 1)}, touches, &question, &run->effort);
}

static struct verdict judge_pair(struct run *run, const struct spar_pair *pair) {
    const struct spar_touch *touches = run->test->touches, *first = &touches[pair->first],
                            *second = &touches[pair->second];
    struct verdict verdict = {.kind = INDEPENDENT, .arguments = {first->argument, second->argument}};
    /* The loop follows no null pointer, and rows_are_apart compares rows with other memory.  */
    if (((first->flags ^ second->flags) & SPAR_TOUCH_IN_ROW) ||
        (first != second && (!run->values[first->argument] || !run->values[second->argument])))
        return verdict;
    for (int64_t i = pair->first; i < pair->first_end; i++)
        for (int64_t j = first == second ? i : pair->second; j < pair->second_end; j++) {
            bool has_data = (touches[i].flags | touches[j].flags) & (SPAR_TOUCH_GUARDED | SPAR_TOUCH_BY_DATA);
            bool is_inspected =
                has_data && pair->fixed_count == 0 && (touches[i].flags & touches[j].flags & SPAR_TOUCH_INSPECTED);
            enum solutions found =
                is_inspected && verdict.kind == NEEDS_INSPECTION ? NO_SOLUTION : meet(run, pair, i, j);
            if (found != NO_SOLUTION && is_inspected)
                verdict.kind = NEEDS_INSPECTION;
            if (found == NO_SOLUTION || is_inspected)
                continue;
            verdict.kind = has_data ? DATA_DECIDE : found == UNDECIDED ? TOO_INTRICATE : DEPENDENT;
            return verdict;
        }
    return verdict;
}

/* Returns the VERDICT so far, unless there is a worse one.  */
static struct verdict judge_pairs(struct run *run, bool through_one_pointer, struct verdict verdict) {
    const struct spar_pair *pairs = run->test->pairs;
    for (int64_t i = 0; i < run->test->pair_count && verdict.kind <= NEEDS_INSPECTION; i++) {
        if ((pairs[i].first == pairs[i].second) != through_one_pointer)
            continue;
        struct verdict next = judge_pair(run, &pairs[i]);
        if (next.kind > verdict.kind)
            verdict = next;
    }
    return verdict;
}

static bool are_independent(void *data, uint64_t first, uint64_t end) {
    struct run *run = data;
    run->counters = (struct interval){first, end - 1};
    return judge_pairs(run, false, judge_pairs(run, true, no_conflict)).kind == INDEPENDENT;
}

/* Looking for them takes some tens of microseconds.  */
static bool is_worth_steps(const struct run *run) {
    for (int64_t i = 0; i < run->test->touch_count && can_run_in_steps(run->launch.loop); i++) {
        const struct reach *reach = &run->shape->reaches[i];
        wide rows = (reach->slots.high - reach->slots.low) / (reach->slot_step > 0 ? reach->slot_step : 1) + 1;
        if (reach->kind == REACH_BYTES && reach->bytes.high - reach->bytes.low >= BYTES_WORTH_STEPS / rows)
            return true;
    }
    return false;
}

static bool has_placement(const struct run *run, const uint64_t *values) {
    for (int64_t i = 0; i < run->test->argument_count; i++)
        if ((run->history->roles[i] & IS_POINTER) && values[i] != run->values[i])
            return false;
    return true;
}

static struct placement *placement_of(struct run *run, struct shape *shape) {
    for (unsigned i = 0; i < PLACEMENTS && i < shape->placement_count; i++)
        if (has_placement(run, shape->placements[i]->values))
            return shape->placements[i];
    size_t size = run->test->argument_count * sizeof *run->values;
    struct placement **kept = &shape->placements[shape->placement_count++ % PLACEMENTS];
    if (!*kept)
        *kept = allocate(sizeof **kept + size);
    memcpy((*kept)->values, run->values, size);
    (*kept)->tables.is_valid = false;
    if (!shape->has_own_verdict)
        shape->own_verdict = judge_pairs(run, true, no_conflict);
    shape->has_own_verdict = true;
    (*kept)->verdict = judge_pairs(run, false, shape->own_verdict);
    if ((*kept)->verdict.kind != INDEPENDENT && is_worth_steps(run))
        (*kept)->verdict.steps = run->history->steps =
            find_steps(run->launch.count[0], run->history->steps, are_independent, run);
    return *kept;
}

/* The archive */

static uint64_t key_of_run(const struct run *run) {
    uint64_t key = 1;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        key = mix_key(key, run->launch.count[d]);
    for (int64_t i = 0; i < run->test->argument_count; i++)
        if (run->history->roles[i] && run->test->arguments[i].source != SPAR_FROM_MEMORY)
            key = mix_key(key, run->values[i]);
    return key | 1;
}

static bool is_archived(struct run *run) {
    const struct map *archive = &run->history->archive;
    const struct shape *known = archive->count ? (struct shape *)map_get(archive, key_of_run(run), 0) : NULL;
    return known && has_shape(run, known) && has_placement(run, known->values);
}

static void archive_run(struct run *run) {
    const struct spar_dependences *test = run->test;
    if (run->history->has_rows || run->history->archive.count >= MOST_ARCHIVED_RUNS)
        return;
    size_t *place = map_at(&run->history->archive, key_of_run(run), 0);
    struct shape *kept = *place ? (struct shape *)*place : allocate_shape(test, test->fetch_count);
    *place = (uintptr_t)kept;
    memcpy(kept->count, run->launch.count, sizeof kept->count);
    memcpy(kept->reaches, run->shape->reaches, test->fetch_count * sizeof *kept->reaches);
    memcpy(kept->values, run->values, test->argument_count * sizeof *run->values);
}

static void explain(const struct spar_loop *loop, struct verdict verdict) {
    const char *first = loop->dependences->arguments[verdict.arguments[0]].name;
    const char *second = loop->dependences->arguments[verdict.arguments[1]].name;
    bool is_one = verdict.arguments[0] == verdict.arguments[1];
    const char *reason = verdict.kind == DEPENDENT     ? "one iteration touches what another writes"
                         : verdict.kind == DATA_DECIDE ? "the data may make one iteration touch what another writes"
                                                       : "the subscripts are too intricate to show that its iterations "
                                                         "stay apart";
    notice("%s:%ld: the loop runs in order, because %s, through '%s%s%s'", loop->file, (long)loop->line, reason, first,
           is_one ? "" : "' and '", is_one ? "" : second);
}

/* Rows, and what lies behind a call, are compared only roughly.  */
static bool is_certain_conflict(const struct spar_dependences *test, struct verdict verdict) {
    for (const struct spar_touch *touch = test->touches; touch < test->touches + test->touch_count; touch++)
        if (touch->flags & (SPAR_TOUCH_IN_ROW | SPAR_TOUCH_STANDS_IN) &&
            (touch->argument == verdict.arguments[0] || touch->argument == verdict.arguments[1]))
            return false;
    return verdict.kind == DEPENDENT;
}

static struct walk *lend_walk(void *run) {
    return walk_of(run, 0);
}

bool check_open_pairs(const struct spar_loop *loop, void *context, struct steps *steps) {
    const struct spar_dependences *test = loop->dependences;
    const uint64_t *count = context;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        if (count[d] == 0)
            return true;
    uint64_t values[test->argument_count];
    struct run run = {.test = test,
                      .history = history_of(test),
                      .launch = {.loop = loop, .context = context, .count = count},
                      .values = values,
                      .counters = {0, count[0] - 1},
                      .effort = MOST_EFFORT};
    for (int64_t i = 0; i < test->argument_count; i++)
        values[i] = given_value(&run.launch, &test->arguments[i]);

    lock_acquire(&run.history->lock);
    if (is_archived(&run)) {
        lock_release(&run.history->lock);
        if (steps)
            *steps = no_conflict.steps;
        return true;
    }
    struct shape *shape = recent_shape(&run);
    int64_t start = shape || run.history->shape_count < SHAPES ? 0 : now_nanoseconds();
    run.shape = shape = shape ? shape : add_shape(&run);
    struct placement *placement = placement_of(&run, shape);
    struct verdict verdict = placement->verdict;
    if (start && verdict.kind == INDEPENDENT && now_nanoseconds() - start > ARCHIVED_NANOSECONDS)
        archive_run(&run);
    struct row_run rows = {
        .test = test, .values = values, .reaches = shape->reaches, .walk_of = lend_walk, .data = &run};
    if ((verdict.kind <= NEEDS_INSPECTION || verdict.steps.count) && run.history->has_rows &&
        !rows_are_apart(&rows, &placement->tables, verdict.arguments)) {
        verdict.kind = DEPENDENT;
        verdict.steps.count = 0;
    }
    lock_release(&run.history->lock);

    if (run.launch.arguments) {
        free(run.walks[0]);
        free(run.walks[1]);
        free(run.launch.arguments);
    }
    if (verdict.kind == NEEDS_INSPECTION) {
        /* Fused loops cannot be inspected: the earlier ones have yet to run.  */
        if (!steps)
            return false;
        enum inspection_verdict found = verdict.steps.count || (loop->openmp && run.history->has_rows)
                                            ? PLACES_UNKNOWN
                                            : inspect_run(loop, context, count[0] * count[1] * count[2]);
        verdict.kind = found == PLACES_APART ? INDEPENDENT : found == PLACES_SHARED ? DEPENDENT : DATA_DECIDE;
    }
    /* OpenMP's pragma says that there is no race, and that stands unless one is found.  */
    if (loop->openmp && steps && verdict.kind != INDEPENDENT && !is_certain_conflict(test, verdict))
        verdict = no_conflict;
    if (verdict.kind != INDEPENDENT && !verdict.steps.count && !atomic_exchange(&run.history->has_explained, true))
        explain(loop, verdict);
    if (steps)
        *steps = verdict.steps;
    return verdict.kind == INDEPENDENT;
}
