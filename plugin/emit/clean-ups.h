/* The analyses need not see a landing pad that only an abandoned item comes to; see waiting-calls.h.  So calls that throw
   nothing of the program's are nothrow while those run, and the ones that may wait get their pads back afterwards. */
#ifndef SPAR_EMIT_CLEAN_UPS_H
#define SPAR_EMIT_CLEAN_UPS_H

#include "syntax/annotation.h"

/* In the current function, which must be normalized if it holds markers.  Unless it `may_be_unwound`, all are lost. */
void drop_needless_landing_pads(bool may_be_unwound);

/* An item's callee may hold a stream, whose items wait for that item.  The second is for the call that runs the stream. */
bool can_unwind_host_of(const annotation *mark);
void let_run_throw(const annotation *mark, gcall *run);

/* For a call of libspar's that is put before `next`, in a callee.  Returns whether the item can be unwound from there. */
bool let_wait_throw(gcall *wait, gimple *next);

/* In all functions. */
void restore_landing_pads();

#endif
