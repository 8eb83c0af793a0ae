/* Keeps a device's copies of mapped memory from going stale, and the mappings too.  */
#ifndef SPAR_MEMORY_MAPPED_DATA_H
#define SPAR_MEMORY_MAPPED_DATA_H

#include <stdio.h>

#include "memory/coherence.h"

/* Call after device_changes.  Stores what the kernel wrote to shared memory, and forgets what has an alias.  */
void publish_mapped_data(struct copy_table *table, const struct memory_use *uses, size_t count);

/* Forgets the copies that may be out of date once the host has read from STREAM, or written to it.  */
void forget_mapped_data(struct copy_table *table, FILE *stream, bool is_input);

/* Whether a store to WRITTEN may show in REACHED, at another address.  A device's copies of the two would differ.  */
bool ranges_alias(struct byte_range written, struct byte_range reached);

#endif
