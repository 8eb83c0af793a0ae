/* What a pointer may point into.  Works before SSA form and in it. */
#ifndef SPAR_EFFECTS_ORIGINS_H
#define SPAR_EFFECTS_ORIGINS_H

enum origin_kind {
    ORIGIN_SAME,   /* `operand`, a register or an address, perhaps converted */
    ORIGIN_MOVED,  /* `operand` plus `offset` bytes */
    ORIGIN_INSIDE, /* some place in the object that `operand` points into */
    ORIGIN_LOADED, /* the contents of the memory reference `operand` */
    ORIGIN_CALL    /* the result of the call, which calls.h describes */
};

/* One step back from a value to an operand that it derives from. */
struct origin_step {
    origin_kind kind;
    tree operand;
    tree offset;
};

/* Appends the steps from the value that an assignment, a PHI or a call gives.  A constant has none.  An integer as wide
   as a pointer may hold one, so conversions and arithmetic have steps too. */
void collect_origins(const gimple *definition, vec<origin_step> *result);

#endif
