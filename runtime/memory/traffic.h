/* What SPAR_STATS and SPAR_TRACE learn of the device.  Call these only if the process is observed. */
#ifndef SPAR_MEMORY_TRAFFIC_H
#define SPAR_MEMORY_TRAFFIC_H

#include <stddef.h>
#include <stdint.h>

#include "core/observation.h"

void tally_device(const char *name);

/* A transfer that began at `start` is over, or has been queued. */
void tally_transfer(bool is_upload, size_t bytes, int64_t start);

enum movement { SENDS, BRINGS_BACK, DROPS };

/* The place may be null. */
void tally_movement(const char *place, enum movement kind, size_t bytes);

void tally_launch(const char *kernel, const char *place);

/* By the device's clock, moved to the host's. */
void tally_kernel_time(const char *kernel, int64_t start, int64_t end);

#endif
