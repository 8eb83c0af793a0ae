/* An ordered stream of empty items.  The checksum depends on every item and on their order. */
#ifndef ITEMS_H
#define ITEMS_H

#include <stdint.h>

__attribute__((spar_stage)) static uint64_t scramble(uint64_t item) { return item ^ item >> 7; }

static uint64_t add_to_checksum(uint64_t checksum, uint64_t item) { return checksum * 31 + item; }

#endif
