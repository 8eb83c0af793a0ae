/* A note has no relocations, so the variables that its footprints name are looked up in the symbol table. */
#ifndef SPAR_SETTLE_PLACES_H
#define SPAR_SETTLE_PLACES_H

#include "settle/image.h"

void fill_in_places(const struct image *image);

#endif
