/* Pinned memory that every transfer passes through, in slots that all threads share.  */
#ifndef SPAR_MEMORY_STAGING_H
#define SPAR_MEMORY_STAGING_H

#include "memory/device-ops.h"

enum { SLOT_BYTES = 2 << 20, MOST_SLOTS = 16 };

/* Waits if all are taken.  A thread holds one slot at most.  Ends the program if memory is short.  */
unsigned char *slot_take(const struct spar_device_ops *device);
void slot_release(unsigned char *slot);

/* Pins one more slot ahead of its use.  False once there are WANTED, or the device gains nothing by it.  */
bool slot_prepare(const struct spar_device_ops *device, unsigned wanted);

#endif
