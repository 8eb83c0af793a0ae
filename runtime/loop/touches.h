/* Where the touches of spar/abi-dependences.h lie in one run, and whether two of them meet.  */
#ifndef SPAR_LOOP_TOUCHES_H
#define SPAR_LOOP_TOUCHES_H

#include "integers/omega.h"
#include "loop/pieces.h"

/* What a touch reaches in all iterations, counted from its pointer.  */
struct reach {
    enum {
        REACH_NOTHING,
        REACH_BYTES,
        REACH_OBJECT, /* data move it without bound, so it may reach all of the object that its pointer points into */
        REACH_UNKNOWN /* the formulas are too intricate */
    } kind;
    bool is_estimate; /* only `bytes` and `cell` are set, and find_reach may narrow them */
    struct interval bytes;
    int64_t step, size; /* each access starts a multiple of `step` after the first, and is no longer than `size` */
    struct cell cell;

    /* Of a touch in rows.  */
    struct interval slots;
    int64_t slot_step;       /* divides the distance between any two slots; 0 if there is only one */
    struct interval in_each; /* bytes that it reaches in every row; at least one */
};

/* Whether the bytes are so many that they only say how wide a subscript is.  */
bool spreads_without_bound(const struct spar_touch *touch, const struct reach *reach);

void find_reach(struct walk *walk, const struct spar_touch *touch, struct reach *reach);

enum { NO_ITERATION = -1 };

/* What a touch in rows reaches through one slot.  */
struct reach_in_row {
    bool is_used;
    struct interval bytes;
    int64_t iteration; /* numbers the only one that uses the slot; or NO_ITERATION */
};

/* Returns false if the formulas are too intricate.  */
bool find_reach_in_row(struct walk *walk, const struct spar_touch *touch, wide slot, struct reach_in_row *reach);

/* Whether it matters that the two may meet.  */
bool may_clash(const struct spar_touch *first, const struct spar_touch *second);

/* Which instances of two touches are compared.  */
struct question {
    const struct spar_pair *pair;
    wide distance;            /* from the first's pointer to the second's */
    struct interval counters; /* of the outermost level */
};

/* Whether two of them touch one byte.  In rows, they must use one slot.  Each touch needs a walk of its own.  */
enum solutions touches_meet(struct walk *walks[2], const struct spar_touch *touches[2], const struct question *question,
                            long *effort);

/* Copies memory that may not exist.  Returns whether it does.  */
bool read_if_mapped(void *to, uintptr_t from, size_t size);

#endif
