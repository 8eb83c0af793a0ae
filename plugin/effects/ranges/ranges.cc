#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/ranges/ranges.h"

int atomic_size(const gcall *call) {
    if (gimple_call_internal_p(call, IFN_ATOMIC_COMPARE_EXCHANGE))
        return tree_to_shwi(gimple_call_arg(call, 3)) & 255;
    if (!gimple_call_fndecl(call) || !fndecl_built_in_p(gimple_call_fndecl(call), BUILT_IN_NORMAL))
        return 0;
    built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(call));
    if (code == BUILT_IN_ATOMIC_TEST_AND_SET || code == BUILT_IN_ATOMIC_CLEAR)
        return 1;
    const char *name = IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call)));
    if (strncmp(name, "__atomic_", strlen("__atomic_")) != 0 && strncmp(name, "__sync_", strlen("__sync_")) != 0)
        return 0;
    const char *suffix = strrchr(name, '_') + 1;
    return ISDIGIT(*suffix) ? atoi(suffix) : -1;
}

namespace {

struct access_finder {
    value_reader &reader;
    vec<memory_access> *accesses;

    void add(memory_access access, tree pointer);
    void add_operand(gimple *statement, const statement_access &made);
    void add_pointer_argument(gcall *call, unsigned index);
    void add_statement(gimple *statement);
};

void access_finder::add(memory_access access, tree pointer) {
    pointer_trace trace(pointer);
    formula_table &table = reader.table;
    formula reached = access.condition = reader.reached(gimple_bb(access.statement));
    if (trace.untraced) {
        access.untraced = trace.untraced;
        accesses->safe_push(access);
        return;
    }
    for (tree root : trace.roots) {
        access.root = root;
        if (trace.roots.length() + trace.objects.length() > 1) {
            formula chosen = table.make(SPAR_EQUAL, reader.origin(pointer), reader.value(ssa_default_def(cfun, root)));
            if (chosen == UNKNOWN_FORMULA)
                access.address = UNKNOWN_FORMULA;
            access.condition = table.both(reached, chosen == UNKNOWN_FORMULA ? table.any(1) : chosen);
        }
        accesses->safe_push(access);
        accesses->last().certain &=
            reader.is_exact(gimple_bb(access.statement), {access.condition, access.address, access.size});
    }
}

void access_finder::add_operand(gimple *statement, const statement_access &made) {
    tree pointer = base_pointer(made.reference);
    if (!pointer)
        return;
    memory_access access = {};
    access.statement = statement;
    access.reference = made.reference;
    access.reads = made.kind == ACCESS_READ;
    access.writes = made.kind == ACCESS_WRITE;
    access.certain = made.is_whole;
    access.address = reader.address(made.reference);
    access.size = made.size ? reader.value(made.size) : UNKNOWN_FORMULA;
    add(access, pointer);
}

tree pointee_type(gcall *call, unsigned index) {
    tree types = gimple_call_fntype(call) ? TYPE_ARG_TYPES(gimple_call_fntype(call)) : NULL_TREE;
    tree declared = chain_index(index, types);
    return declared && POINTER_TYPE_P(TREE_VALUE(declared)) ? TREE_TYPE(TREE_VALUE(declared)) : NULL_TREE;
}

/* GCC knows what its built-ins do with a pointer.  Any other callee may do all that the parameter's type allows.  */
void access_finder::add_pointer_argument(gcall *call, unsigned index) {
    tree pointer = gimple_call_arg(call, index), pointee = pointee_type(call, index);
    memory_access access = {};
    access.statement = call;
    access.reads = true;
    access.writes = !pointee || !TYPE_READONLY(pointee);
    access.address = reader.value(pointer);
    access.size = UNKNOWN_FORMULA;

    attr_fnspec spec = gimple_call_fnspec(call);
    unsigned size_index;
    if (int size = atomic_size(call)) {
        /* Only the first argument is the atomic object.  */
        access.atomic = index == 0;
        access.writes = !strstr(gimple_call_fndecl(call) ? name_of(gimple_call_fndecl(call)) : "", "_load");
        access.writes |= size < 0;
        if (size > 0)
            access.size = reader.table.constant(size);
    } else if (spec.known_p() && spec.arg_specified_p(index)) {
        if (!spec.arg_used_p(index))
            return;
        access.reads = spec.arg_maybe_read_p(index);
        access.writes = spec.arg_maybe_written_p(index);
        for (built_in_function whole : {BUILT_IN_MEMCPY, BUILT_IN_MEMMOVE, BUILT_IN_MEMSET})
            access.certain |= gimple_call_builtin_p(call, whole);
        if (spec.arg_max_access_size_given_by_arg_p(index, &size_index))
            access.size = reader.value(gimple_call_arg(call, size_index));
        else if (spec.arg_access_size_given_by_type_p(index) && pointee)
            access.size = reader.value(TYPE_SIZE_UNIT(pointee));
    }
    add(access, pointer);
}

bool touches_no_argument(gcall *call) {
    return (gimple_call_flags(call) & ECF_CONST) || gimple_call_builtin_p(call, BUILT_IN_PREFETCH) ||
           gimple_call_builtin_p(call, BUILT_IN_STACK_RESTORE);
}

void access_finder::add_statement(gimple *statement) {
    if (gcall *call = dyn_cast<gcall *>(statement))
        for (unsigned i = 0; i < gimple_call_num_args(call); i++)
            if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))) && !touches_no_argument(call))
                add_pointer_argument(call, i);
    for (const statement_access &made : accesses_of(statement))
        if (made.reference)
            add_operand(statement, made);
}

} // namespace

void find_accesses(value_reader &reader, vec<memory_access> *accesses) {
    access_finder finder = {reader, accesses};
    auto_vec<int> order;
    order.safe_grow(n_basic_blocks_for_fn(cfun));
    order.truncate(pre_and_rev_post_order_compute(NULL, order.address(), false));
    for (int index : order)
        for (gimple_stmt_iterator at = gsi_start_bb(BASIC_BLOCK_FOR_FN(cfun, index)); !gsi_end_p(at); gsi_next(&at))
            finder.add_statement(gsi_stmt(at));
}
