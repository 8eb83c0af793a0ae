/* The errors of a link, in the form of the compiler's. */
#ifndef SPAR_SETTLE_REPORT_H
#define SPAR_SETTLE_REPORT_H

#include "summaries/races.h"

void report_race(const struct race *race);
void report_stale_object(const char *path);

#endif
