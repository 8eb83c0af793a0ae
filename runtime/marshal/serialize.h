/* The root's side of marshal/wire.h: serializes what a part needs, and applies the write-back. */
#ifndef SPAR_MARSHAL_SERIALIZE_H
#define SPAR_MARSHAL_SERIALIZE_H

#include "marshal/enclosing.h"
#include "marshal/message.h"
#include "marshal/traversal.h"
#include "marshal/wire.h"

/* Starts zeroed, and may serve many archives. */
struct serializer {
    struct traversal traversal;
    const struct map *uses; /* by key: what the parts that travel do; null for a graph's items, which go whole */
    bool is_for_state;      /* the archive lasts for the run, and static data takes the place of the receiver's own */
    bool state_may_change;  /* the parts may write outside their items */
    size_t (*find_own_constant)(const char *address); /* see ranks/files.h; may be null */
    bool is_flat;                                     /* the last archive was of plain variables in the frame alone */
    const char *obstacle; /* the name of a pointer that kept the last archive from being made */
    bool takes_objects;   /* without `uses`: every pointer that has no length takes its enclosing object along */
    bool forbids_aliases; /* items may depend on each other through two pointers to one array */
    struct object_finder objects;
    size_t context_bytes;
    LIST_OF(struct wire_block) state;       /* what the compiler has checked the parts' use of */
    LIST_OF(struct wire_block) loose_state; /* the blocks that hold more than that: some enclosing object */
    LIST_OF(struct wire_block) vectors;     /* the elements of each std::vector in the state */
    struct map state_keys;                  /* of the pointers that led to the state */
    LIST_OF(struct region) regions;
    LIST_OF(struct region *) sorted;
    LIST_OF(struct wire_link) links;
    LIST_OF(struct visit) coded;
    LIST_OF(struct wire_block) blocks;
};

/* Whether the parts that travel may use a pointer. */
bool is_followed(const struct map *uses, const struct spar_type *type, const struct spar_slot *slot);

/* Whether code with these uses of a pointer may go beyond what its type says. */
bool is_unbounded(const struct spar_slot *slot, size_t uses);

/* Later archives lead into the state's, rather than holding the same memory again. */
void serialize_begin(struct serializer *serializer, bool is_for_state, char *frame, size_t frame_bytes, char *context);
void serialize_variable(struct serializer *serializer, const struct spar_live_variable *variable);
void serialize_global(struct serializer *serializer, void *address, const struct spar_type *type);

/* False, with nothing added to the message, if there is an obstacle. */
bool serialize_end(struct serializer *serializer, struct message *message);

/* After serialize_end, for an item that is not to come back: releases its coded values, and holds and lists the blocks
   that it owns, which the caller frees once they are sent.  False, with an obstacle, if it points to what it cannot
   own. */
bool transfer_ownership(struct serializer *serializer, block_list *given);
void serializer_release(struct serializer *serializer);

/* A short cut for the same live variables in another frame.  False, with nothing added, unless the last archive was
   flat. */
bool serialize_again(const struct serializer *serializer, const char *frame, struct message *message);

/* The write-backs in one message.  Starts zeroed. */
struct write_back_list {
    LIST_OF(struct pending_write_back) write_backs;
    LIST_OF(struct span_of_bytes) fresh;
};

/* Reads one write-back, and makes ready for its payloads. */
void read_write_back(struct write_back_list *write_backs, struct message *message);

/* Once the payloads are there: sets pointers, and frees what the receiver did. */
void apply_write_backs(struct write_back_list *write_backs, struct message *message);

#endif
