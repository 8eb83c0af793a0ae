/* What a pointer may point into.  Works before SSA form and in it. */
#ifndef SPAR_EFFECTS_ORIGINS_H
#define SPAR_EFFECTS_ORIGINS_H

enum origin_kind {
    ORIGIN_SAME,   /* `operand`, a register or an address, perhaps converted */
    ORIGIN_MOVED,  /* `operand` plus `offset` bytes */
    ORIGIN_INSIDE, /* some place in the object that `operand` points into */
    ORIGIN_LOADED, /* the contents of the memory reference `operand` */
    ORIGIN_CALL,   /* the result of the call, which calls.h describes */
    ORIGIN_UNKNOWN /* a pointer made from nothing that holds one: a fixed address, a narrow integer, an asm's output */
};

/* One step back from a value to an operand that it derives from. */
struct origin_step {
    origin_kind kind;
    tree operand;
    tree offset;
};

/* Appends the steps from the value that an assignment, a PHI or a call gives.  A number or a null pointer has none.
   An integer as wide as a pointer may hold one, so conversions and arithmetic on those have steps too.  Copies and loads
   have a step whatever their type. */
void collect_origins(const gimple *definition, vec<origin_step> *result);

/* The same, for a range-based loop. */
struct origins_of : auto_vec<origin_step, 4> {
    explicit origins_of(const gimple *definition) {
        collect_origins(definition, this);
    }
};

/* Whether a value of this type may be a pointer, perhaps in the form of an integer. */
bool may_hold_pointer(const_tree type);

/* The operand that a call hands back as its result, as memcpy does its first; or null. */
tree returned_operand(const gcall *call);

/* The pointer through which a memory reference goes: `p` for `p->rows[i]`.  Null if it lies in a variable or a constant. */
tree base_pointer(tree reference);

/* All the steps back from a pointer in SSA form, for as long as they keep it a pointer in a register. */
struct pointer_trace {
    auto_vec<tree> roots;      /* PARM_DECLs */
    auto_vec<tree> objects;    /* variables, functions and strings whose address is taken */
    tree untraced = NULL_TREE; /* a value that comes from neither: from a load, a call or an integer */

    explicit pointer_trace(tree pointer);

  private:
    hash_set<tree> seen;
    void follow(tree pointer);
};

#endif
