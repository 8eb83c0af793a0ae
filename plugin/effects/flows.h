/* Where values go in the whole file: through variables, members, arguments and results.  It ignores the order of
   statements and which call is which, so it is cheap enough for questions that reach up to a function's callers. */
#ifndef SPAR_EFFECTS_FLOWS_H
#define SPAR_EFFECTS_FLOWS_H

/* A prototype cannot say that it releases its argument, but libraries agree on the words for that. */
bool is_named_as_release(tree function);

/* Whether the pointer in a variable, a member or a memory reference is seen to reach something that releases it. */
bool is_released(tree holder);

/* The same for the pointer that a call stores through `argument`. */
bool is_released_behind(tree argument);

/* Whether a variable or a member may hold a descriptor from a call that opens a file, rather than a socket. */
bool may_hold_opened_file(tree holder);

#endif
