/* Brings a function that has annotated loops into the form that effects/region.h needs. */
#ifndef SPAR_EMIT_NORMALIZE_H
#define SPAR_EMIT_NORMALIZE_H

/* Call once before find_region.  Gives each marker a block of its own, turns the gimplifier's SSA names into
   variables, and gives each way out of a scope its own copy of the scope's cleanups. */
void normalize_function();

/* The second of those alone. */
void replace_ssa_names();

#endif
