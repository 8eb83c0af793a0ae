/* Random choices that depend on the seed alone. */
#include <stdint.h>

#include "generator.h"

static uint64_t state;

void start_choices(unsigned seed) { state = seed * UINT64_C(0xd1342543de82ef95); }

unsigned below(unsigned limit) {
    state = state * UINT64_C(6364136223846793005) + 1;
    return (state >> 33) % limit;
}

bool chance(unsigned percent) { return below(100) < percent; }
