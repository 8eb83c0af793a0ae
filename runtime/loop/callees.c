/* Addresses that step with the counters are compared as they are.  The others are listed for every iteration, and so
   are the members that a callee with no formulas may update in its territory.  */
#include "loop/callees.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "core/fatal.h"
#include "core/regions.h"
#include "core/settings.h"
#include "core/wait.h"
#include "footprints/evaluate.h"
#include "integers/omega.h"
#include "loop/trials.h"
#include "stream/territory-walk.h"
#include "summaries/format.h"

enum { LEVELS = SPAR_LOOP_DIMENSIONS, OMEGA_EFFORT = 20000 };

/* A run that would need more goes in order.  */
enum { MOST_LISTED = 1 << 21, COMPARISONS_FOR_EACH = 64 };

struct check {
    const struct spar_loop *loop;
    struct linked_footprints *linked;
    const uint64_t *counts;
    size_t values[LEVELS + 1]; /* the counters, and the context */
    const struct area *areas;  /* of all iterations */
    bool *is_listed;           /* by area */
};

/* Areas past the touches are those of territories.  */
static const struct territory_root *root_of_area(const struct check *check, size_t area) {
    size_t touches = check->linked->touches.count;
    return area < touches ? NULL : &check->linked->roots.items[area - touches];
}

static bool matters(const struct check *check, size_t first, size_t second) {
    const struct touch *touches = check->linked->touches.items;
    if (root_of_area(check, first) || root_of_area(check, second))
        return true;
    if (!must_be_compared(&touches[first], &touches[second]))
        return false;
    /* The mark says that stores whose places depend on data hit different places; an inspector finds the updates.  */
    for (size_t i = 0, index = first; i < 2; i++, index = second) {
        const struct area *area = &check->areas[index];
        bool is_anywhere = area->flags & (AREA_IS_OPEN | AREA_IS_ARRAY) && is_fixed(area);
        if (area->flags & AREA_IS_LOST || (touches[index].writes && is_anywhere))
            return false;
    }
    unsigned flags = check->areas[first].flags | check->areas[second].flags;
    if (flags & AREA_IS_DATA && touches[first].writes && touches[second].writes)
        return false;
    return !(flags & AREA_VARIES) || tags_may_meet(&touches[first], &touches[second]);
}

/* Unknown `first` + n is the counter of level n, and those of the steps follow.  */
static void add_instance(struct system *system, const struct check *check, const struct area *area, int first,
                         struct constraint *address, int sign) {
    address->constant += sign * (wide)area->pattern.start;
    for (int i = 0; i < LEVELS + SPAR_PATTERN_STEPS; i++) {
        struct spar_step step = i < LEVELS ? (struct spar_step){area->strides[i], (ptrdiff_t)check->counts[i]}
                                           : area->pattern.steps[i - LEVELS];
        struct constraint lower = {0}, upper = {.constant = (wide)step.count - 1};
        lower.coefficient[first + i] = 1;
        upper.coefficient[first + i] = -1;
        LIST_APPEND(&system->rows, lower);
        LIST_APPEND(&system->rows, upper);
        address->coefficient[first + i] = sign * (wide)step.stride;
    }
}

static struct constraint negated(struct constraint row) {
    row.constant = -row.constant;
    for (int i = 0; i < MOST_UNKNOWNS; i++)
        row.coefficient[i] = -row.coefficient[i];
    return row;
}

/* Whether an iteration's `earlier` may meet a later one's `later`.  */
static bool may_meet_in_order(const struct check *check, const struct area *earlier, const struct area *later) {
    enum { SECOND = LEVELS + SPAR_PATTERN_STEPS };
    struct system system = {.unknown_count = 2 * SECOND};
    struct constraint distance = {0};
    add_instance(&system, check, earlier, 0, &distance, 1);
    add_instance(&system, check, later, SECOND, &distance, -1);
    struct constraint opposite = negated(distance);
    distance.constant += earlier->pattern.bytes - 1;
    opposite.constant += later->pattern.bytes - 1;
    LIST_APPEND(&system.rows, distance);
    LIST_APPEND(&system.rows, opposite);
    bool meets = false;
    long effort = OMEGA_EFFORT;
    for (int level = 0; level < check->loop->dimensions && !meets; level++) {
        struct constraint ahead = {.constant = -1};
        ahead.coefficient[SECOND + level] = 1;
        ahead.coefficient[level] = -1;
        LIST_APPEND(&system.rows, ahead);
        meets = solve_in_integers(&system, &effort) != NO_SOLUTION;
        ahead.constant = 0;
        system.rows.items[system.rows.count - 1] = ahead;
        LIST_APPEND(&system.rows, negated(ahead));
    }
    free(system.rows.items);
    return meets;
}

