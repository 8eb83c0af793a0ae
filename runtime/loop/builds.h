/* The kernels that have been built for the device.  */
#ifndef SPAR_LOOP_BUILDS_H
#define SPAR_LOOP_BUILDS_H

#include <spar/abi.h>

#include "loop/kernel-ops.h"

/* Builds a kernel on first use.  A failure is remembered, and reported again.  */
struct spar_built_kernel *device_kernel(const struct spar_kernel *kernel, unsigned form, struct spar_fault *fault);

#endif
