/* The bits of a variable that operands name, for telling when its members have all been stored. */
#ifndef SPAR_EFFECTS_BITS_H
#define SPAR_EFFECTS_BITS_H

#include "effects/points-to/objects.h"

/* The variable that `reference` is part of, or null if it lies behind a pointer.  `bits` gets those that it may cover;
   `is_exact` says whether it covers them all, as it does not with a subscript that varies. */
tree variable_and_bits(tree reference, byte_range *bits, bool *is_exact);

inline void set_bits(bitmap set, byte_range bits) {
    bitmap_set_range(set, bits.low, bits.high - bits.low);
}

/* Sets the bits of an object of constant size that are not padding. */
void set_value_bits(bitmap set, const_tree type, HOST_WIDE_INT start = 0);

#endif
