/* Code that starts and merges the copies of a `reduce` variable, for streams and for marked loops. */
#ifndef SPAR_EMIT_REDUCTIONS_H
#define SPAR_EMIT_REDUCTIONS_H

#include "emit/code.h"

/* The addresses of one variable and of a copy. */
struct copy_pair {
    tree original, copy;
};

/* The copies for such an operation start as the original, and the others as the identity. */
bool is_idempotent(tree_code operation);
tree identity_of(tree_code operation, tree type);

/* Both work on `bytes` of the scalars that `type` is made of. */
void emit_reduction_start(basic_block *block, tree_code operation, tree type, copy_pair whole, tree bytes);
void emit_reduction_merge(basic_block *block, tree_code operation, tree type, copy_pair whole, tree bytes);

/* Calls `visit` inside a loop over `bytes` in steps of `step`. */
template <typename visitor>
void for_each_element(basic_block *block, copy_pair whole, tree bytes, tree step, visitor visit) {
    if (operand_equal_p(bytes, step, 0) && TREE_CODE(bytes) == INTEGER_CST)
        return visit(whole);
    tree offset = new_variable(sizetype, "offset");
    emit_assign(*block, offset, size_zero_node);
    basic_block test = new_block(), body = new_block(), after = new_block();
    emit_goto(*block, test);
    emit_branch(test, compare(LT_EXPR, offset, bytes), body, after);
    *block = body;
    visit(copy_pair{.original = emit_value(body, fold_build_pointer_plus(whole.original, offset)),
                    .copy = emit_value(body, fold_build_pointer_plus(whole.copy, offset))});
    emit_assign(*block, offset, size_binop(PLUS_EXPR, offset, fold_convert(sizetype, step)));
    emit_goto(*block, test);
    *block = after;
}

#endif
