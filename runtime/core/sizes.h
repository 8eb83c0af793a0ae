/* Arithmetic on sizes and addresses.  */
#ifndef SPAR_CORE_SIZES_H
#define SPAR_CORE_SIZES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* Null, or a sentinel such as (void *)1 or MAP_FAILED.  */
static inline bool is_no_address(uint64_t pointer) {
    return pointer < 4096 || pointer >> 48;
}

#endif
