/* Nothing undoes a marked loop's later iterations, but a stream's are undone.  So a loop that may throw to a handler
   becomes a stream, if the checks of a stream accept it; a child of the compiler finds that out.  A loop that changes
   containers becomes one too, as those checks know the containers' owners.  */
#ifndef SPAR_LOOP_PLAN_AS_STREAM_H
#define SPAR_LOOP_PLAN_AS_STREAM_H

#include "syntax/annotation.h"

/* Removes the loop's own markers either way.  Returns whether it has become a stream. */
bool turn_into_stream(const annotation *mark);

/* The same, for a loop that changes containers other than its own.  If that fails, it is left as it is. */
bool turn_into_stream_for_containers(const annotation *mark);

void unmark_loop(const annotation *mark);

/* Removes the markers that only a stream would need. */
void keep_as_marked_loop(const annotation *mark);

/* A child ends here, once the streams are checked. */
void end_rehearsal();

#endif
