#ifndef SPAR_MARSHAL_ALLOCATOR_H
#define SPAR_MARSHAL_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

/* Starts to keep marshal/heap.h up to date.  False if the program's allocator does not pass through libspar. */
bool watch_allocator(bool clears_new_blocks);

/* As heap_note, for a block whose contents are undefined; it may clear the first bytes. */
void heap_note_new(void *start, size_t size, unsigned flags);

#endif
