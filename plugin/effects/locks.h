/* What a statement does to the locks that its function holds. */
#ifndef SPAR_EFFECTS_LOCKS_H
#define SPAR_EFFECTS_LOCKS_H

/* CALL_LOCKS or CALL_UNLOCKS; both for a guard's other members.  0 for a callee that takes a lock and releases it too. */
unsigned change_of_held_locks(gimple *statement);

#endif
