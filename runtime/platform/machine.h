/* This process's platform: what is detected, and what a file overrides.  Each part is looked at only when it is first
   asked for.  One thread at a time may call; a bad file ends the program. */
#ifndef SPAR_PLATFORM_MACHINE_H
#define SPAR_PLATFORM_MACHINE_H

#include "loop/device-list.h"
#include "platform/platform.h"

/* Never null. */
const struct fact *machine_fact(const struct key *key);
const struct fact *detected_fact(enum name name);

/* The path is null if there is no file. */
const struct platform *platform_file(const char **path);

const struct spar_device_list *opencl_devices(void);

/* See spar_detect_ops. */
bool processor_lacks(const char *feature);

#endif
