/* An iterator of a vector or a string is a pointer in a struct, and its operators are inlined by now.  It is read as that pointer, so

       for (auto at = v.begin() + first; at != v.begin() + last; ++at) *at = 0;

   has the footprint that the same loop has in C. */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/accesses.h"
#include "effects/footprints/expressions.h"

/* A null statement stands for the function's start. */
tree expression_reader::iterator_given_by(tree variable, gimple *statement) {
    if (!statement && TREE_CODE(variable) != PARM_DECL)
        return NULL_TREE;
    if (!statement && POINTER_TYPE_P(TREE_TYPE(variable)))
        return variable;
    if (!statement)
        return build2(MEM_REF, TREE_TYPE(pointer_in_iterator(variable)), build1(ADDR_EXPR, ptr_type_node, variable),
                      null_pointer_node);
    if (is_beyond_reach(statement) || !gimple_assign_single_p(statement))
        return NULL_TREE;
    tree source = gimple_assign_rhs1(statement);
    if (POINTER_TYPE_P(TREE_TYPE(source)))
        return value_of(source, statement);
    tree pointer = is_memory(source) ? pointer_in_iterator(source) : NULL_TREE;
    return pointer ? load(pointer, statement) : NULL_TREE;
}

tree expression_reader::iterator_at(tree variable, gimple *use) {
    const unsigned DEEPEST = 24;
    for (gimple *statement : assignments_of(flow, variable))
        if (!gimple_get_lhs(statement) || get_base_address(gimple_get_lhs(statement)) != variable)
            return NULL_TREE; /* other code has its address */
    auto_vec<definition, 4> found;
    reaching_definitions(flow, variable, use, &found);
    if (depth >= DEEPEST || found.is_empty())
        return NULL_TREE;
    depth++;
    tree result = found.length() == 1 && !found[0].carried ? iterator_given_by(variable, found[0].statement)
                                                           : induction_at(variable, use, found);
    depth--;
    return result;
}

tree expression_reader::iterator_behind(tree address, gimple *use) {
    while (CONVERT_EXPR_P(address))
        address = TREE_OPERAND(address, 0);
    bool is_iterator = TREE_CODE(address) == ADDR_EXPR && is_iterator_variable(TREE_OPERAND(address, 0)) &&
                       DECL_CONTEXT(TREE_OPERAND(address, 0)) == current_function_decl;
    return is_iterator ? iterator_at(TREE_OPERAND(address, 0), use) : NULL_TREE;
}
