#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/ranges/notes.h"
#include "effects/ranges/ranges.h"

void pointer_trace::follow(tree pointer) {
    if (seen.add(pointer) || integer_zerop(pointer))
        return;
    if (TREE_CODE(pointer) == ADDR_EXPR) {
        tree base = get_base_address(TREE_OPERAND(pointer, 0));
        if (TREE_CODE(base) == MEM_REF)
            follow(TREE_OPERAND(base, 0));
        else
            objects.safe_push(base);
    } else if (TREE_CODE(pointer) != SSA_NAME || !POINTER_TYPE_P(TREE_TYPE(pointer))) {
        untraced = pointer;
    } else if (SSA_NAME_IS_DEFAULT_DEF(pointer)) {
        if (TREE_CODE(SSA_NAME_VAR(pointer)) == PARM_DECL)
            roots.safe_push(SSA_NAME_VAR(pointer));
    } else if (gphi *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(pointer))) {
        for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
            follow(gimple_phi_arg_def(phi, i));
    } else if (gassign *assignment = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(pointer))) {
        follow_assignment(assignment);
    } else if (is_note(SSA_NAME_DEF_STMT(pointer), NOTE_ROW)) {
        follow(note_operand(SSA_NAME_DEF_STMT(pointer), 0));
    } else if (gimple_call_builtin_p(SSA_NAME_DEF_STMT(pointer), BUILT_IN_ASSUME_ALIGNED)) {
        follow(gimple_call_arg(SSA_NAME_DEF_STMT(pointer), 0));
    } else {
        untraced = pointer;
    }
}

void pointer_trace::follow_assignment(gassign *assignment) {
    switch (gimple_assign_rhs_code(assignment)) {
    case COND_EXPR:
        follow(gimple_assign_rhs2(assignment));
        follow(gimple_assign_rhs3(assignment));
        break;
    case MIN_EXPR:
    case MAX_EXPR:
        follow(gimple_assign_rhs2(assignment));
        gcc_fallthrough();
    CASE_CONVERT:
    case SSA_NAME:
    case INTEGER_CST:
    case ADDR_EXPR:
    case POINTER_PLUS_EXPR:
        follow(gimple_assign_rhs1(assignment));
        break;
    default:
        untraced = gimple_assign_lhs(assignment);
    }
}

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
    void add_reference(gimple *statement, tree reference, bool writes);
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

tree accessed_size(tree reference) {
    if (TREE_CODE(reference) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(reference, 1)))
        return DECL_SIZE_UNIT(accessed_field(reference));
    if (TREE_CODE(reference) != BIT_FIELD_REF)
        return TYPE_SIZE_UNIT(TREE_TYPE(reference));
    HOST_WIDE_INT bits =
        tree_to_shwi(TREE_OPERAND(reference, 2)) % BITS_PER_UNIT + tree_to_shwi(TREE_OPERAND(reference, 1));
    return size_int(CEIL(bits, BITS_PER_UNIT));
}

void access_finder::add_reference(gimple *statement, tree reference, bool writes) {
    if (!reference)
        return;
    tree size = NULL_TREE;
    if (TREE_CODE(reference) == WITH_SIZE_EXPR) {
        size = TREE_OPERAND(reference, 1);
        reference = TREE_OPERAND(reference, 0);
    }
    if (!REFERENCE_CLASS_P(reference))
        return;
    tree base = get_base_address(reference);
    if (TREE_CODE(base) != MEM_REF)
        return;
    if (!size)
        size = accessed_size(reference);
    memory_access access = {};
    access.statement = statement;
    access.reference = reference;
    access.reads = !writes;
    access.writes = writes;
    access.certain = !contains_bitfld_component_ref_p(reference) && TREE_CODE(reference) != BIT_FIELD_REF;
    access.address = reader.address(reference);
    access.size = size ? reader.value(size) : UNKNOWN_FORMULA;
    add(access, TREE_OPERAND(base, 0));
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
    if (gimple_clobber_p(statement))
        return;
    if (gimple_assign_single_p(statement))
        add_reference(statement, gimple_assign_rhs1(statement), false);
    if (gcall *call = dyn_cast<gcall *>(statement))
        for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
            tree argument = gimple_call_arg(call, i);
            add_reference(call, argument, false);
            if (POINTER_TYPE_P(TREE_TYPE(argument)) && !touches_no_argument(call))
                add_pointer_argument(call, i);
        }
    add_reference(statement, gimple_get_lhs(statement), true);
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
