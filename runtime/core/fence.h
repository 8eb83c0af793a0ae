#ifndef SPAR_CORE_FENCE_H
#define SPAR_CORE_FENCE_H

#include <stdbool.h>

/* Makes every thread of the process pass a full memory barrier, so that their own loops need none.  False if the
   system cannot.  Does not change errno. */
bool fence_all_threads(void);

#endif
