/* Gives a kernel's rows their places on the device.  */
#ifndef SPAR_LOOP_ROW_BINDINGS_H
#define SPAR_LOOP_ROW_BINDINGS_H

#include "loop/bindings.h"
#include "loop/rows.h"

/* Starts zeroed.  */
struct row_set {
    struct found_rows *found;
    LIST_OF(uint64_t) places;
    struct memory_use *uses;
};

/* Adds the rows to BINDINGS.  Returns null, or why the run cannot go to the device.  */
const char *rows_gather(struct row_set *set, struct bindings *bindings);

/* After every other range has been placed.  */
bool rows_place(struct row_set *set, struct bindings *bindings, struct spar_fault *fault);

/* The argument through which the kernel reaches the NUMBER'th use of BINDINGS.  */
int64_t rows_argument(const struct row_set *set, const struct bindings *bindings, size_t number);

void rows_release(struct row_set *set);

#endif
