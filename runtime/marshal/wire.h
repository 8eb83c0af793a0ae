/* The records in which memory travels.

   The root rank, which runs the loop, serializes memory into an archive: the bytes of some blocks, and links that say
   where their pointers lead.  For `struct image { int n; float *pixels; }` in a frame, that is

       block 0: the struct    block 1: the n floats    link: the pointer at offset 8 of block 0 leads into block 1

   The receiver deserializes it into copies, runs a part on them, and answers with a write-back: what has changed.  Only
   the sender needs types.  Addresses are the root's unless said otherwise. */
#ifndef SPAR_MARSHAL_WIRE_H
#define SPAR_MARSHAL_WIRE_H

#include <stdbool.h>
#include <stdint.h>

#include "core/sizes.h"

/* No allocation is larger. */
#define MOST_BYTES (INT64_C(1) << 46)

/* An archive is this, then the blocks, each with its bytes, then the links, the regions and the coded values. */
struct wire_archive {
    uint64_t frame;
    uint32_t blocks, links, regions, coded;
};

enum block_place { PLACE_HEAP, PLACE_FRAME, PLACE_CONTEXT, PLACE_STATIC };

struct wire_block {
    uint64_t root_address, bytes;
    uint64_t detail; /* the room to allocate, an offset in the context, or a static reference */
    uint64_t alignment : 32, place : 30;
    uint64_t is_writable : 1, is_unset : 1; /* an unset block's bytes travel only on the way back */
};

/* How far into its allocation the copy of a block in the heap lies, so that it keeps its alignment.  Nobody frees a block
   that has such a lead. */
static inline size_t lead_of(const struct wire_block *block) {
    return block->root_address & (block->alignment - 1);
}

/* In place of a block's number. */
enum {
    ON_ROOT = -1,
    IN_STATE = -2,
    IN_IMAGE = -3,
    UNFOLLOWED = -4,
    BESIDE = -5 /* its value is its distance from the link before */
};

/* A pointer at `offset` in the block `holder`.  Its value is an address, or a static reference.  On the way back,
   blocks are the new ones, and `offset` and `value` are offsets in them, or else addresses ON_ROOT. */
struct wire_link {
    int32_t holder, target;
    uint64_t offset, value;
};

/* Elements with pointers that the receiver may change. */
struct wire_region {
    uint64_t block, offset, count, type;
};

enum coded_change { CODED_NEW, CODED_REPLACED, CODED_RELEASED };

/* A value of a type with spar_codec, followed by its packed bytes.  Its place is as a link's. */
struct wire_coded {
    int32_t holder, change;
    uint64_t offset, type, bytes;
};

/* A write-back is this, the new blocks and the patches, each with its bytes, then the links, the coded values, and the
   addresses to free. */
struct wire_write_back {
    uint32_t fresh, patches, links, coded, frees, unused;
};

struct wire_fresh {
    uint64_t bytes, room, alignment;
};

struct wire_patch {
    uint64_t root_address;
    uint64_t bytes : 63, has_mask : 1; /* the mask comes first, with a bit for each byte that has changed */
};

/* A pointer that is not followed gets these bits while it is away.  It faults if used, and is known if it is copied. */
#define AWAY_BITS (UINT64_C(0xa0) << 48)

static inline bool is_away(uint64_t pointer) {
    return pointer >> 48 == AWAY_BITS >> 48;
}

#endif
