/* Device memory for the copies that work-items and work-groups have; see spar_storage.  */
#ifndef SPAR_LOOP_STORAGE_H
#define SPAR_LOOP_STORAGE_H

#include "loop/bindings.h"

/* How many owners may have slices; at least 1.  */
size_t storage_most_owners(const struct bindings *bindings, const struct spar_grid *grid);

/* Gives each binding of SPAR_FROM_STORAGE a buffer.  Call storage_release whatever this returns.  */
bool storage_take(struct bindings *bindings, const struct spar_grid *grid, const struct spar_layout *layout,
                  struct spar_fault *fault);

/* Waits for the kernel if it has reductions, and merges its partial results, in order, into the variables.  */
void storage_merge(struct bindings *bindings, const struct spar_grid *grid, const struct spar_layout *layout);

void storage_release(struct bindings *bindings);

#endif
