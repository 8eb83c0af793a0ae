/* Calls in which an item may wait for its turn, and be abandoned.  libspar then unwinds its callees, so each such call must
   be one that may throw, whatever the C library's headers say.  See runtime/stream/abandonment.h. */
#ifndef SPAR_EMIT_WAITING_CALLS_H
#define SPAR_EMIT_WAITING_CALLS_H

/* In every file, since any function may be an item's callee. */
void register_waiting_calls(const char *plugin);

/* Whether the call, or one behind it, is such a call. */
bool may_wait(const gcall *call);

/* Shows in the exception tables which of them are in a `noexcept` function.  It runs after inlining, so at the link too. */
void register_noexcept_pass(const char *plugin);

#endif
