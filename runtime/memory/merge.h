#ifndef SPAR_MEMORY_MERGE_H
#define SPAR_MEMORY_MERGE_H

#include <stddef.h>

/* Stores to HOST each byte of AFTER that differs from BEFORE.  No other byte is stored to, even with its own value, so
   other threads may be writing those.  */
void merge_changes(unsigned char *host, const unsigned char *before, const unsigned char *after, size_t size);

#endif
