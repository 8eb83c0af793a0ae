#ifndef SPAR_OPENMP_SURVEY_H
#define SPAR_OPENMP_SURVEY_H

/* Why the region would mean something else if one thread ran all but its loops' iterations; or null.  The text lasts. */
const char *obstacle_in_region(tree region);

#endif
