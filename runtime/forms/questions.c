/* Most answers follow from the least and greatest values of a row.  The Omega test gives the others.  */
#include "forms/questions.h"

#include <stdlib.h>

#include "integers/omega.h"

enum { OMEGA_EFFORT = 20000, GUESSED_TRIPS = 64, LONGEST_TABLE = 1 << 20 };

/* No loop makes more trips, and no product of two such numbers overflows.  */
#define MOST_TRIPS ((wide)1 << 48)

static int depth_of(const struct described_run *run, int64_t row) {
    int depth = 0;
    while ((row = run->forms->rows[row].loop) != SPAR_NO_ROW)
        depth++;
    return depth;
}

static wide trips_for(struct interval distance, int64_t step) {
    return distance.low > distance.high          ? 0
           : !step || distance.high > MOST_TRIPS ? MOST_TRIPS
           : distance.high <= 0                  ? 0
           : step == 1                           ? distance.high
                                                 : ((int64_t)distance.high + step - 1) / step;
}

/* Fills in the most trips of each loop around the row, by depth, and returns the row's range.  It is empty if one has none.  */
static struct interval range_with_trips(const struct described_run *run, int64_t row, wide *trips) {
    int64_t loop = run->forms->rows[row].loop;
    int depth = depth_of(run, row);
    if (depth)
        trips[depth] = trips_for(range_with_trips(run, loop, trips), run->forms->rows[loop].size);
    struct interval range = {run->numbers[row][0], run->numbers[row][0]};
    for (int level = 1; level <= depth; level++) {
        if (!trips[level])
            return (struct interval){1, 0};
        wide reach = run->numbers[row][level] * (trips[level] - 1);
        *(reach < 0 ? &range.low : &range.high) += reach;
    }
    return range;
}

static struct interval range_of(const struct described_run *run, int64_t row) {
    wide trips[SPAR_ROW_LENGTH];
    return range_with_trips(run, row, trips);
}

size_t most_trips(const struct described_run *run, int64_t row) {
    return (size_t)trips_for(range_of(run, row), run->forms->rows[row].size);
}

double trips_in_all(const struct described_run *run) {
    double most = 1;
    for (int64_t row = 0; row < run->forms->row_count; row++) {
        const struct spar_row *inner = &run->forms->rows[row];
        if (!inner->is_loop)
            continue;
        wide trips[SPAR_ROW_LENGTH];
        struct interval distance = range_with_trips(run, row, trips);
        double product = inner->size ? (double)(int64_t)distance.high / (double)inner->size : GUESSED_TRIPS;
        for (int level = depth_of(run, row); level && distance.low <= distance.high; level--)
            product *= trips[level] == MOST_TRIPS ? GUESSED_TRIPS : (double)(int64_t)trips[level];
        most = product > most ? product : most;
    }
    return most;
}

bool fills_lanes(const struct described_run *run, int64_t lanes) {
    for (const struct spar_question *asked = run->forms->questions;
         asked < run->forms->questions + run->forms->question_count; asked++) {
        int64_t step = run->forms->rows[asked->first].size;
        if (asked->kind == SPAR_ASK_REACHES && step && 2 * range_of(run, asked->first).high < (wide)lanes * step)
            return false;
    }
    return true;
}

/* Unknown `first + n` is the counter at depth n + 1.  */
static struct constraint constraint_of(const struct described_run *run, int64_t row, int first, int sign) {
    struct constraint made = {.constant = sign * (wide)run->numbers[row][0]};
    for (int level = depth_of(run, row); level; level--)
        made.coefficient[first + level - 1] = sign * (wide)run->numbers[row][level];
    return made;
}

static void add_loops_around(struct system *system, const struct described_run *run, int64_t row, int first) {
    for (int64_t loop = run->forms->rows[row].loop; loop != SPAR_NO_ROW; loop = run->forms->rows[loop].loop) {
        int counter = first + depth_of(run, loop);
        struct constraint lower = {0}, upper = constraint_of(run, loop, first, 1);
        lower.coefficient[counter] = 1;
        upper.coefficient[counter] = -run->forms->rows[loop].size;
        upper.constant--;
        LIST_APPEND(&system->rows, lower);
        if (run->forms->rows[loop].size)
            LIST_APPEND(&system->rows, upper);
    }
}

/* Whether the system can hold with one more constraint.  */
static bool allows(struct system *system, struct constraint added) {
    long effort = OMEGA_EFFORT;
    LIST_APPEND(&system->rows, added);
    bool can_hold = solve_in_integers(system, &effort) != NO_SOLUTION;
    system->rows.count--;
    return can_hold;
}

