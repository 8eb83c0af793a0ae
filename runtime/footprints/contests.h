/* A stage that walks a tree may meet another part that changes a node, though neither has an address to compare.  What gives
   them away is the struct's member that both use.  Such a struct is *contested*, and each walk claims all that it may reach. */
#ifndef SPAR_FOOTPRINTS_CONTESTS_H
#define SPAR_FOOTPRINTS_CONTESTS_H

#include "core/lists.h"
#include "summaries/territory.h"

struct member_use {
    int32_t type;
    struct members members;
    uint32_t part, overlapping_parts;
    bool is_walked; /* no formula has its addresses */
};

typedef LIST_OF(struct member_use) member_uses;

/* Whether a walk in `part` may meet another part in a struct of that type. */
bool is_contested(const member_uses *uses, uint32_t part, int32_t type);

#endif
