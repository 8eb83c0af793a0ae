/* Joins a kernel's text with that of the functions that it calls in other files; see spar/abi-imports.h.  */
#ifndef SPAR_LOOP_IMPORTS_H
#define SPAR_LOOP_IMPORTS_H

#include <spar/abi.h>

#include "memory/device-ops.h"

/* Null if some function has no text.  The caller frees it.  */
char *link_kernel(const struct spar_kernel *kernel, struct spar_fault *fault);

#endif
