/* Pugh's Omega test.  Equalities are solved, and other unknowns are eliminated as by Fourier and Motzkin.  Where that could
   skip from one integer to the next, the real shadow says no, the dark shadow says yes, or else the planes near the lower
   bounds are tried one by one.  */
#include "integers/omega.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 512, LARGEST_BITS = 120, NARROWEST_ROW = 8 };

struct solver {
    long effort;
    bool has_overflowed;
};

static enum solutions solve(struct solver *solver, struct system *system);

static wide magnitude(wide number) {
    return number < 0 ? -number : number;
}

static wide multiply_add(struct solver *solver, wide sum, wide a, wide b) {
    wide product;
    if (__builtin_mul_overflow(a, b, &product) || __builtin_add_overflow(sum, product, &sum) ||
        (sum >> LARGEST_BITS != 0 && sum >> LARGEST_BITS != -1)) {
        solver->has_overflowed = true;
        return 0;
    }
    return sum;
}

static struct system copy_of(struct solver *solver, const struct system *system) {
    struct system copy = {.unknown_count = system->unknown_count};
    LIST_SPLICE(&copy.rows, 0, 0, system->rows.count + 2);
    copy.rows.count = system->rows.count;
    if (copy.rows.count)
        memcpy(copy.rows.items, system->rows.items, copy.rows.count * sizeof *copy.rows.items);
    solver->effort -= copy.rows.count + 1;
    return copy;
}

/* Divides a row by its coefficients' common factor.  Returns false if they are all 0.  */
static bool tighten(struct constraint *row, int count) {
    wide common = 0;
    for (int v = 0; v < count && common != 1; v++)
        for (wide other = magnitude(row->coefficient[v]); other != 0;) {
            wide rest = common % other;
            common = other;
            other = rest;
        }
    for (int v = 0; v < count && common > 1; v++)
        row->coefficient[v] /= common;
    if (common > 1)
        row->constant = floor_divide(row->constant, common);
    return common != 0;
}

static bool is_multiple(const struct constraint *a, const struct constraint *b, int sign, int count) {
    for (int v = 0; v < count; v++)
        if (a->coefficient[v] != (sign > 0 ? b->coefficient[v] : -b->coefficient[v]))
            return false;
    return true;
}

/* A row that another faces, and the most that its value can be.  */
struct slab {
    size_t row;
    wide width; /* negative if there is no such row */
};

/* Tightens the rows, drops those that say nothing new, and finds the thinnest slab.  False at a contradiction.  */
static bool normalize(struct system *system, struct slab *thinnest) {
    struct constraint *rows = system->rows.items;
    size_t kept = 0;
    int count = system->unknown_count;
    for (size_t i = 0; i < system->rows.count; i++) {
        if (!tighten(&rows[i], count)) {
            if (rows[i].constant < 0)
                return false;
            continue;
        }
        size_t same = 0;
        while (same < kept && !is_multiple(&rows[same], &rows[i], 1, count))
            same++;
        if (same == kept && kept++ != i)
            rows[same] = rows[i];
        else if (rows[i].constant < rows[same].constant)
            rows[same].constant = rows[i].constant;
    }
    system->rows.count = kept;
    *thinnest = (struct slab){.row = 0, .width = -1};
    for (size_t i = 0; i < kept; i++)
        for (size_t j = 0; j < i; j++) {
            if (!is_multiple(&rows[i], &rows[j], -1, count))
                continue;
            wide width = rows[i].constant + rows[j].constant;
            if (width < 0)
                return false;
            if (thinnest->width < 0 || width < thinnest->width)
                *thinnest = (struct slab){.row = i, .width = width};
        }
    return true;
}

/* The row is tight, and its value is 0.  Euclid's algorithm changes the unknowns until it has just one, which then has a
   value.  */
static void solve_equality(struct solver *solver, struct system *system, size_t index) {
    const struct constraint *equality = &system->rows.items[index];
    int pivot = -1;
    for (bool has_changed = true; has_changed && !solver->has_overflowed;) {
        for (int v = 0; v < system->unknown_count; v++)
            if (equality->coefficient[v] != 0 &&
                (pivot < 0 || magnitude(equality->coefficient[v]) < magnitude(equality->coefficient[pivot])))
                pivot = v;
        has_changed = false;
        for (int v = 0; v < system->unknown_count; v++) {
            if (v == pivot || equality->coefficient[v] == 0)
                continue;
            wide quotient = equality->coefficient[v] / equality->coefficient[pivot];
            LIST_EACH (row, &system->rows)
                row->coefficient[v] = multiply_add(solver, row->coefficient[v], -quotient, row->coefficient[pivot]);
            has_changed = true;
        }
    }
    wide value = equality->coefficient[pivot] > 0 ? -equality->constant : equality->constant;
    LIST_EACH (row, &system->rows) {
        row->constant = multiply_add(solver, row->constant, value, row->coefficient[pivot]);
        row->coefficient[pivot] = 0;
    }
}

