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
    const argument_use *use; /* of that argument; null for an operand of any other statement */
    tree size;               /* in bytes; null if unknown.  A bit-field's is that of its representative */
    bool is_whole;           /* every one of those bytes is accessed */
    bool is_inner;           /* not to the memory behind `pointer`, but to what the pointers in it lead to */
    bool is_atomic, is_volatile;
};

/* Appends the accesses, reads first.  `call` describes the statement if it is a call; null leaves the callee's own
   accesses out.  Debug statements and clobbers have none. */
void collect_accesses(gimple *statement, const call_description *call, vec<statement_access> *result);

/* The same, for a range-based loop. */
struct accesses_of : auto_vec<statement_access, 8> {
    explicit accesses_of(gimple *statement, const call_description *call = NULL) {
        collect_accesses(statement, call, this);
    }
};

/* GCC turns a short memcpy into an assignment, whose type is not that of the memory. */
inline bool is_folded_copy(tree reference) {
    return TREE_CODE(reference) == MEM_REF && TYPE_REF_CAN_ALIAS_ALL(TREE_TYPE(TREE_OPERAND(reference, 1)));
}

/* Whether an operand names memory that the program could write, as opposed to a register or a constant. */
bool is_memory(tree operand);

/* Describes an access to such an operand. */
statement_access access_to(access_kind kind, tree operand);

/* Whether the memory is used as a string: by a function of libc, or in a test for the null character. */
bool is_string_access(gimple *statement, const statement_access &access);

/* By a built-in, or by a member of std::atomic. */
bool writes_atomically(gcall *call);

/* The member that a COMPONENT_REF touches.  For a bit-field that is its representative, which holds its neighbours too. */
tree accessed_field(tree component);

#endif
