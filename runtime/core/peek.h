/* Looks at memory that the program itself may never touch. */
#ifndef SPAR_CORE_PEEK_H
#define SPAR_CORE_PEEK_H

#include <stddef.h>
#include <stdint.h>

/* How many of these bytes, from the first, can be read.  Keeps errno. */
size_t mapped_bytes(uintptr_t start, size_t bytes);

#endif
