/* What is known of the program's malloc.  */
#ifndef SPAR_MEMORY_ALLOCATOR_H
#define SPAR_MEMORY_ALLOCATOR_H

#include "memory/range.h"

/* So many bytes between two blocks can hold no third, and may travel with them.  */
size_t bytes_between_blocks(void);

/* False if the allocator does not say.  */
bool find_block(uintptr_t block, struct byte_range *found);

#endif
