/* GCC turns a memcpy of 16 bytes or more into a load and a store of one wide number, which OpenCL lacks.  */
#include "gcc-compat.h"

#include "emit/ssa.h"
#include "loop/plan/plan.h"

static tree word_of(tree reference, unsigned index) {
    tree type =
        build_aligned_type(uint64_type_node, MIN(get_object_alignment(reference), TYPE_ALIGN(uint64_type_node)));
    tree offset = TREE_OPERAND(reference, 1);
    return build2(MEM_REF, type, unshare_expr(TREE_OPERAND(reference, 0)),
                  int_const_binop(PLUS_EXPR, offset, build_int_cst(TREE_TYPE(offset), index * sizeof(uint64_t))));
}

/* Null if VALUE is not simply loaded, or a constant.  */
static tree word_in(tree value, unsigned index) {
    if (TREE_CODE(value) == INTEGER_CST)
        return build_int_cst(uint64_type_node, wi::to_wide(value).elt(index));
    gimple *load = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : NULL;
    if (!load || !gimple_assign_load_p(load) || TREE_CODE(gimple_assign_rhs1(load)) != MEM_REF)
        return NULL_TREE;
    return value_before(load, word_of(gimple_assign_rhs1(load), index));
}

void split_wide_moves() {
    bool any = false;
    for (gimple *store : statements_of(cfun)) {
        tree target = gimple_assign_single_p(store) ? gimple_assign_lhs(store) : NULL_TREE;
        if (!target || TREE_CODE(target) != MEM_REF || !INTEGRAL_TYPE_P(TREE_TYPE(target)) ||
            TYPE_PRECISION(TREE_TYPE(target)) <= 64)
            continue;
        tree value = gimple_assign_rhs1(store), word = NULL_TREE;
        for (unsigned i = 0; i < int_size_in_bytes(TREE_TYPE(target)) / sizeof(uint64_t) && (word = word_in(value, i));
             i++)
            insert_before(store, gimple_build_assign(word_of(target, i), word));
        if (!word)
            continue;
        remove_statement(store);
        if (TREE_CODE(value) == SSA_NAME && has_zero_uses(value)) {
            remove_statement(SSA_NAME_DEF_STMT(value));
            release_ssa_name(value);
        }
        any = true;
    }
    if (any)
        repair_ssa();
}
