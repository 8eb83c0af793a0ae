/* Inlines C++'s accessors before SSA form, so that the analyses see `v[i]` as they see `p[i]`. */
#ifndef SPAR_EMIT_ACCESSORS_H
#define SPAR_EMIT_ACCESSORS_H

/* Into the function, after doing the same for them. */
void inline_accessors(tree function);

#endif
