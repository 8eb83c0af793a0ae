/* A serving rank's copies of the root's memory.  A mirror is only address space until its pages are touched. */
#ifndef SPAR_DISTRIBUTE_MIRRORS_H
#define SPAR_DISTRIBUTE_MIRRORS_H

#include "distribute/orders.h"

/* From now on the rank has just these.  What lies in both an old and a new one is kept. */
void set_mirrors(const struct mirrored *wanted, size_t count);
bool has_mirrors(void);

/* Each ends the job unless one mirror holds the range. */
struct byte_range mirror_of(struct byte_range range);
char *snapshot_of(struct byte_range range);
bool is_static_data(struct byte_range range);

/* As memcpy, but a page that holds the same already is not written, so zeros take no memory. */
void copy_differing(char *to, const char *from, size_t bytes);

#endif
