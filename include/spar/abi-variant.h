/* Variants: what the plugin emits and the runtime calls.

   A function with variants starts by reading its choice.  It asks the runtime if that is 0, and then either goes on with
   its own body or calls a variant.  Or it asks once, and keeps a pointer. */
#ifndef SPAR_ABI_VARIANT_H
#define SPAR_ABI_VARIANT_H

#include <stddef.h>

#include "abi-version.h"

/* The variant with index i is SPAR_FIRST_VARIANT + i. */
enum { SPAR_UNCHOSEN, SPAR_FALLBACK, SPAR_FIRST_VARIANT };

struct spar_variant {
    const char *name, *assumptions;
    const char *target; /* the strings of its `target` attributes, with commas between them; or null */
};

struct spar_variants {
    size_t version;
    const char *name, *where;            /* of the fallback */
    const struct spar_variant *variants; /* in the order of declaration */
    size_t count;
    size_t *choice;
};

/* Sets the choice, unless another thread has, and returns it.  Leaves errno and the floating-point flags alone. */
size_t spar_variant_choose(const struct spar_variants *function);

#endif
