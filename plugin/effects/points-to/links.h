/* Types that lead back to themselves through pointers, as those of a syntax tree do. */
#ifndef SPAR_EFFECTS_POINTS_TO_LINKS_H
#define SPAR_EFFECTS_POINTS_TO_LINKS_H

/* The places in `type`, a main variant, for a pointer that may lead to another object of that type. */
unsigned count_links(tree type);

#endif
