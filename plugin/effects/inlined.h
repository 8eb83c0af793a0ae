/* Messages stand in the program's code, even where a header's functions have been inlined into it. */
#ifndef SPAR_EFFECTS_INLINED_H
#define SPAR_EFFECTS_INLINED_H

/* The function whose inlined body this block is; or null. */
tree callee_inlined_as(tree block);

/* The statement's place, or that of the program's call if it comes from a system header. */
location_t user_location(const gimple *statement);

#endif
