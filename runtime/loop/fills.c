#include "loop/fills.h"

#include <string.h>

/* Takes in the steps that leave no gap.  */
static void close_up(struct lattice *lattice) {
    while (lattice->step_count > 0 && lattice->steps[0].stride <= bytes_in(lattice->bytes)) {
        lattice->bytes.end += lattice->steps[0].stride * (lattice->steps[0].count - 1);
        memmove(lattice->steps, lattice->steps + 1, --lattice->step_count * sizeof *lattice->steps);
    }
}

static bool add_step(struct lattice *lattice, struct lattice_step step) {
    if (lattice->step_count == MOST_STEPS)
        return false;
    int at = lattice->step_count++;
    for (; at > 0 && lattice->steps[at - 1].stride > step.stride; at--)
        lattice->steps[at] = lattice->steps[at - 1];
    lattice->steps[at] = step;
    return true;
}

/* As the members of a struct do, or the planes of an image.  */
static bool can_join(const struct lattice *a, const struct lattice *b) {
    return a->argument == b->argument && a->step_count == b->step_count && a->bytes.begin <= b->bytes.end &&
           b->bytes.begin <= a->bytes.end && memcmp(a->steps, b->steps, a->step_count * sizeof *a->steps) == 0;
}

static void insert(struct fills *fills, struct lattice lattice) {
    close_up(&lattice);
    for (int i = 0; i < fills->count; i++) {
        if (!can_join(&fills->lattices[i], &lattice))
            continue;
        lattice.bytes = bytes_hull(lattice.bytes, fills->lattices[i].bytes);
        fills->lattices[i] = fills->lattices[--fills->count];
        insert(fills, lattice);
        return;
    }
    if (fills->count < MOST_LATTICES)
        fills->lattices[fills->count++] = lattice;
}

bool find_lattice(const struct polyhedron *set, const struct linear *address, size_t size, struct lattice *lattice) {
    *lattice = (struct lattice){0};
    wide lowest = address->constant;
    for (int v = 0; v < address->width; v++) {
        wide factor = address->coefficient[v], stride = factor < 0 ? -factor : factor;
        struct interval box = set->box[v];
        if (factor != 0 && box.low < box.high &&
            (stride > INTPTR_MAX / (box.high - box.low + 1) ||
             !add_step(lattice, (struct lattice_step){.stride = stride, .count = box.high - box.low + 1})))
            return false;
        lowest += factor * (factor < 0 ? box.high : box.low);
    }
    lattice->bytes = (struct byte_range){lowest, lowest + size};
    return lowest > 0 && lowest <= INTPTR_MAX;
}

void fills_add(struct fills *fills, int argument, const struct polyhedron *set, const struct linear *address,
               size_t size) {
    struct lattice lattice;
    if (set->inequality_count > 0 || !find_lattice(set, address, size, &lattice))
        return;
    lattice.argument = argument;
    insert(fills, lattice);
}

struct byte_range fills_longest(const struct fills *fills, int argument) {
    struct byte_range longest = {0, 0};
    for (const struct lattice *lattice = fills->lattices; lattice < fills->lattices + fills->count; lattice++)
        if (lattice->argument == argument && bytes_in(lattice->bytes) > bytes_in(longest))
            longest = lattice->bytes;
    return longest;
}
