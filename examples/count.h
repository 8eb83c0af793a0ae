#ifndef COUNT_H
#define COUNT_H

#include <err.h>
#include <limits.h>
#include <stdlib.h>

/* Reads a positive number from the command line, or ends the program. */
static inline int parse_count(const char *text) {
    char *end;
    long count = strtol(text, &end, 10);
    if (*end != '\0' || count < 1 || count > INT_MAX)
        errx(EXIT_FAILURE, "'%s' is not a count from 1 to %d", text, INT_MAX);
    return (int)count;
}

#endif
