/* As territories.c, with the stages in another file.  */
/* { dg-spar-compare threads } */
/* { dg-additional-sources "parts/territory-work.c" } */
#include "parts/territory-streams.h"
