/* The static variables of the program and its libraries, by their symbol tables. */
#ifndef SPAR_MARSHAL_STATICS_H
#define SPAR_MARSHAL_STATICS_H

#include <stdint.h>

/* The start of the variable around `address`, or of the loaded file if that is stripped.  Zero for other memory. */
uintptr_t start_of_static(uintptr_t address);

#endif
