/* A kernel raises no floating-point flags, so libspar must know of a program that looks at them.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "emit/records.h"
#include "opencl/float-flags.h"

static bool reads_float_flags() {
    cgraph_node *function;
    FOR_EACH_FUNCTION (function)
        if ((function->callers || function->address_taken) && (libc_flags(function->decl) & CALL_READS_FLOAT_FLAGS))
            return true;
    return false;
}

void note_use_of_float_flags() {
    if (!reads_float_flags())
        return;
    tree name = get_identifier("spar_reads_float_flags");
    tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, name, ptr_type_node);
    SET_DECL_ASSEMBLER_NAME(variable, name);
    TREE_STATIC(variable) = TREE_PUBLIC(variable) = TREE_READONLY(variable) = true;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = DECL_PRESERVE_P(variable) = true;
    DECL_VISIBILITY(variable) = VISIBILITY_DEFAULT;
    DECL_VISIBILITY_SPECIFIED(variable) = true;
    declare_weak(variable);
    define_pointer(variable, null_pointer_node);
}
