/* The bytes that a touch reaches in each row of its table.  */
#ifndef SPAR_LOOP_ROW_STRETCHES_H
#define SPAR_LOOP_ROW_STRETCHES_H

#include "loop/touches.h"

/* A run of a loop that has touches in rows.  */
struct row_run {
    const struct spar_dependences *test;
    const uint64_t *values;      /* by argument */
    const struct reach *reaches; /* by touch */
    struct walk *(*walk_of)(void *data);
    void *data;
};

/* Bytes that are reached through one slot.  */
struct stretch_of_row {
    uintptr_t begin, end, slot, row;
    int64_t iteration; /* as in a reach_in_row, once it is narrowed */
    int32_t argument, touch;
    enum {
        STRETCH_CERTAIN,    /* what the touch reaches in every row */
        STRETCH_POSSIBLE,   /* all that it may reach in this one */
        STRETCH_TO_NEXT_ROW /* the same, but the rows of other tables may lie in it too */
    } kind;
    bool is_written, is_narrowed;
};

typedef LIST_OF(struct stretch_of_row) stretch_list;

size_t size_of_slot(const struct spar_touch *touch);

/* Whether the touch of this number may go beyond its certain stretches, in rows that are known to be its own.  */
bool has_possible_stretches(const struct row_run *run, int64_t number);

/* COPY has the contents of the touch's SLOTS.  */
void add_stretches(const struct row_run *run, int64_t number, struct byte_range slots, const unsigned char *copy,
                   stretch_list *certain, stretch_list *possible);

/* Cuts it down to what the iterations that use its slot reach, which takes some microseconds.  */
void narrow_stretch(const struct row_run *run, struct stretch_of_row *stretch);

/* By where they begin.  */
void sort_stretches(struct stretch_of_row *stretches, size_t count);

#endif
