/* Most loops give a plain box.  Guards and triangular loops add inequalities, which Fourier-Motzkin elimination solves.
    */
#include "integers/polyhedron.h"

#include <string.h>

static wide coefficient(const struct linear *form, int variable) {
    return variable < form->width ? form->coefficient[variable] : 0;
}

void linear_set(struct linear *form, wide constant) {
    form->width = 0;
    form->constant = constant;
}

static void linear_set_term(struct linear *form, wide factor, int variable, wide constant) {
    memset(form->coefficient, 0, variable * sizeof(wide));
    form->coefficient[variable] = factor;
    form->width = variable + 1;
    form->constant = constant;
}

bool linear_is_constant(const struct linear *form) {
    return form->width == 0;
}

wide floor_divide(wide dividend, wide positive_divisor) {
    return dividend / positive_divisor - (dividend % positive_divisor < 0);
}

static wide multiply_add(struct polyhedron *set, wide sum, wide a, wide b) {
    wide product;
    if (__builtin_mul_overflow(a, b, &product) || __builtin_add_overflow(sum, product, &sum) ||
        (sum >> 120 != 0 && sum >> 120 != -1)) {
        set->too_hard = true;
        return 0;
    }
    return sum;
}

void polyhedron_clear(struct polyhedron *set) {
    set->empty = set->too_hard = false;
    set->variable_count = set->inequality_count = 0;
}

void polyhedron_add_variable(struct polyhedron *set, struct interval range, struct linear *form) {
    linear_set(form, range.low);
    if (range.low >= range.high) {
        set->empty |= range.low > range.high;
    } else if (set->variable_count == MAX_VARIABLES) {
        set->too_hard = true;
    } else {
        set->box[set->variable_count] = range;
        linear_set_term(form, 1, set->variable_count++, 0);
    }
}

void polyhedron_accumulate(struct polyhedron *set, struct linear *sum, wide factor, const struct linear *term) {
    for (int v = 0; v < term->width; v++)
        sum->coefficient[v] = multiply_add(set, coefficient(sum, v), factor, term->coefficient[v]);
    if (sum->width < term->width)
        sum->width = term->width;
    while (sum->width > 0 && sum->coefficient[sum->width - 1] == 0)
        sum->width--;
    sum->constant = multiply_add(set, sum->constant, factor, term->constant);
}

/* Divides an inequality by its coefficients' common factor, which cuts off points that are not integers.  */
static void tighten(struct linear *row) {
    wide common = 0;
    for (int v = 0; v < row->width && common != 1; v++)
        for (wide other = row->coefficient[v] < 0 ? -row->coefficient[v] : row->coefficient[v]; other != 0;) {
            wide rest = common % other;
            common = other;
            other = rest;
        }
    if (common <= 1)
        return;
    for (int v = 0; v < row->width; v++)
        row->coefficient[v] /= common;
    row->constant = floor_divide(row->constant, common);
}

static void append(struct polyhedron *set, const struct linear *row) {
    if (linear_is_constant(row)) {
        set->empty |= row->constant < 0;
        return;
    }
    for (int i = 0; i < set->inequality_count; i++) {
        struct linear *parallel = &set->inequalities[i];
        if (parallel->width == row->width &&
            memcmp(parallel->coefficient, row->coefficient, row->width * sizeof(wide)) == 0) {
            if (row->constant < parallel->constant)
                parallel->constant = row->constant;
            return;
        }
    }
    if (set->inequality_count == MAX_INEQUALITIES)
        set->too_hard = true;
    else
        set->inequalities[set->inequality_count++] = *row;
}

static bool has_one_variable(const struct linear *row) {
    for (int v = 0; v < row->width - 1; v++)
        if (row->coefficient[v] != 0)
            return false;
    return row->width > 0;
}

/* ROW is tight and has one variable, so its coefficient is 1 or -1.  */
static void narrow(struct interval *range, const struct linear *row) {
    if (row->coefficient[row->width - 1] > 0) {
        if (range->low < -row->constant)
            range->low = -row->constant;
    } else if (range->high > row->constant) {
        range->high = row->constant;
    }
}

