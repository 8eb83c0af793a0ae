/* A thread-local variable in another file is each thread's own, so no value gets through it from one part to another, or
   between the parts and the code around them.  A region that may count on that must run on the calling thread. */
#ifndef SPAR_SUMMARIES_THREAD_LOCALS_H
#define SPAR_SUMMARIES_THREAD_LOCALS_H

#include "summaries/program.h"

/* Such a variable, or null.  This takes no solving. */
const struct symbol *find_needed_thread_local(struct program *program, struct body *region);

#endif
