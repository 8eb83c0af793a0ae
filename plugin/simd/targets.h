/* The instruction sets that forms are built for, and functions that may use them.  */
#ifndef SPAR_SIMD_TARGETS_H
#define SPAR_SIMD_TARGETS_H

#include "spar/abi-forms.h"

struct instruction_set {
    spar_instructions level;
    const char *name;
    const char *attribute; /* null for the baseline */
    unsigned bits, registers;
    bool has_mask_registers;
    bool tests_masks; /* a branch can compare a whole mask with zero */
};

/* The narrowest first.  None if the flags or the function rule vectors out.  */
void list_instruction_sets(tree function, vec<const instruction_set *> *sets);

/* One that is better than those at moving bytes about, for GCC's own vectors; or null.  */
const instruction_set *set_for_bytes();

/* Whether the function is built for that set already.  */
bool is_built_for(const instruction_set &set);

/* Whether its flags let GCC fuse a product and a sum, or reorder sums.  Two forms may then round differently.  */
bool may_round_otherwise(tree function);

/* A copy of a function in SSA form, for the set; or null, if GCC cannot copy it.  */
tree clone_for(tree function, const instruction_set &set);

/* The same with the flags of a caller, for such a copy of that.  */
tree clone_callee_for(tree function, tree caller, const instruction_set &set);

/* Starts a function with the flags of `model` and these pointer parameters, and makes it the current one.  Its code is
   vectorised already, so GCC spends little time on it.  `set` may be null.  */
tree begin_function(tree model, const char *suffix, const instruction_set *set, unsigned parameter_count);
void finish_function(gimple_seq code);

#endif
