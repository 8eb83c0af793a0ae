/* -fspar-report for a checked stream. */
#ifndef SPAR_STREAM_REPORT_H
#define SPAR_STREAM_REPORT_H

#include "stream/plan/plan.h"

void report_stream(stream_plan *plan);

#endif