void polyhedron_require(struct polyhedron *set, int sign, const struct linear *form, wide constant) {
    struct linear row;
    linear_set(&row, constant);
    polyhedron_accumulate(set, &row, sign, form);
    struct interval estimate = polyhedron_estimate(set, &row);
    set->empty |= estimate.high < 0;
    if (estimate.low >= 0 || set->empty)
        return;
    tighten(&row);
    if (has_one_variable(&row))
        narrow(&set->box[row.width - 1], &row);
    else
        append(set, &row);
}

struct interval polyhedron_estimate(struct polyhedron *set, const struct linear *form) {
    struct interval range = {form->constant, form->constant};
    for (int v = 0; v < form->width; v++) {
        wide factor = form->coefficient[v];
        range.low = multiply_add(set, range.low, factor, factor < 0 ? set->box[v].high : set->box[v].low);
        range.high = multiply_add(set, range.high, factor, factor < 0 ? set->box[v].low : set->box[v].high);
    }
    return range;
}

/* The variable whose elimination makes the fewest rows, or -1 if none is left.  */
static int cheapest_variable(const struct polyhedron *rows) {
    int best = -1, best_cost = 0;
    for (int v = 0; v < rows->variable_count; v++) {
        int below = 0, above = 0;
        for (int i = 0; i < rows->inequality_count; i++) {
            below += coefficient(&rows->inequalities[i], v) > 0;
            above += coefficient(&rows->inequalities[i], v) < 0;
        }
        if (below + above > 0 && (best < 0 || below * above < best_cost)) {
            best = v;
            best_cost = below * above;
        }
    }
    return best;
}

static void eliminate(const struct polyhedron *from, int variable, struct polyhedron *to) {
    polyhedron_clear(to);
    to->variable_count = from->variable_count;
    for (int i = 0; i < from->inequality_count; i++) {
        const struct linear *lower = &from->inequalities[i];
        wide up = coefficient(lower, variable);
        if (up == 0)
            append(to, lower);
        for (int j = 0; up > 0 && j < from->inequality_count; j++) {
            wide down = coefficient(&from->inequalities[j], variable);
            if (down >= 0)
                continue;
            struct linear row;
            linear_set(&row, 0);
            polyhedron_accumulate(to, &row, -down, lower);
            polyhedron_accumulate(to, &row, up, &from->inequalities[j]);
            tighten(&row);
            append(to, &row);
        }
    }
}

/* Narrows RANGE from below if SIGN is 1, from above if it is -1.  One more variable stands for the bound.  */
static void project(struct polyhedron *set, const struct linear *form, int sign, struct interval *range) {
    struct polyhedron work[2], *rows = &work[0];
    struct linear row;
    polyhedron_clear(rows);
    rows->variable_count = set->variable_count;
    for (int i = 0; i < set->inequality_count; i++)
        append(rows, &set->inequalities[i]);
    for (int v = 0; v < set->variable_count; v++) {
        linear_set_term(&row, 1, v, -set->box[v].low);
        append(rows, &row);
        linear_set_term(&row, -1, v, set->box[v].high);
        append(rows, &row);
    }
    linear_set_term(&row, sign, set->variable_count, 0);
    polyhedron_accumulate(rows, &row, -sign, form);
    append(rows, &row);

    for (int v; !rows->empty && !rows->too_hard && (v = cheapest_variable(rows)) >= 0;) {
        struct polyhedron *next = &work[rows == &work[0]];
        eliminate(rows, v, next);
        rows = next;
    }
    set->too_hard |= rows->too_hard;
    set->empty |= rows->empty && !rows->too_hard;
    for (int i = 0; i < rows->inequality_count; i++)
        narrow(range, &rows->inequalities[i]);
}

struct interval polyhedron_range(struct polyhedron *set, const struct linear *form) {
    struct interval range = polyhedron_estimate(set, form);
    for (int sign = -1; sign <= 1 && set->inequality_count > 0 && !set->empty && !set->too_hard; sign += 2)
        project(set, form, sign, &range);
    set->empty |= !set->too_hard && range.low > range.high;
    return range;
}
