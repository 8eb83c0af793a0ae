/* The heap's large blocks, by address.  The nodes are not malloc's, or they would lie between the program's rows, and keep
   those from moving to a device as one.  Any thread may call these. */
#ifndef SPAR_MARSHAL_LARGE_BLOCKS_H
#define SPAR_MARSHAL_LARGE_BLOCKS_H

#include <stdbool.h>
#include <stddef.h>

/* Those that it overlaps have been freed behind our back. */
void add_large_block(char *start, size_t size);

bool find_large_block(const char *address, bool removes, char **start, size_t *size);

void lock_large_blocks(void);
void unlock_large_blocks(void);

#endif
