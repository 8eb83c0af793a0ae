/* C++ initializes a function's static at its first use, under a guard.  An item that would do so first waits for its turn,
   so the initializer is the sequential program's, and its writes race with no later read. */
#ifndef SPAR_EFFECTS_STATICS_H
#define SPAR_EFFECTS_STATICS_H

bool is_set_at_first_use(tree variable);

/* The static whose guard the statement takes; or null. */
tree static_guarded_by(const gimple *statement);

/* The same for a guard itself, which a thread-local has too. */
tree variable_guarded_by(tree guard);

/* Adds the blocks that initialize it. */
void find_initializer(gimple *guard, bitmap blocks);

/* Whether its value may depend on which call comes first. */
bool initializer_uses_locals(gimple *guard);

#endif