static struct constraint opposite(struct constraint row, int count) {
    row.constant = -row.constant;
    for (int v = 0; v < count; v++)
        row.coefficient[v] = -row.coefficient[v];
    return row;
}

/* Whether the rows other than an equality's two let ROW be LEAST or more.  */
static bool may_reach(struct solver *solver, const struct system *system, const struct constraint *equality,
                      struct constraint row, wide least) {
    struct system rest = {.unknown_count = system->unknown_count};
    LIST_EACH (other, &system->rows)
        if (!is_multiple(other, equality, 1, rest.unknown_count) &&
            !is_multiple(other, equality, -1, rest.unknown_count))
            LIST_APPEND(&rest.rows, *other);
    row.constant -= least;
    LIST_APPEND(&rest.rows, row);
    solver->effort -= rest.rows.count;
    return solve(solver, &rest) != NO_SOLUTION;
}

/* In `1200 * (i - k) + (j - l) = 0`, where j and l are columns, both brackets are 0.  Euclid's algorithm would lose sight of
   that.  Returns whether it has so replaced the equality.  */
static bool split_into_subscripts(struct solver *solver, struct system *system, size_t index) {
    const struct constraint equality = system->rows.items[index];
    int count = system->unknown_count;
    for (int pivot = 0; pivot < count; pivot++) {
        wide width = magnitude(equality.coefficient[pivot]);
        if (width < NARROWEST_ROW)
            continue;
        struct constraint row = {.constant = floor_divide(equality.constant + width / 2, width)}, column = equality;
        column.constant -= width * row.constant;
        for (int v = 0; v < count; v++) {
            row.coefficient[v] = floor_divide(equality.coefficient[v] + width / 2, width);
            column.coefficient[v] -= width * row.coefficient[v];
        }
        if (may_reach(solver, system, &equality, column, width) ||
            may_reach(solver, system, &equality, opposite(column, count), width))
            continue;
        size_t kept = 0;
        LIST_EACH (other, &system->rows)
            if (!is_multiple(other, &equality, 1, count) && !is_multiple(other, &equality, -1, count))
                system->rows.items[kept++] = *other;
        system->rows.count = kept;
        LIST_APPEND(&system->rows, row);
        LIST_APPEND(&system->rows, opposite(row, count));
        LIST_APPEND(&system->rows, column);
        LIST_APPEND(&system->rows, opposite(column, count));
        return true;
    }
    return false;
}

/* Whether Euclid's algorithm would give the other rows large coefficients.  */
static bool has_rows_and_columns(const struct constraint *equality, int count) {
    int large = 0, small = 0;
    for (int v = 0; v < count; v++) {
        large += magnitude(equality->coefficient[v]) >= NARROWEST_ROW;
        small += equality->coefficient[v] != 0 && magnitude(equality->coefficient[v]) < NARROWEST_ROW;
    }
    return large > 1 && small > 0;
}

struct elimination {
    int unknown; /* -1 if none is left */
    size_t new_rows;
    wide largest_lower, largest_upper; /* the magnitudes of its coefficients */
};

static bool is_exact(const struct elimination *step) {
    return step->largest_lower <= 1 || step->largest_upper <= 1;
}

static struct elimination choose_unknown(const struct system *system) {
    struct elimination best = {.unknown = -1};
    for (int v = 0; v < system->unknown_count; v++) {
        struct elimination step = {.unknown = v};
        size_t lower = 0, upper = 0;
        LIST_EACH (row, &system->rows) {
            wide factor = row->coefficient[v], *largest = factor > 0 ? &step.largest_lower : &step.largest_upper;
            lower += factor > 0;
            upper += factor < 0;
            if (magnitude(factor) > *largest)
                *largest = magnitude(factor);
        }
        step.new_rows = lower * upper;
        if (lower + upper == 0)
            continue;
        if (best.unknown < 0 || is_exact(&step) > is_exact(&best) ||
            (is_exact(&step) == is_exact(&best) &&
             (is_exact(&step) ? step.new_rows < best.new_rows : step.largest_lower < best.largest_lower)))
            best = step;
    }
    return best;
}

