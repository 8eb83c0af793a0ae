#include "loop/touches.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "loop/fusion.h"
#include "loop/ranges.h"

enum {
    MOST_PIECES = 4096,
    COST_OF_PIECE = 4,   /* in the units of solve_in_integers */
    UNBOUNDED_BITS = 31, /* an `int` that is a subscript spreads a touch over at least 2^31 bytes */
};

/* Whether it matters that the two may meet.  plugin/loop/check/dependences.cc has the same rules.  */
static bool must_stay_apart(const struct spar_touch *store, const struct spar_touch *other) {
    int64_t either = store->flags | other->flags;
    if (!(store->flags & SPAR_TOUCH_WRITES) || (store->argument == other->argument && (either & SPAR_TOUCH_STANDS_IN)))
        return false;
    if (store->update && store->update == other->update)
        return false;
    if (other->flags & SPAR_TOUCH_READS)
        return true;
    return (other->flags & SPAR_TOUCH_WRITES) && !(either & SPAR_TOUCH_BY_DATA) &&
           (!store->value || store->value != other->value);
}

bool may_clash(const struct spar_touch *first, const struct spar_touch *second) {
    return must_stay_apart(first, second) || must_stay_apart(second, first);
}

/* A touch, where its formulas are linear.  */
struct piece {
    struct walk *walk;
    const struct linear *slot, *offset, *size;
};

/* Returns whether the touch is made in the walk's present piece.  */
static bool enter_piece(struct piece *piece, struct walk *walk, const struct spar_touch *touch) {
    piece->walk = walk;
    if (!walk_holds(walk, touch->condition) || walk->set.empty)
        return false;
    piece->slot = walk_value(walk, touch->slot);
    piece->offset = walk_value(walk, touch->offset);
    piece->size = walk_value(walk, touch->size);
    polyhedron_require(&walk->set, 1, piece->size, -1);
    return !walk->set.empty && !walk->set.too_hard;
}

