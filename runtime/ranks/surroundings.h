/* What a process keeps beside its memory: the working folder, umask, environment, locale and ignored signals, and where stdout and
   stderr lead.  The root compares what a run needs of those with what it last sent, and sends what has changed. */
#ifndef SPAR_RANKS_SURROUNDINGS_H
#define SPAR_RANKS_SURROUNDINGS_H

#include "ranks/requests.h"
#include "spar/abi-cxx-ranks.h"

/* A set of enum spar_need. */
typedef unsigned need_set;

#define NEED(name) (1u << SPAR_NEEDS_##name)

/* Code that has none of these does nothing outside the process. */
#define NEEDS_OF_EFFECTS (NEED(OUTPUT) | NEED(LIBRARY))

/* On the root.  The thread whose locale counts calls these, and has claimed the ranks. */

/* With the progress lock.  Returns how many ranks will answer, which is 0 if nothing has changed. */
unsigned announce_surroundings(need_set needs);
void take_surroundings_answer(struct message *message);

/* Both steps, while no run reads the messages. */
void share_surroundings(need_set needs);

/* The rest of a sentence about a stage with these needs, if some rank could not meet one; or null. */
const char *why_surroundings_differ(need_set needs);

/* On a serving rank. */

void adopt_surroundings(struct message *message);

/* For a rank that goes on with code of its own. */
void restore_surroundings(void);

/* umask can be read only by setting it, which would disturb other threads.  So interpose/ reports each call. */
void note_umask(unsigned mask);

#endif
