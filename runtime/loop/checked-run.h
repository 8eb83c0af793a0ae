/* SPAR_CHECK=1 on the host.  */
#ifndef SPAR_LOOP_CHECKED_RUN_H
#define SPAR_LOOP_CHECKED_RUN_H

#include <spar/abi.h>
#include <stdbool.h>

/* Runs a loop in order, and reports the first two iterations that clash.  Returns false, with nothing run, if the loop
   writes nothing that two iterations could share.  */
bool run_and_seek_clash(const struct spar_loop *loop, void *context, uint64_t iterations);

/* The same on the variables themselves, as run_in_order does it.  This one always runs the loop.  */
void run_in_order_and_seek_clash(const struct spar_loop *loop, void *context, uint64_t iterations);

#endif
