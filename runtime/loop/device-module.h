/* The process's device, and the module that drives it.  */
#ifndef SPAR_LOOP_DEVICE_MODULE_H
#define SPAR_LOOP_DEVICE_MODULE_H

#include "loop/kernel-ops.h"

/* Opens the device on first use.  Null if loops run on the pool.  Ends the program if a named device is missing.  */
const struct spar_device_ops *device_module(void);

/* Once device_module has returned a module.  */
const struct spar_kernel_ops *device_kernel_ops(void);

/* Whether placement.h chooses where loops run.  It does not once there is known to be no device.  */
bool places_by_timing(void);

/* In the background if that can be done.  Once it has, device_module does not wait.  */
void start_device(void);
bool device_has_started(void);
int64_t time_to_start_device(void);

/* Returns false if no other thread may call the driver.  */
bool call_driver_in_background(void (*work)(void *data), void *data);

/* Whether SPAR_DEVICE asks for a particular device, so that the pool is no substitute.  */
bool device_is_named(void);

#endif
