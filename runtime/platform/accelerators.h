#ifndef SPAR_PLATFORM_ACCELERATORS_H
#define SPAR_PLATFORM_ACCELERATORS_H

#include "loop/device-list.h"
#include "platform/detect-ops.h"

/* The acc_* names describe the best device that is no CPU, and count those of its model. */
void describe_accelerators(const struct spar_device_list *list, spar_fact_taker *take);

#endif
