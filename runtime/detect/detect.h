/* What the files of libspar-platform.so share. */
#ifndef SPAR_DETECT_DETECT_H
#define SPAR_DETECT_DETECT_H

#include "platform/detect-ops.h"

/* topology.c: the counts, the caches and the memory. */
void detect_topology(unsigned cpus, spar_fact_taker *take);

/* processor.c: what the processor says of itself. */
void detect_processor(spar_fact_taker *take);
bool lacks_feature(const char *feature);

#endif
