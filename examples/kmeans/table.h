/* Points from a table with one on each line. */
#ifndef TABLE_H
#define TABLE_H

#include "text.h"

enum { MOST_COLUMNS = 4096 };

struct table {
    int rows, columns;
    float *values; /* from malloc */
};

/* CSV, with commas, semicolons, tabs or spaces.  Columns with no number are left out, as are headings, empty rows and
   lines that start with "# ".  Any other cell must be a number, or the program ends with its line and column. */
struct table parse_table(const struct text *text);

#endif
