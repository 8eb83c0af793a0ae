/* The guards that let a device do a memset or a memcpy.  */
#include "gcc-compat.h"

#include "emit/ssa.h"
#include "options.h"
#include "residency/guards.h"

/* A smaller assignment is likely to be of one struct, which GCC does best.  */
static const HOST_WIDE_INT SMALLEST_CALLED_MOVE = 4096;

static bool may_be_array_of_kernel(tree reference) {
    tree base = get_base_address(reference);
    return TREE_CODE(base) == MEM_REF || (VAR_P(base) && TREE_ADDRESSABLE(base));
}

/* GCC has made assignments of the calls that cover whole variables.  */
void call_for_large_moves() {
    for (gimple *statement : statements_of(cfun)) {
        if (!options.gpu || !gimple_assign_single_p(statement) || gimple_clobber_p(statement) ||
            gimple_has_volatile_ops(statement) || stmt_ends_bb_p(statement))
            continue;
        tree target = gimple_assign_lhs(statement), source = gimple_assign_rhs1(statement);
        bool clears = TREE_CODE(source) == CONSTRUCTOR;
        if (int_size_in_bytes(TREE_TYPE(target)) < SMALLEST_CALLED_MOVE || !may_be_array_of_kernel(target) ||
            !(clears || may_be_array_of_kernel(source)))
            continue;
        auto address = [&](tree reference) {
            return value_before(statement, build_fold_addr_expr(unshare_expr(reference)));
        };
        tree to = address(target), from = clears ? integer_zero_node : address(source);
        insert_before(statement,
                      gimple_build_call(builtin_decl_explicit(clears ? BUILT_IN_MEMSET : BUILT_IN_MEMMOVE), 3, to, from,
                                        fold_convert(size_type_node, TYPE_SIZE_UNIT(TREE_TYPE(target)))));
        remove_statement(statement);
    }
    repair_ssa();
}

bool add_bulk_guard(gcall *call, vec<guard> *guards) {
    bool fills = gimple_call_builtin_p(call, BUILT_IN_MEMSET);
    if (!options.gpu ||
        !(fills || gimple_call_builtin_p(call, BUILT_IN_MEMCPY) || gimple_call_builtin_p(call, BUILT_IN_MEMMOVE)))
        return false;
    tree size = gimple_call_arg(call, 2);
    if (TREE_CODE(size) == INTEGER_CST && compare_tree_int(size, SPAR_SMALLEST_BULK) < 0)
        return false;
    guard made = guard_on_range(call, SPAR_HOST_DISCARDS, gimple_call_arg(call, 0), size);
    made.call = fills ? RUNTIME_HOST_FILLS : RUNTIME_HOST_COPIES;
    made.operand = gimple_call_arg(call, 1);
    guards->safe_push(made);
    return true;
}
