/* The object that a pointer leads into, where nothing else says how far it reaches.  */
#ifndef SPAR_LOOP_OBJECTS_H
#define SPAR_LOOP_OBJECTS_H

#include "memory/range.h"

/* Of a heap block or a static variable.  Zero if it is not known.  */
uintptr_t start_of_object(uintptr_t address);

/* Unless heap blocks or static variables tell them apart.  */
bool may_lie_in_one_object(uintptr_t first, uintptr_t second);

enum enclosure {
    NO_OBJECT,      /* no loop can follow the pointer */
    UNKNOWN_OBJECT, /* such as a part of an anonymous mapping */
    LASTING_OBJECT, /* a heap block, a static variable or a file mapping */
    STACK_OBJECT    /* all the stack of the loop's callers, which they also write without guards */
};

enum enclosure find_object(uintptr_t pointer, struct byte_range *found);

/* Why a loop that follows the pointer of this name stays on the host.  */
const char *explain_no_object(const char *name);

#endif
