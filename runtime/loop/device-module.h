/* The process's device: the module that drives it, and the kernels built for it.  */
#ifndef SPAR_LOOP_DEVICE_MODULE_H
#define SPAR_LOOP_DEVICE_MODULE_H

#include <spar/abi.h>

#include "memory/device-ops.h"

/* Opens the device on first use.  Null if loops run on the pool.  Ends the program if a named device is missing.  */
const struct spar_device_ops *device_module(void);

/* Whether SPAR_DEVICE asks for a particular device, so that the pool is no substitute.  */
bool device_is_named(void);

/* Builds a kernel on first use.  A failure is remembered, and reported again.  */
struct spar_built_kernel *device_kernel(const struct spar_kernel *kernel, unsigned form, struct spar_fault *fault);

#endif
