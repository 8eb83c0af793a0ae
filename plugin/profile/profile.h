/* -fspar-suggest: makes each loop of the user's say when it runs, as spar/abi-profile.h describes. */
#ifndef SPAR_PROFILE_PROFILE_H
#define SPAR_PROFILE_PROFILE_H

/* In the front end, which alone knows where a loop's keyword stands. */
void label_loops(void *function, void *);

/* In SSA form, after all checks, which would take the counters for races. */
void profile_loops();

#endif
