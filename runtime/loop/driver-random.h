#ifndef SPAR_LOOP_DRIVER_RANDOM_H
#define SPAR_LOOP_DRIVER_RANDOM_H

#include <stdbool.h>

/* While this is on, rand, random and their seeds leave the program's generator alone, on the calling thread.  */
void use_driver_random(bool on);

#endif
