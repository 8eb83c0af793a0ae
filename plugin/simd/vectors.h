/* Arithmetic on one vector at a time.  All the vectors of a region have the same number of lanes, so those of 32-bit values
   may be half as wide as the others.  A narrower integer is held in 32 bits, and a `_Bool` as a mask.  */
#ifndef SPAR_SIMD_VECTORS_H
#define SPAR_SIMD_VECTORS_H

#include "simd/targets.h"
#include "simd/writer.h"

/* Each `type` is a plain_type of the source.  */
struct vector_writer : code_writer {
    const instruction_set *set = NULL;
    unsigned lanes = 0;
    tree mask_type = NULL_TREE;

    void use_width(unsigned widest_bits);

    tree vector_type(tree type);
    tree broadcast(tree type, tree scalar);
    tree series(tree type, int64_t first);

    /* A statement of the source.  `from` is the type of its first operand, and a shift's second may be a scalar.  */
    tree scalar_operation(tree_code code, tree type, tree first, tree second, tree third);
    tree vector_operation(tree_code code, tree type, tree from, tree first, tree second, tree third);
    tree vector_conversion(tree type, tree from, tree value);
    /* Null if the set cannot do it.  */
    tree vector_function(internal_fn function, tree type, const vec<tree> &arguments);
    bool has_vector_function(internal_fn function, tree type);

    tree compare(tree_code code, tree first, tree second);
    tree select(tree mask, tree if_true, tree if_false);
    tree both(tree first, tree second);
    tree either(tree first, tree second);
    tree inverse(tree mask);
    void jump_if_any(tree mask, bool is_any, tree label);

    /* As they lie in memory, and back.  */
    tree memory_type(tree type);
    tree widened(tree type, tree stored);
    tree narrowed(tree type, tree value);
    tree load_spaced(tree type, tree address, unsigned spacing, tree alias);
    bool has_masked_access(tree type);
    tree masked_load(tree type, tree address, tree mask, tree alias);
    void masked_store(tree stored, tree address, tree mask, tree alias);

  private:
    tree vector_of(tree element);
    tree change_elements(tree element, tree value);
    tree mask_for(tree vector, tree mask);
    tree normalized(tree type, tree value);
    tree integer_operation(tree_code code, tree type, tree first, tree second);
    tree shift(tree_code code, tree type, tree value, tree count);
    tree divide(tree_code code, tree type, tree first, tree second);
};

#endif
