/* The bytes that an SSA function reads and writes through each of its pointer parameters.  */
#ifndef SPAR_ANALYSIS_RANGES_H
#define SPAR_ANALYSIS_RANGES_H

#include "analysis/values.h"

struct memory_access {
    gimple *statement;
    tree reference; /* null if a call makes the access through one of its arguments */
    tree root;      /* the PARM_DECL that the address derives from, or null if the pointer cannot be traced */
    tree untraced;  /* then: the value where the trace ends */
    bool reads, writes;
    bool atomic;
    formula condition;     /* always known */
    formula address, size; /* in bytes; may be unknown */
};

/* Appends cfun's accesses, except those to its own variables and to constants; one for each root that a pointer may
   have.  A statement comes after those that dominate it.  */
void find_accesses(value_reader &reader, vec<memory_access> *accesses);

#endif
