#ifndef RANGE_H
#define RANGE_H

#include "words/counts.h"

/* Counts the lines that start in a range of bytes, so that no thread has to find them all. */
static inline void count_range(struct counts *counts, const struct text *text, long first, long end) {
    const char *line = first == 0 ? text->start : next_line(text, text->start + first - 1);
    for (const char *next; line < text->end && line - text->start < end; line = next) {
        next = next_line(text, line);
        count_line(counts, line, next - line);
    }
}

#endif
