/* A kernel cannot take a path that prints and exits.  If an iteration comes to one, what the kernel wrote is taken back, and
   the loop runs again on the pool.  */
#ifndef SPAR_LOOP_RETREAT_H
#define SPAR_LOOP_RETREAT_H

#include "loop/bindings.h"

/* Starts zeroed.  Copies of the bytes that only the device has, and that the kernel may write.  */
struct backup {
    LIST_OF(struct byte_range) ranges;
    struct device_buffer *buffer;
};

static inline bool may_retreat(const struct spar_kernel *kernel) {
    return kernel->assertion_count && kernel->assertions->line == SPAR_RETREATS;
}

/* Just before the kernel is queued.  */
bool backup_take(struct backup *backup, const struct bindings *bindings, struct spar_fault *fault);

/* Waits for the kernel.  Returns true, with the device as it was before, if some iteration took such a path.  */
bool retreat(struct backup *backup, const struct bindings *bindings);

void backup_release(struct backup *backup, struct copy_table *table);

#endif