static struct interval hull_of(const struct check *check, const struct area *area) {
    struct interval hull = {area->pattern.start, (wide)area->pattern.start + area->pattern.bytes};
    for (int i = 0; i < LEVELS + SPAR_PATTERN_STEPS; i++) {
        const struct spar_step *step = &area->pattern.steps[MAX(i - LEVELS, 0)];
        wide reach =
            i < LEVELS ? area->strides[i] * ((wide)check->counts[i] - 1) : step->stride * ((wide)step->count - 1);
        *(reach < 0 ? &hull.low : &hull.high) += reach;
    }
    return hull;
}

static bool may_meet(const struct check *check, const struct area *first, const struct area *second) {
    if ((first->flags | second->flags) & AREA_VARIES)
        return true;
    struct interval one = hull_of(check, first), other = hull_of(check, second);
    if (one.high <= other.low || other.high <= one.low || MIN(one.low, other.low) < LOWEST_ADDRESS / 2)
        return false;
    return may_meet_in_order(check, first, second) || (first != second && may_meet_in_order(check, second, first));
}

/* Returns whether any must be listed.  */
static bool choose_listed(struct check *check) {
    size_t count = check->linked->touches.count;
    bool has_any = false;
    memset(check->is_listed, false, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = i; j < count; j++)
            if (matters(check, i, j) && may_meet(check, &check->areas[i], &check->areas[j]))
                has_any = check->is_listed[i] = check->is_listed[j] = true;
    /* What all iterations start from alike is the link's to judge, and the loop's own inspector has its file's updates.  */
    for (size_t i = count; i < area_count(check->linked); i++) {
        check->is_listed[i] =
            !is_fixed(&check->areas[i]) && (root_of_area(check, i)->is_foreign || !check->loop->updates);
        has_any |= check->is_listed[i];
    }
    return has_any;
}

struct listed {
    struct region region;
    uint64_t iteration;
    size_t area;
    bool writes;
};

typedef LIST_OF(struct listed) listing;

struct listing_walk {
    const struct territory_root *root;
    listing *all;
    struct listed entry;
};

/* An array of unknown length is known by its start.  */
static bool list_object(void *context, const struct territory_state *state, uintptr_t object) {
    struct listing_walk *walk = context;
    for (int writes = 0; writes < (state->flags & STATE_IS_WRITTEN ? 2 : 1); writes++) {
        struct bytes bytes = writes ? state->written : state->read;
        if (state->flags & STATE_IS_OPEN && !has_formula(walk->root, state))
            bytes = (struct bytes){0, 1};
        walk->entry.writes = writes;
        if (region_of(object + (uintptr_t)(intptr_t)bytes.low, bytes.high - bytes.low, NULL, &walk->entry.region))
            LIST_APPEND(walk->all, walk->entry);
    }
    return walk->all->count <= MOST_LISTED;
}

static void list_iteration(struct check *check, uint64_t iteration, listing *all) {
    uint64_t rest = iteration;
    for (int level = LEVELS; level--; rest /= check->counts[level])
        check->values[level] = rest % check->counts[level];
    size_t count = area_count(check->linked);
    struct area areas[count];
    evaluate_footprints(check->linked, check->values, 0, areas);
    for (size_t i = 0; i < count; i++) {
        const struct spar_pattern *bytes = &areas[i].pattern;
        const struct territory_root *root = root_of_area(check, i);
        struct listed entry = {
            .iteration = iteration, .area = i, .writes = !root && check->linked->touches.items[i].writes};
        if (!check->is_listed[i] || areas[i].flags & AREA_IS_LOST)
            continue;
        if (root) {
            struct listing_walk walk = {.root = root, .all = all, .entry = entry};
            walk_territory(root, &(struct territory_visitor){.visit = list_object, .context = &walk}, bytes->start,
                           MOST_LISTED);
        } else if (region_of(bytes->start, bytes->bytes, bytes->steps, &entry.region)) {
            LIST_APPEND(all, entry);
        }
    }
}

static int compare_starts(const void *first, const void *second) {
    uintptr_t one = ((const struct listed *)first)->region.low, other = ((const struct listed *)second)->region.low;
    return (one > other) - (one < other);
}

static void explain_touches(const struct spar_loop *loop, const struct touch *write, const struct touch *other) {
    notice("%s:%ld: the loop runs in order, because one iteration %s at %s:%d what another writes at %s:%d, "
           "through '%s'",
           loop->file, (long)loop->line, other->writes ? "writes" : "reads", other->file, other->line, write->file,
           write->line, write->name);
}

static void explain_callee(const struct check *check, const char *callee) {
    if (!atomic_exchange(&check->linked->has_explained, true))
        notice(
            "%s:%ld: the loop runs in order, because '%s' may update in one iteration what another uses; if they stay "
            "apart, add shared(%s)",
            check->loop->file, (long)check->loop->line, callee, callee);
}

