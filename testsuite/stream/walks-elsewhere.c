/* As walks.c, with the functions in another file.  */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/walks.c" } */
#define STAGE __attribute__((spar_stage))
#include "parts/walks.h"

#include "parts/walking-streams.h"
