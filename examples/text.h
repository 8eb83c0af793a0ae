/* A whole text file in memory, for the examples that read one. */
#ifndef TEXT_H
#define TEXT_H

#include <stddef.h>

struct text {
    const char *start, *end; /* after any byte-order mark */
    const char *name;
};

/* A null path, or "-", means the standard input.  Ends the program with a message unless it is UTF-8 or the like. */
struct text read_text(const char *path);

/* The start of the line after the one that holds `place`, or the text's end. */
const char *next_line(const struct text *text, const char *place);

#endif
