/* The bytes that an SSA function reads and writes through each of its pointer parameters.  */
#ifndef SPAR_EFFECTS_RANGES_RANGES_H
#define SPAR_EFFECTS_RANGES_RANGES_H

#include "effects/origins.h"
#include "effects/ranges/values.h"

struct memory_access {
    gimple *statement;
    tree reference; /* null if a call makes the access through one of its arguments */
    tree root;      /* the PARM_DECL that the address derives from, or null if the pointer cannot be traced */
    tree untraced;  /* then: the value where the trace ends */
    tree pointer;   /* the argument, if a call makes it */
    bool reads, writes;
    bool atomic;
    bool certain;          /* it is made, in full, for every counter and trip for which the condition holds */
    formula condition;     /* always known */
    formula address, size; /* in bytes; may be unknown */
};

/* The bytes that an atomic built-in works on; -1 if it takes objects of any size; 0 for any other call.  */
int atomic_size(const gcall *call);

/* Appends cfun's accesses, except those to its own variables and to constants; one for each root that a pointer may
   have.  A statement comes after those that dominate it.  */
void find_accesses(value_reader &reader, vec<memory_access> *accesses);

#endif