static struct interval hull_of(struct interval a, struct interval b) {
    return (struct interval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static int64_t common_factor(int64_t known, wide number) {
    wide a = known, b = number < 0 ? -number : number;
    while (b != 0) {
        wide rest = a % b;
        a = b;
        b = rest;
    }
    return a > INT64_MAX ? 1 : (int64_t)a;
}

/* Whether every iteration reaches the same bytes of its row.  */
static bool is_rectangular(const struct piece *piece, const struct spar_touch *touch, struct cell cell) {
    bool is_still = cell.kind == CELL_REGULAR;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++)
        is_still &= cell.stride[d] == 0;
    return is_still && piece->walk->set.inequality_count == 0 &&
           !(touch->flags & (SPAR_TOUCH_BY_DATA | SPAR_TOUCH_GUARDED));
}

static struct interval bytes_of(const struct piece *piece) {
    struct polyhedron *set = &piece->walk->set;
    struct linear end = *piece->offset;
    polyhedron_accumulate(set, &end, 1, piece->size);
    struct interval bytes = polyhedron_range(set, piece->offset);
    bytes.high =
        (linear_is_constant(piece->size) ? bytes.high + piece->size->constant : polyhedron_range(set, &end).high) - 1;
    return bytes;
}

static void add_piece(const struct piece *piece, const struct spar_touch *touch, struct reach *reach) {
    struct polyhedron *set = &piece->walk->set;
    struct interval bytes = bytes_of(piece), slots = polyhedron_range(set, piece->slot);
    if (set->empty || set->too_hard)
        return;
    struct cell cell = cell_of(piece->walk, piece->offset, piece->size);
    if (reach->kind == REACH_NOTHING) {
        *reach = (struct reach){.kind = REACH_BYTES, .bytes = bytes, .slots = slots};
        wide start = touch->flags & SPAR_TOUCH_BY_DATA ? 0 : bytes.low;
        reach->in_each = is_rectangular(piece, touch, cell) ? bytes : (struct interval){start, start};
    }
    reach->step = common_factor(reach->step, piece->offset->constant - reach->bytes.low);
    for (int v = 0; v < piece->offset->width; v++)
        reach->step = common_factor(reach->step, piece->offset->coefficient[v]);
    wide size = polyhedron_estimate(set, piece->size).high;
    if (size > reach->size)
        reach->size = size < INT64_MAX ? (int64_t)size : INT64_MAX;
    reach->slot_step = common_factor(reach->slot_step, piece->slot->constant - reach->slots.low);
    for (int v = 0; v < piece->slot->width; v++)
        reach->slot_step = common_factor(reach->slot_step, piece->slot->coefficient[v]);
    reach->bytes = hull_of(reach->bytes, bytes);
    reach->slots = hull_of(reach->slots, slots);
    reach->cell = cells_joined(reach->cell, cell);
}

bool spreads_without_bound(const struct spar_touch *touch, const struct reach *reach) {
    return reach->kind == REACH_BYTES && (touch->flags & SPAR_TOUCH_BY_DATA) &&
           (reach->bytes.high - reach->bytes.low + 1) >> UNBOUNDED_BITS;
}

void find_reach(struct walk *walk, const struct spar_touch *touch, struct reach *reach) {
    *reach = (struct reach){.kind = REACH_NOTHING};
    int pieces = 0;
    walk_first_piece(walk);
    do {
        struct piece piece;
        if (enter_piece(&piece, walk, touch))
            add_piece(&piece, touch, reach);
        if (walk->set.too_hard || ++pieces == MOST_PIECES) {
            reach->kind = touch->flags & SPAR_TOUCH_BY_DATA ? REACH_OBJECT : REACH_UNKNOWN;
            reach->cell.kind = CELL_IRREGULAR;
            reach->slot_step = -1;
            return;
        }
    } while (walk_next_piece(walk));
    if (spreads_without_bound(touch, reach))
        reach->kind = REACH_OBJECT;
}

/* Of the walk's present piece; or NO_ITERATION, if that has several.  */
static int64_t only_iteration(struct walk *walk) {
    int64_t number = 0;
    for (int d = 0; d < SPAR_LOOP_DIMENSIONS; d++) {
        struct interval counters = polyhedron_range(&walk->set, &walk->counters[d]);
        if (counters.low != counters.high)
            return NO_ITERATION;
        number = number * (int64_t)walk->launch->count[d] + (int64_t)counters.low;
    }
    return number;
}

bool find_reach_in_row(struct walk *walk, const struct spar_touch *touch, wide slot, struct reach_in_row *reach) {
    struct polyhedron *set = &walk->set;
    *reach = (struct reach_in_row){.is_used = false};
    walk_first_piece(walk);
    do {
        struct piece piece;
        if (enter_piece(&piece, walk, touch)) {
            polyhedron_require(set, 1, piece.slot, -slot);
            polyhedron_require(set, -1, piece.slot, slot);
            struct interval bytes = bytes_of(&piece);
            int64_t iteration = only_iteration(walk);
            if (!set->empty) {
                reach->bytes = reach->is_used ? hull_of(reach->bytes, bytes) : bytes;
                reach->iteration = reach->is_used && reach->iteration != iteration ? NO_ITERATION : iteration;
                reach->is_used = true;
            }
        }
        if (set->too_hard)
            return false;
    } while (walk_next_piece(walk));
    return true;
}

/* The unknowns of the second piece come after those of the first.  */
struct meeting {
    struct piece pieces[2];
    struct system system;
};

static int first_unknown(const struct meeting *meeting, int side) {
    return side ? meeting->pieces[0].walk->set.variable_count : 0;
}

static struct constraint *add_row(struct meeting *meeting, wide constant) {
    struct constraint *row = LIST_GROW(&meeting->system.rows);
    memset(row->coefficient, 0, meeting->system.unknown_count * sizeof *row->coefficient);
    row->constant = constant;
    return row;
}

static void add_form(const struct meeting *meeting, struct constraint *row, int sign, int side,
                     const struct linear *form) {
    row->constant += sign * form->constant;
    for (int v = 0; v < form->width; v++)
        row->coefficient[first_unknown(meeting, side) + v] += sign * form->coefficient[v];
}

/* SIGN * (FIRST - SECOND) + CONSTANT >= 0.  */
static struct constraint *add_difference(struct meeting *meeting, int sign, const struct linear *first,
                                         const struct linear *second, wide constant) {
    struct constraint *row = add_row(meeting, constant);
    add_form(meeting, row, sign, 0, first);
    add_form(meeting, row, -sign, 1, second);
    return row;
}

static void add_instances(struct meeting *meeting, int side) {
    const struct polyhedron *set = &meeting->pieces[side].walk->set;
    for (int v = 0; v < set->variable_count; v++) {
        add_row(meeting, -set->box[v].low)->coefficient[first_unknown(meeting, side) + v] = 1;
        add_row(meeting, set->box[v].high)->coefficient[first_unknown(meeting, side) + v] = -1;
    }
    for (int i = 0; i < set->inequality_count; i++)
        add_form(meeting, add_row(meeting, 0), 1, side, &set->inequalities[i]);
}

static void add_level(struct meeting *meeting, int sign, int64_t level, wide constant) {
    add_difference(meeting, sign, walk_value(meeting->pieces[0].walk, level),
                   walk_value(meeting->pieces[1].walk, level), constant);
}

static enum solutions pieces_meet(struct meeting *meeting, const struct question *question, bool has_rows,
                                  long *effort) {
    const struct spar_pair *pair = question->pair;
    const struct piece *first = &meeting->pieces[0], *second = &meeting->pieces[1];
    meeting->system.rows.count = 0;
    meeting->system.unknown_count = first->walk->set.variable_count + second->walk->set.variable_count;
    add_instances(meeting, 0);
    add_instances(meeting, 1);
    wide in_row = has_rows ? 0 : question->distance;
    add_form(meeting, add_difference(meeting, 1, first->offset, second->offset, -in_row - 1), 1, 0, first->size);
    add_form(meeting, add_difference(meeting, -1, first->offset, second->offset, in_row - 1), 1, 1, second->size);
    for (int sign = -1; sign <= 1 && has_rows; sign += 2)
        add_difference(meeting, sign, first->slot, second->slot, -sign * question->distance);
    for (int64_t i = 0; i < pair->level_count; i++) {
        for (int sign = -1; sign <= 1 && i >= pair->fixed_count; sign += 2) {
            add_level(meeting, sign, pair->levels[i], -1);
            enum solutions found = solve_in_integers(&meeting->system, effort);
            if (found != NO_SOLUTION)
                return found;
            meeting->system.rows.count--;
        }
        add_level(meeting, 1, pair->levels[i], 0);
        add_level(meeting, -1, pair->levels[i], 0);
    }
    return NO_SOLUTION;
}

/* The levels may cut the piece further, and add unknowns.  */
static bool enter_instance(struct piece *piece, struct walk *walk, const struct spar_touch *touch,
                           const struct question *question) {
    polyhedron_require(&walk->set, 1, &walk->counters[0], -question->counters.low);
    polyhedron_require(&walk->set, -1, &walk->counters[0], question->counters.high);
    if (!enter_piece(piece, walk, touch))
        return false;
    for (int64_t i = 0; i < question->pair->level_count; i++)
        walk_value(walk, question->pair->levels[i]);
    return !walk->set.empty && !walk->set.too_hard;
}

enum solutions touches_meet(struct walk *walks[2], const struct spar_touch *touches[2], const struct question *question,
                            long *effort) {
    struct meeting meeting = {.system = {.unknown_count = 0}};
    enum solutions found = NO_SOLUTION;
    walk_first_piece(walks[0]);
    do {
        bool is_made = enter_instance(&meeting.pieces[0], walks[0], touches[0], question);
        walk_first_piece(walks[1]);
        do {
            if (is_made && enter_instance(&meeting.pieces[1], walks[1], touches[1], question))
                found = pieces_meet(&meeting, question, touches[0]->flags & SPAR_TOUCH_IN_ROW, effort);
            *effort -= COST_OF_PIECE;
            if (found == NO_SOLUTION && (walks[0]->set.too_hard || walks[1]->set.too_hard || *effort < 0))
                found = UNDECIDED;
        } while (found == NO_SOLUTION && walk_next_piece(walks[1]));
    } while (found == NO_SOLUTION && walk_next_piece(walks[0]));
    free(meeting.system.rows.items);
    return found;
}

bool read_if_mapped(void *to, uintptr_t from, size_t size) {
    struct iovec local = {.iov_base = to, .iov_len = size}, remote = {.iov_base = (void *)from, .iov_len = size};
    ssize_t copied = process_vm_readv(getpid(), &local, 1, &remote, 1, 0);
    if (copied >= 0 || errno == EFAULT)
        return copied == (ssize_t)size;
    /* A sandbox forbids that call, but the kernel looks at what goes into a pipe too.  */
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    size_t done = 0;
    while (done < size && (copied = write(ends[1], (const char *)from + done, size - done)) > 0 &&
           read(ends[0], (char *)to + done, copied) == copied)
        done += copied;
    close(ends[0]);
    close(ends[1]);
    return done == size;
}
