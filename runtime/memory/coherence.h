/* Brings the side that is about to use some memory up to date.  */
#ifndef SPAR_MEMORY_COHERENCE_H
#define SPAR_MEMORY_COHERENCE_H

#include <spar/abi.h>

#include "memory/table.h"

#define ALL_MEMORY ((struct byte_range){1, UINTPTR_MAX})

/* What a kernel does with some host memory.  The first two are hulls: it need not touch every byte.  */
struct memory_use {
    struct byte_range read, written;
    struct byte_range filled; /* the part of `written` of which it writes every byte */
    bool spares_memos;        /* it is known to write none of their inputs */
};

static inline struct byte_range use_reach(const struct memory_use *use) {
    return bytes_hull(use->read, use->written);
}

/* Uploads what the device lacks for USES, which have been placed.  */
bool device_takes(struct copy_table *table, const struct memory_use *uses, size_t count, struct spar_fault *fault);

/* Call once the kernel is queued.  */
void device_changes(struct copy_table *table, const struct memory_use *uses, size_t count);

/* Downloads what the host lacks for USE of RANGE, and forgets what that may outdate.  Ends the program if it cannot.
    */
void host_takes(struct copy_table *table, struct byte_range range, enum spar_host_use use);

/* Downloads a range that has been placed to other memory than its own, and changes nothing.  */
void device_peek(struct copy_table *table, struct byte_range range, void *to);

#endif
