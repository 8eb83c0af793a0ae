/* Arithmetic on sizes.  */
#ifndef SPAR_CORE_SIZES_H
#define SPAR_CORE_SIZES_H

#include <stddef.h>

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

#endif
