/* GCC's internal functions, and those of its built-ins that have no row in the libc table. */
#include "gcc-compat.h"

#include "effects/calls/describe.h"

static void use_atomically(unsigned index, tree size, bool reads, bool writes, call_description *result) {
    argument_use &use = result->arguments[index];
    use.is_atomic = true;
    use.reads = reads;
    use.writes = writes;
    use.size = size;
    use.is_whole = size;
    result->flags = CALL_SYNCHRONIZES;
}

void describe_internal_call(const gcall *call, call_description *result) {
    internal_fn function = gimple_call_internal_fn(call);
    switch (function) {
    case IFN_VA_ARG:
        result->arguments[0].reads = true;
        result->arguments[0].writes = true;
        result->result.is_fresh = true; /* the caller's, which no parameter names */
        result->result.loaded_through = argument_bit(0);
        return;
    case IFN_ATOMIC_COMPARE_EXCHANGE:
        /* The low byte of the fourth argument is the size. */
        use_atomically(0, size_int(tree_to_shwi(gimple_call_arg(call, 3)) & 255), true, true, result);
        result->arguments[0].stored.same_as = argument_bit(2);
        result->result.loaded_through = argument_bit(0);
        return;
    case IFN_BUILTIN_EXPECT:
    case IFN_ANNOTATE:
    case IFN_LAUNDER:
        result->result.same_as = argument_bit(0);
        return;
    default:
        /* The rest compute, or are a sanitizer's checks, or like .DEFERRED_INIT only assign their result. */
        if (!is_pointer_argument(call, 0))
            return;
        result->arguments[0].reads = internal_load_fn_p(function);
        result->arguments[0].writes = internal_store_fn_p(function);
    }
}

/* __atomic_load(size, object, result, order) and its kin serve objects of any size, and pass values by address. */
static void describe_atomic_of_any_size(const gcall *call, built_in_function code, call_description *result) {
    tree size = fold_convert(sizetype, gimple_call_arg(call, 0));
    use_atomically(1, size, code != BUILT_IN_ATOMIC_STORE, code != BUILT_IN_ATOMIC_LOAD, result);
    for (unsigned i = 2; is_pointer_argument(call, i); i++) {
        argument_use &value = result->arguments[i];
        value.writes = code != BUILT_IN_ATOMIC_STORE && i == (code == BUILT_IN_ATOMIC_EXCHANGE ? 3 : 2);
        value.reads = !value.writes || code == BUILT_IN_ATOMIC_COMPARE_EXCHANGE;
        value.size = size;
        if (value.writes)
            value.stored.loaded_through = argument_bit(1);
        else
            result->arguments[1].stored.loaded_through = argument_bit(i);
    }
}

/* The name ends in the size, as in __atomic_fetch_add_4, but for the two that work on a flag. */
static void describe_atomic(const gcall *call, built_in_function code, call_description *result) {
    if (code == BUILT_IN_ATOMIC_ALWAYS_LOCK_FREE || code == BUILT_IN_ATOMIC_IS_LOCK_FREE)
        return;
    if (code != BUILT_IN_ATOMIC_FERAISEEXCEPT)
        result->flags = CALL_SYNCHRONIZES;
    if (!is_pointer_argument(call, 0)) {
        if (is_pointer_argument(call, 1))
            describe_atomic_of_any_size(call, code, result);
        return;
    }
    const char *name = name_of(result->callee), *suffix = strrchr(name, '_') + 1;
    tree size = size_int(ISDIGIT(*suffix) ? atoi(suffix) : 1);
    bool loads = strstr(name, "_load_");
    use_atomically(0, size, !strstr(name, "_store_"), !loads, result);
    result->result.loaded_through = argument_bit(0);
    if (loads || gimple_call_num_args(call) < 2)
        return;
    result->arguments[0].stored.same_as = argument_bit(strstr(name, "compare") ? 2 : 1);
    if (!strstr(name, "compare_exchange"))
        return;
    argument_use &expected = result->arguments[1];
    expected.reads = true;
    expected.writes = true;
    expected.size = size;
    expected.stored.loaded_through = argument_bit(0);
}

static bool is_atomic_built_in(tree function) {
    const char *name = name_of(function);
    return !strncmp(name, "__atomic_", strlen("__atomic_")) || !strncmp(name, "__sync_", strlen("__sync_"));
}

/* A built-in, the processor's too, touches at most what its arguments point at.  Those of OpenMP run the program's
   code. */
void describe_built_in(const gcall *call, call_description *result) {
    int ecf_flags = flags_from_decl_or_type(result->callee);
    if (fndecl_built_in_p(result->callee, BUILT_IN_NORMAL)) {
        built_in_function code = DECL_FUNCTION_CODE(result->callee);
        if (is_atomic_built_in(result->callee))
            return describe_atomic(call, code, result);
        if (code > BEGIN_SANITIZER_BUILTINS && code < END_SANITIZER_BUILTINS)
            return;
    }
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree type = declared_type(call, result->callee, i);
        if (!POINTER_TYPE_P(type) || !is_pointer_argument(call, i))
            continue;
        if (POINTER_TYPE_P(gimple_call_return_type(call)))
            result->result.inside |= argument_bit(i);
        if (ecf_flags & ECF_CONST)
            continue;
        use_as_declared(type, &result->arguments[i]);
        result->arguments[i].writes &= !(ecf_flags & ECF_PURE);
    }
    result->result.is_fresh = POINTER_TYPE_P(gimple_call_return_type(call));
    if (!(ecf_flags & (ECF_CONST | ECF_PURE | ECF_NOVOPS)))
        result->flags |= CALL_SYNCHRONIZES;
}
