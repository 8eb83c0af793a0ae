/* Memory that is more than the process's own variables: a mapped file, or what it shares with other processes.  It can
   be seen and changed in ways that no guard of spar/abi-host.h knows of.  Any thread may call these.  */
#ifndef SPAR_MEMORY_MAPPINGS_H
#define SPAR_MEMORY_MAPPINGS_H

#include "memory/range.h"

struct mapping {
    struct byte_range range;
    uint64_t device, inode, offset; /* of the file; the offset is that of the range's first byte */
    bool is_shared;                 /* stores reach the file */
    bool has_alias;                 /* a store at another address of this process may change it, or the reverse */
};

/* Call before a kernel runs.  IS_FIRST: the thread has no data on the device.  Returns whether there are any mappings.  */
bool mappings_update(bool is_first);

/* Finds the first part of *REST that lies in a mapping, and leaves in *REST what follows it.  */
bool mappings_next(struct byte_range *rest, struct mapping *found);

#define EACH_MAPPING(found, within)                                                                                    \
    for (struct mapping found, rest_of_##found = {.range = (within)}; mappings_next(&rest_of_##found.range, &found);)

/* Whether the two show some bytes of one file at different addresses.  */
bool mappings_alias(const struct mapping *a, const struct mapping *b);

#endif
