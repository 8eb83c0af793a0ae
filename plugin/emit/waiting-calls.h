/* An item that is not needed cannot go on past `exit` or the first use of a static, so libspar unwinds its C++ callees from
   there; see runtime/stream/unwinding.h.  Those calls are made to throw, whatever their declarations say, and each gets a
   call of libspar before it. */
#ifndef SPAR_EMIT_WAITING_CALLS_H
#define SPAR_EMIT_WAITING_CALLS_H

/* In every file, since any function may be an item's callee. */
void register_waiting_calls(const char *plugin);

/* Whether an item may be unwound from the call, or from one behind it. */
bool may_wait(const gcall *call);

#endif
