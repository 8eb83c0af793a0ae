/* Claims or saves the memory in a call's territory (summaries/territory.h), just before the call. */
#ifndef SPAR_STREAM_TERRITORIES_H
#define SPAR_STREAM_TERRITORIES_H

#include "footprints/link.h"

void claim_everything(size_t flags);

/* Each returns false if it cannot be told how far the call may go. */

/* Claims the string, or else the block of the heap, that an access of unknown length stays in. */
bool claim_enclosing(uintptr_t address, bool is_string, size_t flags);

/* For the item in hand.  The walk also gives up if it takes longer than the stage does. */
bool claim_territory(const struct territory_root *root, uintptr_t start, size_t flags);

/* Saves what the call may write. */
bool remember_territory(void **attachments, const struct territory_root *root, uintptr_t start, bool frees);

/* Whether claim_territory may need the bounds of the heap's blocks. */
bool needs_blocks(const struct territory_root *root);

#endif
