/* Rows that a kernel reaches through pointers which it loads; see spar_rows.  Such a loop is never fused.  */
#ifndef SPAR_LOOP_ROWS_H
#define SPAR_LOOP_ROWS_H

#include "loop/bindings.h"

size_t rows_within(struct byte_range pointers, const struct spar_rows *rows);

/* What the host must have before row_at.  */
struct byte_range with_siblings(struct byte_range pointers, const struct spar_rows *rows);
struct byte_range row_at(const struct launch_argument *all, const struct spar_rows *rows, size_t index);

/* Starts zeroed.  */
struct row_set {
    LIST_OF(struct row) rows;
    int64_t *places;
    struct memory_use *uses;
};

/* Reads the pointers, and adds the rows and their places to BINDINGS.  False if the loop may change the pointers.  */
bool rows_gather(struct row_set *set, struct bindings *bindings, struct spar_fault *fault);

/* After every other range has been placed.  */
bool rows_place(struct row_set *set, struct bindings *bindings, struct spar_fault *fault);

/* The argument through which the kernel reaches the NUMBER'th use of BINDINGS.  */
int64_t rows_argument(const struct row_set *set, const struct bindings *bindings, size_t number);

void rows_release(struct row_set *set);

#endif
