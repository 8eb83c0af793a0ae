/* Whether the rows that tables of pointers lead to overlap each other, or the loop's other arrays.  */
#ifndef SPAR_LOOP_ROW_OVERLAP_H
#define SPAR_LOOP_ROW_OVERLAP_H

#include "loop/row-stretches.h"

/* Starts zeroed.  The tables as they were when their rows were last compared, and the outcome.  */
struct seen_tables {
    bool is_valid, are_apart;
    int64_t culprits[2];
    LIST_OF(unsigned char) bytes;
};

/* Returns false, and sets the two arguments, if a row that some iteration writes overlaps what is reached through another
   slot, or without one.  SEEN must come from a run with the same arguments.  */
bool rows_are_apart(const struct row_run *run, struct seen_tables *seen, int64_t culprits[2]);

#endif
