/* The limit that `ulimit -v` or `ulimit -d` sets.  Neither function changes errno. */
#ifndef SPAR_CORE_ADDRESS_SPACE_H
#define SPAR_CORE_ADDRESS_SPACE_H

#include <stddef.h>

/* Under a limit, the pool's stacks, their arenas and a stream's ring each take at most this fraction of it. */
enum { ADDRESS_SPACE_DIVISOR = 8 };

/* In bytes; 0 if there is none. */
size_t address_space_limit(void);

/* The bytes that count against it; 0 if that cannot be told. */
size_t address_space_usage(void);

#endif
