/* The fixes for memory that the iterations of a marked loop cannot share.  A clause is offered only where it fits.  */
#include "gcc-compat.h"

#include "effects/exposure.h"
#include "effects/updates.h"
#include "loop/check/check.h"
#include "syntax/offers.h"

/* Whether the statement was inlined from a function that names GLOBAL itself, and so would miss a copy.  */
static bool is_named_by_callee(const gimple *statement, tree global) {
    varpool_node *node = varpool_node::get(global);
    for (tree scope = gimple_block(statement); node && scope && TREE_CODE(scope) == BLOCK;
         scope = BLOCK_SUPERCONTEXT(scope)) {
        ipa_ref *reference;
        for (unsigned i = 0; node->iterate_referring(i, reference); i++)
            if (inlined_function_outer_scope_p(scope) && reference->referring->decl == BLOCK_ABSTRACT_ORIGIN(scope))
                return true;
    }
    return false;
}

/* The global that an argument is the address or the value of; or null.  */
static tree global_of(const loop_plan *loop, const kernel_argument &argument) {
    tree variable = (argument.source == SPAR_FROM_MEMORY ? loop->kernel.arguments[argument.base] : argument).variable;
    if (!variable || !is_global_var(variable))
        return NULL_TREE;
    return argument.source != SPAR_FROM_MEMORY || POINTER_TYPE_P(TREE_TYPE(variable)) ? variable : NULL_TREE;
}

/* Whether the body reaches the memory by one variable's name, and needs nothing of what it held before the loop.  */
static bool may_be_copied(loop_plan *loop, const kernel_argument &argument, const vec<const memory_access *> &uses) {
    for (const kernel_argument &fetched : loop->kernel.arguments)
        if (fetched.source == SPAR_FROM_MEMORY && fetched.base == loop->index_of(argument))
            return false;
    tree global = global_of(loop, argument);
    for (const memory_access *use : uses)
        if (global && is_named_by_callee(use->statement, global))
            return false;
    return global || argument.field;
}

static tree_code total_operator(const vec<const memory_access *> &uses) {
    update_list updates;
    for (const memory_access *use : uses)
        if (use->writes)
            updates.add_write(cfun, use->statement);
        else
            updates.add_read(use->statement);
    return updates.operation();
}

/* Whether each iteration reads it, and only after it has filled it.  */
static bool is_working_space(const vec<const memory_access *> &uses) {
    auto_vec<gimple *> writes;
    for (const memory_access *use : uses)
        if (use->writes)
            writes.safe_push(use->statement);
    bool is_read = false;
    for (const memory_access *use : uses) {
        if (use->writes)
            continue;
        if (is_exposed(flow_range(cfun), use->statement, writes))
            return false;
        is_read = true;
    }
    return is_read;
}

bool offer_copies(loop_plan *loop, tree root, const vec<memory_access> &accesses) {
    auto_vec<const memory_access *> uses;
    for (const memory_access &access : accesses)
        if (access.root == root)
            uses.safe_push(&access);
    const kernel_argument &argument = loop->argument_for(root);
    if (!may_be_copied(loop, argument, uses))
        return false;
    /* The argument bears the variable's name.  */
    clause wanted = clause_about(CLAUSE_REDUCE, root);
    if (!argument.variable && argument.source != SPAR_IN_CONTEXT)
        wanted.elements.count = PLACEHOLDER;
    wanted.operation = total_operator(uses);
    if (wanted.operation != ERROR_MARK) {
        if (AGGREGATE_TYPE_P(strip_array_types(TREE_TYPE(TREE_TYPE(root)))))
            wanted.merge = PLACEHOLDER;
        offer_clause(loop->nest->mark, wanted, NULL);
        return true;
    }
    if (!is_working_space(uses))
        return false;
    wanted.kind = CLAUSE_PRIVATE;
    offer_clause(loop->nest->mark, wanted, "if each iteration fills it anew, and nothing reads it after the loop");
    return true;
}
