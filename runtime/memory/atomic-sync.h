/* Memory that a kernel changes atomically may be in use by other threads too, so it does not stay on the device.  */
#ifndef SPAR_MEMORY_ATOMIC_SYNC_H
#define SPAR_MEMORY_ATOMIC_SYNC_H

#include "memory/table.h"

/* One kernel at a time lies between these two, from its upload to its download.  */
void atomics_begin(void);
void atomics_end(void);

/* Brings back a range that was uploaded with a snapshot, as objects of at most UNIT bytes.  Where the host has changed
   an object too, the changes add up if ADDS; otherwise this returns false.  */
bool atomics_commit(struct copy_table *table, struct byte_range range, size_t unit, bool adds);

#endif
