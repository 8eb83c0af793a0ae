/* Trees, graphs, rows and strings that a stage walks by their own data.  Items overlap only if those are apart.  */
/* { dg-spar-compare threads } */
#define DEFINES_WORK
#include "parts/territory-streams.h"
