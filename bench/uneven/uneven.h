/* Ordered streams of items that take uneven times.  The checksum depends on their order, but not on their cost. */
#ifndef UNEVEN_H
#define UNEVEN_H

#include <stdint.h>

/* A chain of dependent multiplications.  One item in eight takes five times the mean; the others less than it. */
__attribute__((spar_stage)) static inline uint64_t toil(uint64_t item, uint64_t mean_steps) {
    uint64_t mixed = (item + 1) * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    uint64_t steps = mixed >> 61 ? mean_steps * (mixed >> 32 & 1023) / 1194 : 5 * mean_steps, chain = mixed | 1;
    while (steps--) chain *= chain + 2;
    return chain == 0 ? 0 : mixed; /* it stays odd, which the compiler cannot tell */
}

static inline uint64_t add_to_checksum(uint64_t checksum, uint64_t item) { return checksum * 31 + item; }

uint64_t run_stream(uint64_t first, uint64_t end, uint64_t mean_steps, uint64_t checksum);

#endif
