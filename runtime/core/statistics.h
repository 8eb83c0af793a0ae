/* What SPAR_STATS=1 prints.  Each folder keeps its own figures, and writes a section of lines from them. */
#ifndef SPAR_CORE_STATISTICS_H
#define SPAR_CORE_STATISTICS_H

#include <stdint.h>
#include <stdio.h>

#include "core/observation.h"

enum section {
    VARIANT_SECTION,
    STREAM_SECTION,
    GRAPH_SECTION,
    LOOP_SECTION,
    BLOCK_SECTION,
    DEVICE_SECTION,
    RANK_SECTION,
    SECTIONS
};

/* Guards all figures.  `write` is called with it, at the end. */
void lock_statistics(enum section section, void (*write)(FILE *out));
void unlock_statistics(void);

/* All sections, from malloc. */
char *statistics_text(void);

/* Adds another rank's text. */
void statistics_adopt(int rank, const char *text);

void statistics_print(void);

/* A number with its unit.  Each result lasts until the end of the expression. */
struct figure {
    char text[40];
};
struct figure figure_of_time(double nanoseconds);
struct figure figure_of_bytes(double bytes);
struct figure figure_of_count(uint64_t count, const char *noun);
#define TIME_TEXT(nanoseconds) (figure_of_time((double)(nanoseconds)).text)
#define BYTES_TEXT(bytes) (figure_of_bytes((double)(bytes)).text)
#define COUNT_TEXT(count, noun) (figure_of_count(count, noun).text)

#endif