static void explain(const struct check *check, const struct listed *first, const struct listed *second) {
    const struct territory_root *root = root_of_area(check, MAX(first->area, second->area));
    const struct touch *touches = check->linked->touches.items;
    if (root)
        explain_callee(check, root->function);
    else if (!first->writes)
        explain(check, second, first);
    else if (!atomic_exchange(&check->linked->has_explained, true))
        explain_touches(check->loop, &touches[first->area], &touches[second->area]);
}

/* Each entry of `open` starts before the one in hand.  Those that end before it are dropped.  */
static bool meets_open(const struct check *check, const struct listed *entry, listing *open, int64_t *effort) {
    size_t kept = 0;
    LIST_EACH (earlier, open) {
        if (earlier->region.high <= entry->region.low)
            continue;
        if (earlier->iteration != entry->iteration && matters(check, earlier->area, entry->area) &&
            regions_meet(&earlier->region, &entry->region)) {
            explain(check, earlier, entry);
            return true;
        }
        open->items[kept++] = *earlier;
    }
    open->count = kept;
    return (*effort -= (int64_t)kept) < 0;
}

static bool are_apart(const struct check *check, listing *all) {
    if (all->count)
        qsort(all->items, all->count, sizeof *all->items, compare_starts);
    listing reads = {0}, writes = {0};
    int64_t effort = MOST_LISTED + COMPARISONS_FOR_EACH * (int64_t)all->count;
    bool meets = false;
    for (size_t i = 0; i < all->count && !meets; i++) {
        const struct listed *entry = &all->items[i];
        meets =
            meets_open(check, entry, &writes, &effort) || (entry->writes && meets_open(check, entry, &reads, &effort));
        LIST_APPEND(entry->writes ? &writes : &reads, *entry);
    }
    free(reads.items);
    free(writes.items);
    return !meets;
}

static bool inspect(struct check *check, uint64_t iterations) {
    const struct spar_footprints *key = check->loop->footprints;
    if (!checks_loops() && (default_workers() == 1 || is_faster_in_order(key, iterations)))
        return false;
    int64_t start = now_nanoseconds();
    listing all = {0};
    for (uint64_t iteration = 0; iteration < iterations && all.count <= MOST_LISTED; iteration++)
        list_iteration(check, iteration, &all);
    bool is_apart = all.count <= MOST_LISTED && are_apart(check, &all);
    free(all.items);
    begin_trial(key, iterations, now_nanoseconds() - start);
    if (!is_apart)
        end_trial(key, 0);
    return is_apart;
}

static uint64_t digest_of(const struct check *check) {
    uint64_t digest = 1;
    for (int level = 0; level < LEVELS; level++)
        digest = mix_key(digest, check->counts[level]);
    for (const struct area *area = check->areas; area < check->areas + area_count(check->linked); area++) {
        digest = mix_key(mix_key(mix_key(digest, area->flags), area->pattern.start), area->pattern.bytes);
        for (int i = 0; i < LEVELS; i++)
            digest = mix_key(digest, area->strides[i]);
        for (int i = 0; i < SPAR_PATTERN_STEPS; i++)
            digest = mix_key(mix_key(digest, area->pattern.steps[i].stride), area->pattern.steps[i].count);
    }
    return digest;
}

static bool may_meet_unplaced(const struct check *check) {
    const struct touch *touches = check->linked->touches.items;
    for (size_t i = 0; check->linked->has_unplaced_globals && i < check->linked->touches.count; i++)
        for (size_t j = 0; j < i; j++)
            if (matters(check, i, j) && may_be_alias(&touches[i], &touches[j]) &&
                tags_may_meet(&touches[i], &touches[j]) &&
                may_be_unplaced_global(check->linked, &check->areas[i], &check->areas[j]))
                return true;
    return false;
}

bool callees_stay_apart(const struct spar_loop *loop, const void *context, uint64_t iterations) {
    struct linked_footprints *linked = link_footprints(loop->footprints);
    size_t count = area_count(linked);
    if (iterations > 1 && linked->untold_callee) {
        explain_callee(&(struct check){.loop = loop, .linked = linked}, linked->untold_callee);
        return false;
    }
    if (!count || iterations <= 1)
        return true;
    spar_host_access_all(SPAR_HOST_READS);
    struct area areas[count];
    bool is_listed[count];
    struct check check = {.loop = loop, .linked = linked, .counts = context, .areas = areas, .is_listed = is_listed};
    check.values[LEVELS] = (size_t)context;
    evaluate_footprints(linked, check.values, LEVELS, areas);
    if (may_meet_unplaced(&check))
        return false;
    uint64_t digest = digest_of(&check);
    if (atomic_load_explicit(&linked->last_proof, memory_order_relaxed) == digest)
        return true;
    if (choose_listed(&check))
        return inspect(&check, iterations);
    atomic_store_explicit(&linked->last_proof, digest, memory_order_relaxed);
    return true;
}
