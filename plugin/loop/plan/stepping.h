/* A pointer or counter that steps by the same amount in every iteration is worked out from the index:

       for (y = 0; y < h; y++) {            start = out;
                                            out = start + y * max(w, 0);
           for (x = 0; x < w; x++)
               *out++ = f(x, y);

   It is then an ordinary private variable, whose last value the loop keeps.  */
#ifndef SPAR_LOOP_PLAN_STEPPING_H
#define SPAR_LOOP_PLAN_STEPPING_H

#include "syntax/annotation.h"

/* For a loop of the current function, before its body is planned.  */
void compute_stepping_variables(const annotation *mark);

#endif
