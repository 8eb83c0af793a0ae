/* Arithmetic on sizes.  */
#ifndef SPAR_CORE_SIZES_H
#define SPAR_CORE_SIZES_H

#include <stddef.h>

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* `alignment` is a power of two.  */
static inline size_t round_up(size_t bytes, size_t alignment) {
    return (bytes + alignment - 1) & -alignment;
}

#endif
