/* The changes to a borrowed block. */
#ifndef SPAR_MARSHAL_PATCHES_H
#define SPAR_MARSHAL_PATCHES_H

#include <stdint.h>

#include "marshal/letter.h"

/* One patch that replaces all these bytes. */
void add_whole_patch(struct letter *letter, uint64_t home, const char *now, size_t bytes);

/* Returns how many patches it has added.  Exact ones write no byte that has not changed, since other items may be
   writing those at home. */
uint32_t add_patches(struct letter *letter, uint64_t home, const char *before, const char *now, size_t bytes,
                     bool are_exact);

void take_patch(struct letter *letter);

#endif
