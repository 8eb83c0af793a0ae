/* A loop that was OpenMP's has no team any more, so nothing that it calls may ask for one. */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/calls/std.h"
#include "loop/check/check.h"
#include "openmp/constructs.h"
#include "syntax/markers.h"

static tree find_thread_local(tree *slot, int *, void *) {
    return VAR_P(*slot) && DECL_THREAD_LOCAL_P(*slot) ? *slot : NULL_TREE;
}

static bool check_statement(gimple *statement, const annotation *mark, hash_set<tree> *seen);

static bool check_callee(tree callee, const annotation *mark, hash_set<tree> *seen) {
    if (seen->add(callee))
        return true;
    if (needs_team(callee)) {
        error_at(mark->location, "a function that it calls uses OpenMP, as %qs shows", called_name(callee));
        return false;
    }
    if (libc_flags(callee) & (CALL_LOCKS | CALL_SYNCHRONIZES)) {
        error_at(mark->location, "its iterations may wait for one another, with %qs", called_name(callee));
        return false;
    }
    mark->openmp->may_keep_order |= strstr(name_of(callee), "__atomic_") || strstr(name_of(callee), "__sync_");
    if (const std_function *model = find_std_function(callee)) {
        for (tree callback : model->callbacks)
            if (!check_callee(callback, mark, seen))
                return false;
        if (model->indirect_calls.is_empty())
            return true;
    }
    if (is_in_libc_table(callee) || fndecl_built_in_p(callee) || DECL_IS_REPLACEABLE_OPERATOR(callee))
        return true;
    function *body = body_of(callee);
    if (!body) {
        error_at(mark->location, "it calls %qs, whose body this file does not show", shown_name(callee));
        return false;
    }
    for (gimple *statement : statements_of(body))
        if (!check_statement(statement, mark, seen))
            return false;
    return true;
}

static bool check_statement(gimple *statement, const annotation *mark, hash_set<tree> *seen) {
    for (unsigned i = 0; i < gimple_num_ops(statement); i++)
        if (tree variable = walk_tree(gimple_op_ptr(statement, i), find_thread_local, NULL, NULL)) {
            error_at(mark->location, "%qD is threadprivate", variable);
            return false;
        }
    if (!is_gimple_call(statement) || gimple_call_internal_p(statement) || is_marker(statement))
        return true;
    if (!gimple_call_fndecl(statement)) {
        error_at(mark->location, "it calls a function through a pointer");
        return false;
    }
    return check_callee(gimple_call_fndecl(statement), mark, seen);
}

bool check_openmp_calls(const loop_body &body) {
    const annotation *mark = body.nest->mark;
    if (cgraph_node::get(current_function_decl)->offloadable) {
        error_at(mark->location, "a target region calls its function");
        return false;
    }
    hash_set<tree> seen;
    bool is_right = true;
    for (tree callee : body.nest->range_callees)
        is_right = is_right && check_callee(callee, mark, &seen);
    for (basic_block block : body.blocks.blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); is_right && !gsi_end_p(at); gsi_next(&at))
            is_right = check_statement(gsi_stmt(at), mark, &seen);
    return is_right;
}
