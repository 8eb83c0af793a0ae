/* Which array a pointer leads into, where no file shows it. */
#ifndef SPAR_LOOP_OBJECTS_H
#define SPAR_LOOP_OBJECTS_H

#include <stdbool.h>
#include <stdint.h>

/* Heap blocks and static variables are told apart.  The stack's variables and mappings are not. */
bool may_lie_in_one_object(uintptr_t first, uintptr_t second);

#endif
