/* One part walks through a graph or a list, and another uses one of its nodes.  */
/* { dg-spar-compare threads } */
#include "parts/walks.c"

#include "parts/walking-streams.h"
