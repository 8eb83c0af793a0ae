/* The static variables of the program and its libraries, by their symbol tables. */
#ifndef SPAR_MARSHAL_STATICS_H
#define SPAR_MARSHAL_STATICS_H

#include <stdint.h>
#include <stdbool.h>

struct variable {
    uintptr_t start, end;
    uintptr_t segment_start, segment_end;
};

/* False for memory that is in no loaded file.  If no symbol covers the address, `start` stands for the file and `end` is 0. */
bool find_static_variable(uintptr_t address, struct variable *found);

static inline uintptr_t start_of_static(uintptr_t address) {
    struct variable found;
    return find_static_variable(address, &found) ? found.start : 0;
}

#endif
