/* After a jump, a file is where the sequential loop left it.  One that can seek goes back; the bytes of any other are
   logged as they are read, and then given back.  These are for this thread's item, and keep errno. */
#ifndef SPAR_INTERPOSE_ITEMS_INPUT_H
#define SPAR_INTERPOSE_ITEMS_INPUT_H

#include <stdio.h>

#include "stream/input-log.h"

/* descriptor-input.c */

/* Waits until a read would not block, or no earlier item can jump any more.  False if one has: the read then finds the
   end of the file, so that its caller leaves in good order. */
bool await_input(int descriptor);

/* Abandons an item that reads on after that. */
void abandon_if_insistent(void);

/* Before a call that takes from a descriptor what cannot be given back. */
void before_taking(int descriptor, const char *reason);

/* Says in a new entry whether the descriptor is the enclosing item's. */
void note_locality(const struct call *call, struct input_entry *entry, int descriptor);

/* unread.c: the bytes that were given back to a descriptor.  The hooks hand them out first, on any thread. */

extern atomic_uint unread_descriptors;

void unread(int descriptor, const void *data, size_t bytes);
size_t unread_bytes(int descriptor);
size_t take_unread(int descriptor, void *data, size_t most, bool only_peeks);
void drop_unread(int descriptor);

/* file-input.c */

void before_seeking(FILE *file, const char *reason);

#endif