static bool stays_within(const struct described_run *run, const struct spar_question *asked) {
    struct interval range = range_of(run, asked->first);
    if (range.low > range.high || (range.low >= asked->low && range.high <= asked->high))
        return true;
    struct system system = {.unknown_count = SPAR_DEEPEST_LOOP};
    add_loops_around(&system, run, asked->first, 0);
    struct constraint below = constraint_of(run, asked->first, 0, -1), above = constraint_of(run, asked->first, 0, 1);
    below.constant += (wide)asked->low - 1;
    above.constant -= (wide)asked->high + 1;
    bool leaves = allows(&system, below) || allows(&system, above);
    free(system.rows.items);
    return !leaves;
}

static struct constraint difference_at(int level, int sign, int least) {
    struct constraint made = {.constant = -least};
    made.coefficient[level - 1] = sign;
    made.coefficient[SPAR_DEEPEST_LOOP + level - 1] = -sign;
    return made;
}

static bool may_meet(const struct described_run *run, const struct spar_question *asked) {
    struct system system = {.unknown_count = 2 * SPAR_DEEPEST_LOOP};
    add_loops_around(&system, run, asked->first, 0);
    add_loops_around(&system, run, asked->second, SPAR_DEEPEST_LOOP);
    struct constraint last = {0};
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int level = 1; level <= asked->low; level++)
            LIST_APPEND(&system.rows, difference_at(level, sign, 0));
        struct constraint other = constraint_of(run, asked->second, SPAR_DEEPEST_LOOP, -sign);
        last = constraint_of(run, asked->first, 0, sign);
        last.constant += other.constant + run->forms->rows[sign > 0 ? asked->first : asked->second].size - 1;
        for (int i = SPAR_DEEPEST_LOOP; i < system.unknown_count; i++)
            last.coefficient[i] = other.coefficient[i];
        LIST_APPEND(&system.rows, last);
    }
    bool meets = asked->high ? allows(&system, difference_at((int)asked->high, 1, 1)) ||
                                   allows(&system, difference_at((int)asked->high, -1, 1))
                             : allows(&system, last);
    free(system.rows.items);
    return meets;
}

struct stretch {
    uintptr_t low, high;
    bool is_second;
};

typedef LIST_OF(struct stretch) stretch_list;

/* One for each pointer in the row's table.  False if those are too many.  */
static bool add_stretches(const struct described_run *run, int64_t row, bool is_second, stretch_list *all) {
    const struct spar_row *access = &run->forms->rows[row];
    struct interval offsets = range_of(run, row), slots = {0, 0};
    int64_t stride = 0;
    if (access->table != SPAR_NO_ROW) {
        slots = range_of(run, access->table);
        for (int level = 1; level < SPAR_ROW_LENGTH; level++)
            stride = !run->numbers[access->table][level] ? stride
                     : stride                            ? (int64_t)sizeof(void *)
                                                         : llabs(run->numbers[access->table][level]);
    }
    if (slots.high - slots.low > (wide)stride * LONGEST_TABLE || offsets.high - offsets.low > MOST_TRIPS)
        return false;
    for (wide slot = slots.low; slot <= slots.high; slot += stride ? stride : 1) {
        uintptr_t start = access->table == SPAR_NO_ROW ? 0 : spar_peek((size_t)slot, sizeof start, false);
        if (start || access->table == SPAR_NO_ROW)
            LIST_APPEND(all, (struct stretch){start + (uintptr_t)offsets.low,
                                              start + (uintptr_t)(offsets.high + access->size), is_second});
    }
    return true;
}

static int compare_stretches(const void *first, const void *second) {
    uintptr_t one = ((const struct stretch *)first)->low, other = ((const struct stretch *)second)->low;
    return (one > other) - (one < other);
}

static bool rows_stay_apart(const struct described_run *run, const struct spar_question *asked) {
    stretch_list all = {0};
    bool is_apart = add_stretches(run, asked->first, false, &all) && add_stretches(run, asked->second, true, &all);
    if (is_apart && all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_stretches);
    uintptr_t reached[2] = {0, 0};
    LIST_EACH (each, &all) {
        is_apart &= each->low >= reached[!each->is_second];
        reached[each->is_second] = each->high > reached[each->is_second] ? each->high : reached[each->is_second];
    }
    free(all.items);
    return is_apart;
}

static bool stay_apart(const struct described_run *run, const struct spar_question *asked) {
    const struct spar_row *first = &run->forms->rows[asked->first], *second = &run->forms->rows[asked->second];
    struct interval one = range_of(run, asked->first), other = range_of(run, asked->second);
    if (one.low > one.high || other.low > other.high)
        return true;
    if (first->table != SPAR_NO_ROW || second->table != SPAR_NO_ROW)
        return rows_stay_apart(run, asked);
    return one.high + first->size <= other.low || other.high + second->size <= one.low || !may_meet(run, asked);
}

bool has_good_answers(const struct described_run *run) {
    for (const struct spar_question *asked = run->forms->questions;
         asked < run->forms->questions + run->forms->question_count; asked++)
        if ((asked->kind == SPAR_ASK_APART && !stay_apart(run, asked)) ||
            (asked->kind == SPAR_ASK_WITHIN && !stays_within(run, asked)))
            return false;
    return true;
}
