/* Stages that take uneven times, so that items overtake one another. */
#ifndef UNEVEN_H
#define UNEVEN_H

#include "observe.h"

static __inline__ void dawdle(long item) {
    if (item % 7 == 1) observe_sleep(200);
}

/* Below 1000, and different for each item below 1000. */
__attribute__((spar_stage, unused)) static int scramble(int item) {
    dawdle(item);
    return item % 1000 * 37 % 1000;
}

#endif
