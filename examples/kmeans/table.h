/* Points from a table with one on each line. */
#ifndef TABLE_H
#define TABLE_H

#include "text.h"

enum { MOST_COLUMNS = 4096 };

struct table {
    int rows, columns;
    float *values; /* from malloc */
};

/* Commas, semicolons, tabs or spaces part the columns.  Those of text are left out, as are headings, empty lines and
   lines that start with #.  Ends the program with a message at anything doubtful. */
struct table parse_table(const struct text *text);

#endif
