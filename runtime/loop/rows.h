/* Rows that a kernel reaches through pointers which it loads; see spar_rows.  Such a loop is never fused.  */
#ifndef SPAR_LOOP_ROWS_H
#define SPAR_LOOP_ROWS_H

#include "loop/launch.h"

size_t rows_within(struct byte_range pointers, const struct spar_rows *rows);

/* What the host must have before row_at.  */
struct byte_range with_siblings(struct byte_range pointers, const struct spar_rows *rows);
struct byte_range row_at(const struct launch_argument *all, const struct spar_rows *rows, size_t index);

/* One row, or some neighbours.  */
struct row {
    struct byte_range range;
    const struct spar_rows *described;
};

struct found_rows {
    const char *trouble;     /* null, or why the run cannot go to a device */
    bool overlap;            /* what one argument writes, another reaches */
    struct byte_range stack; /* if some lie there */
    uint64_t written_at;     /* the memos' additions, when a kernel last wrote these */
    size_t count;
    struct row rows[]; /* by address */
};

/* Follows the pointers, unless the table has a memo of that.  The result is good until the next memo is made.  */
struct found_rows *find_rows(struct copy_table *table, const struct launch *launch);

#endif
