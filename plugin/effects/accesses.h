/* What one statement reads, writes, frees and lets escape.  Works before SSA form and in it. */
#ifndef SPAR_EFFECTS_ACCESSES_H
#define SPAR_EFFECTS_ACCESSES_H

#include "effects/calls.h"

enum access_kind {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_FREE,
    ACCESS_ESCAPE /* `pointer` is stored in memory, returned, or handed to code that may keep it */
};

/* Either an operand in memory, or what a callee reaches through an argument.  Registers are not memory. */
struct statement_access {
    access_kind kind;
    tree reference;          /* the operand, without WITH_SIZE_EXPR; or null */
    tree pointer;            /* if there is no reference: the argument, or the pointer that escapes */
    const argument_use *use; /* of that argument; or null */
    tree size;               /* in bytes; null if unknown.  A bit-field's is that of its representative */
    bool is_whole;           /* every one of those bytes is accessed */
    bool is_atomic, is_volatile;
};

/* Appends the accesses, reads first.  `call` describes the statement if it is a call; null leaves the callee's own
   accesses out.  Debug statements and clobbers have none. */
void collect_accesses(gimple *statement, const call_description *call, vec<statement_access> *result);

#endif