/* What the other unknowns must meet for this one to have a value: a real one, or if IS_DARK for certain an integer.  */
static struct system shadow(struct solver *solver, const struct system *system, int unknown, bool is_dark) {
    struct system cast = {.unknown_count = system->unknown_count};
    LIST_EACH (lower, &system->rows) {
        wide up = lower->coefficient[unknown];
        if (up == 0)
            LIST_APPEND(&cast.rows, *lower);
        for (size_t i = 0; up > 0 && i < system->rows.count; i++) {
            const struct constraint *upper = &system->rows.items[i];
            wide down = -upper->coefficient[unknown];
            if (down <= 0)
                continue;
            struct constraint *row = LIST_GROW(&cast.rows);
            for (int v = 0; v < system->unknown_count; v++)
                row->coefficient[v] = multiply_add(solver, multiply_add(solver, 0, down, lower->coefficient[v]), up,
                                                   upper->coefficient[v]);
            row->constant = multiply_add(solver, multiply_add(solver, 0, down, lower->constant), up, upper->constant);
            if (is_dark)
                row->constant = multiply_add(solver, row->constant, 1 - up, down - 1);
        }
    }
    solver->effort -= cast.rows.count + 1;
    return cast;
}

/* Tries the planes on which a row's value is 0, 1 and so on up to LAST.  */
static enum solutions try_planes(struct solver *solver, const struct system *system, size_t index, wide last) {
    for (wide value = 0; value <= last; value++) {
        struct system plane = copy_of(solver, system);
        struct constraint facing = plane.rows.items[index];
        plane.rows.items[index].constant -= value;
        facing.constant = value - facing.constant;
        for (int v = 0; v < system->unknown_count; v++)
            facing.coefficient[v] = -facing.coefficient[v];
        LIST_APPEND(&plane.rows, facing);
        enum solutions found = solve(solver, &plane);
        if (found != NO_SOLUTION)
            return found;
    }
    return NO_SOLUTION;
}

static enum solutions solve_between_shadows(struct solver *solver, const struct system *system,
                                            const struct elimination *step, struct slab thinnest) {
    struct system real = shadow(solver, system, step->unknown, false);
    if (solve(solver, &real) == NO_SOLUTION)
        return NO_SOLUTION;
    struct system dark = shadow(solver, system, step->unknown, true);
    enum solutions found = solve(solver, &dark);
    if (found != NO_SOLUTION)
        return found;
    if (thinnest.width >= 0 && thinnest.width < step->largest_lower)
        return try_planes(solver, system, thinnest.row, thinnest.width);
    for (size_t i = 0; i < system->rows.count && found == NO_SOLUTION; i++) {
        wide up = system->rows.items[i].coefficient[step->unknown], down = step->largest_upper;
        if (up > 0)
            found = try_planes(solver, system, i, floor_divide(multiply_add(solver, -up - down, up, down), down));
    }
    return found;
}

static enum solutions solve_in_place(struct solver *solver, struct system *system) {
    for (;;) {
        struct slab thinnest;
        if (solver->effort < 0 || solver->has_overflowed)
            return UNDECIDED;
        if (!normalize(system, &thinnest))
            return NO_SOLUTION;
        if (thinnest.width == 0) {
            if (!has_rows_and_columns(&system->rows.items[thinnest.row], system->unknown_count) ||
                !split_into_subscripts(solver, system, thinnest.row))
                solve_equality(solver, system, thinnest.row);
            continue;
        }
        struct elimination step = choose_unknown(system);
        if (step.unknown < 0)
            return SOME_SOLUTION;
        if (system->rows.count + step.new_rows > MOST_ROWS)
            return UNDECIDED;
        if (!is_exact(&step))
            return solve_between_shadows(solver, system, &step, thinnest);
        struct system rest = shadow(solver, system, step.unknown, false);
        free(system->rows.items);
        *system = rest;
    }
}

/* Frees the system's rows.  */
static enum solutions solve(struct solver *solver, struct system *system) {
    enum solutions found = solve_in_place(solver, system);
    free(system->rows.items);
    return solver->has_overflowed ? UNDECIDED : found;
}

enum solutions solve_in_integers(const struct system *system, long *effort) {
    struct solver solver = {.effort = *effort, .has_overflowed = false};
    struct system copy = copy_of(&solver, system);
    enum solutions found = solve(&solver, &copy);
    *effort = solver.effort;
    return found;
}
