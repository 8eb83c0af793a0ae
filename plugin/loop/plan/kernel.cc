#include "gcc-compat.h"

#include "loop/plan/kernel.h"

/* More would not stay in registers.  */
enum { LARGEST_FOLDED = 128 };

spar_storage_kind storage_kind(const kernel_plan &plan, const kernel_storage &storage) {
    if (plan.members || storage.copy < 0 || storage.operation == CALL_EXPR)
        return SPAR_SLICES;
    return storage.size > 0 && storage.size <= LARGEST_FOLDED ? SPAR_FOLDED : SPAR_FOLDED_SLICES;
}

HOST_WIDE_INT object_size(const kernel_argument &argument) {
    tree size = argument.variable && TREE_CODE(argument.variable) != FUNCTION_DECL ? DECL_SIZE_UNIT(argument.variable)
                                                                                   : NULL_TREE;
    if (!size || !tree_fits_shwi_p(size))
        return 0;
    /* Another file may define it with a flexible member, or longer than this one says.  */
    return DECL_EXTERNAL(argument.variable) && TREE_CODE(TREE_TYPE(argument.variable)) == RECORD_TYPE
               ? 0
               : tree_to_shwi(size);
}

spar_element element_of_type(tree type) {
    type = strip_array_types(type);
    HOST_WIDE_INT size = int_size_in_bytes(type);
    if (size <= 0)
        return {.kind = SPAR_BYTES, .size = 1};
    if (SCALAR_FLOAT_TYPE_P(type) && (size == sizeof(float) || size == sizeof(double)))
        return {.kind = SPAR_REAL, .size = size};
    return {.kind = !INTEGRAL_TYPE_P(type) || size > 8 ? SPAR_BYTES
                    : TYPE_UNSIGNED(type)              ? SPAR_UNSIGNED
                                                       : SPAR_SIGNED,
            .size = size};
}
