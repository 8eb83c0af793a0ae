#ifndef SPAR_LOOP_LOOP_H
#define SPAR_LOOP_LOOP_H

#include <spar/abi.h>
#include <stdbool.h>

/* Runs a loop on this process's device, or else on its pool.  */
void run_loop_here(const struct spar_loop *loop, void *context);

/* What this folder asks of distribute/, which builds on it.  */
struct loop_distributor {
    /* Runs a distributed loop, or any loop while the thread has data on other ranks.  The loop has some iterations.
       False, with all data back on this rank, if the caller must run it instead.  */
    bool (*run)(const struct spar_loop *loop, void *context);
};

/* Call from a constructor.  */
void register_loop_distributor(const struct loop_distributor *table);

#endif
