#ifndef SPAR_MARSHAL_ALLOCATOR_H
#define SPAR_MARSHAL_ALLOCATOR_H

#include <stdbool.h>

/* Starts to keep marshal/heap.h up to date.  False if the program's allocator does not pass through libspar. */
bool watch_allocator(void);

#endif
