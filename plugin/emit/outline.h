/* Builds a new function from blocks of another, which is left as it was.  Neither is in SSA form.

   begin_outline makes the new function current; fill it with emit/code.h and outline_blocks, end every block,
   then call finish_outline.  The cost is that of the copied blocks, whatever the size of the host. */
#ifndef SPAR_EMIT_OUTLINE_H
#define SPAR_EMIT_OUTLINE_H

#include "emit/code.h"
#include "emit/landing-pads.h"

struct outline;

struct outline_parameter {
    const char *name;
    tree type;
};

/* The new function is called `host.suffix.N`, and has the host's optimisation and target options. */
outline *begin_outline(tree host, const char *suffix, tree result, array_slice<const outline_parameter> parameters);
inline outline *begin_outline(tree host, const char *suffix, tree result,
                              std::initializer_list<outline_parameter> parameters) {
    return begin_outline(host, suffix, result,
                         array_slice<const outline_parameter>(parameters.begin(), parameters.size()));
}
tree outline_argument(const outline *copy, unsigned index);

/* The first block: empty, with no successor yet. */
basic_block outline_entry(const outline *copy);

/* The new function's own copy of a host variable or parameter, made on first use and not initialised. */
tree outline_variable(outline *copy, tree variable);

/* Makes the copied code use `local`, a variable of the new function, where it named `variable` (even a global).
   Both must be registers, or both not. */
void outline_replace(outline *copy, tree variable, tree local);

/* Makes the copied code find `variable`, which is no register, behind a pointer.  Returns that pointer, for the
   caller to set.  A debugger still finds the variable by its name. */
tree outline_redirect(outline *copy, tree variable);

/* A host expression in terms of the new function's variables. */
tree outline_expression(outline *copy, tree expression);

/* For the landing pads of the statements that are copied from now on. */
void outline_filter(outline *copy, exception_filter filter);

/* Copies `blocks`, without their markers, and the edges between them.  They must have been through
   effects/region.h.  Edges into `cut` count as leaving, so that the caller decides what closes a loop. */
void outline_blocks(outline *copy, const vec<basic_block> &blocks, basic_block cut = NULL);
basic_block outline_copy_of(outline *copy, basic_block original);

/* The empty block, with no successor yet, that stands for the far end of an edge that leaves the copied blocks. */
basic_block outline_exit(outline *copy, edge leaving);

/* Adds the function to the call graph, makes the previous function current again, and frees `copy`. */
tree finish_outline(outline *copy);

/* GCC cannot always tell that a flag implies a value, nor should it warn twice about the copies of a body.  */
void silence(basic_block block);

/* Ends a function that is only analysed, and must last until the second pass although nothing calls it.  */
tree finish_unused_outline(outline *copy);

#endif
