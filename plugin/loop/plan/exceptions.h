/* What becomes of an exception that leaves an iteration of a marked loop. */
#ifndef SPAR_LOOP_PLAN_EXCEPTIONS_H
#define SPAR_LOOP_PLAN_EXCEPTIONS_H

#include "syntax/annotation.h"

/* False if it is no marked loop any more, but a stream or a plain one.  An inner loop comes before the one around it.  */
bool settle_exceptions(const annotation *mark);

#endif
