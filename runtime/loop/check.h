/* SPAR_CHECK=1.  */
#ifndef SPAR_LOOP_CHECK_H
#define SPAR_LOOP_CHECK_H

#include "loop/device.h"

/* Runs a loop on the device and then, in order, on the host, whose results stand.  Reports the first element in which
   the two differ.  Returns false, with nothing run, if the device cannot take it; *TROUBLE or else FAULT says why.  */
bool run_and_check(const struct spar_loop *loop, void *context, uint64_t iterations, const char **trouble,
                   struct spar_fault *fault);

#endif
