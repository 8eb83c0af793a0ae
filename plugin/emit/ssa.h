/* Adds GIMPLE to the current function, which is in SSA form. */
#ifndef SPAR_EMIT_SSA_H
#define SPAR_EMIT_SSA_H

/* Computes a GENERIC expression before `statement`, and returns the operand that holds it. */
tree value_before(gimple *statement, tree expression);

/* `added` gets the location of `statement`. */
void insert_before(gimple *statement, gimple *added);
void insert_after(gimple *statement, gimple *added);
void remove_statement(gimple *statement);

/* Puts `if (a code b)` before `statement`, and returns the empty block that runs if that holds. */
basic_block insert_if(gimple *statement, tree_code code, tree a, tree b);
void append_statement(basic_block block, gimple *added, const gimple *like);

/* Call after any of the above has added an access to memory or a variable that is no SSA name. */
void repair_ssa();

#endif
