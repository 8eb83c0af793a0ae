/* Statements that throw in an annotated loop.  Each has an edge of its own to an empty block, and a variable gets the
   exception on that edge.  That is a placeholder, until the statement has come to the function that will run it. */
#ifndef SPAR_EMIT_LANDING_PADS_H
#define SPAR_EMIT_LANDING_PADS_H

/* The variable for the loops of a function; null if none of them throws. */
tree exception_in(tree host);

/* In the current function.  The statement ends a block, which must have no edge for exceptions. */
void add_placeholder_pad(gimple *statement, basic_block target);
bool has_placeholder_pad(const gimple *statement);

/* What a real one lets pass, so that std::terminate comes with nothing unwound; see abi-cxx.h. */
enum exception_filter { PASSES_NONE, PASSES_IF_UNHANDLED, PASSES_ALL };

/* Gives a statement a real one, which assigns `exception` and goes on to `target`. */
void add_landing_pad(gimple *statement, tree exception, basic_block target, exception_filter filter = PASSES_NONE);

/* Does that for the placeholders that have stayed in the current function. */
void finish_landing_pads();

/* Gives a statement a handler for a list of types, and one for all others.  Each is an empty block. */
void add_handlers(gimple *statement, tree types, basic_block *matches, basic_block *differs);

/* Gives a call in the current function the landing pad of another statement, and splits its block if that takes an edge.
   Returns the edge, or null. */
edge share_landing_pad(gcall *call, int pad);

/* Null if it has been deleted. */
basic_block block_of_landing_pad(int pad);

/* The edge that a block takes if it does not throw; or null. */
edge normal_edge(basic_block block);

#endif
