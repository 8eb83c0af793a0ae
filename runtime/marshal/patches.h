/* The changes to a deserialized block. */
#ifndef SPAR_MARSHAL_PATCHES_H
#define SPAR_MARSHAL_PATCHES_H

#include <stdint.h>

#include "marshal/message.h"

/* One patch that replaces all these bytes. */
void add_whole_patch(struct message *message, uint64_t root_address, const char *now, size_t bytes);

/* Returns how many patches it has added.  Exact ones write no byte that has not changed, since other items may be
   writing those on the root. */
uint32_t add_patches(struct message *message, uint64_t root_address, const char *before, const char *now, size_t bytes,
                     bool are_exact);

void take_patch(struct message *message);

#endif
