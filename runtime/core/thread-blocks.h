/* Tables that each thread has of its own.  They lie on the heap, because a library that dlopen loads has only about
   a kilobyte and a half for thread-local variables.  */
#ifndef SPAR_CORE_THREAD_BLOCKS_H
#define SPAR_CORE_THREAD_BLOCKS_H

#include <stddef.h>

/* Returns the block that the thread-local `*slot` points at.  If that is null, first makes a zeroed one that lasts until
   the thread ends; `release`, unless null, then gets it before it is freed.  Keeps errno.  */
void *thread_block(void **slot, size_t bytes, void (*release)(void *block));

#endif
