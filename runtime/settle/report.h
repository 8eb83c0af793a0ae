/* The errors of a link, in the form of the compiler's. */
#ifndef SPAR_SETTLE_REPORT_H
#define SPAR_SETTLE_REPORT_H

#include "summaries/races.h"

void report_race(const struct race *race);

/* For -fspar-report: what only the link can know of a region that has no race. */
void report_region(struct body *region, const struct outside_effects *answer);
void report_stale_object(const char *path);

#endif
