/* A stream has several sites for one call, and a territory may take a tenth of a second to work out. */
#ifndef SPAR_FOOTPRINTS_TERRITORIES_H
#define SPAR_FOOTPRINTS_TERRITORIES_H

#include "summaries/territory.h"

/* As find_territory, but from what the process has found before, if it has. */
struct territory *lasting_territory(struct solver *solver, struct symbol *function);

#endif
