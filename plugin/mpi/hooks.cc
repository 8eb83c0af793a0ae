#include "gcc-compat.h"

#include "emit/code.h"
#include "mpi/hooks.h"
#include "mpi/types.h"

/* Such a copy may become part of an item, whose pointers libspar follows even if the program never set them. */
static void find_copied_locals(vec<tree> *result) {
    for (gimple *statement : statements_of(cfun)) {
        greturn *exit = dyn_cast<greturn *>(statement);
        tree copied = exit                                ? gimple_return_retval(exit)
                      : gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement)
                                                          : NULL_TREE;
        tree local = copied && AGGREGATE_TYPE_P(TREE_TYPE(copied)) && !is_plain(TREE_TYPE(copied))
                         ? get_base_address(copied)
                         : NULL_TREE;
        if (local && VAR_P(local) && auto_var_p(local) && !DECL_ARTIFICIAL(local) && !DECL_HARD_REGISTER(local) &&
            !TREE_THIS_VOLATILE(local) && int_size_in_bytes(TREE_TYPE(local)) > 0 && !result->contains(local))
            result->safe_push(local);
    }
}

static bool hook_function(tree function) {
    bool is_main = TREE_PUBLIC(function) && id_equal(DECL_ASSEMBLER_NAME(function), "main");
    auto_vec<tree> locals;
    if (lang_GNU_C())
        find_copied_locals(&locals);
    if (!is_main && locals.is_empty())
        return false;
    basic_block entry = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    if (is_main)
        emit_statement(entry, build_call_to(runtime_function(RUNTIME_MAIN_BEGINS), {}));
    for (tree local : locals) {
        gimple_stmt_iterator end = gsi_last_bb(entry);
        gsi_insert_after(&end, gimple_build_assign(local, build_constructor(TREE_TYPE(local), NULL)), GSI_NEW_STMT);
    }
    cgraph_edge::rebuild_edges();
    return is_main;
}

bool add_hooks() {
    bool has_main = false;
    location_t saved = input_location;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (!DECL_STRUCT_FUNCTION(node->decl)->cfg)
            continue;
        push_cfun(DECL_STRUCT_FUNCTION(node->decl));
        input_location = DECL_SOURCE_LOCATION(node->decl);
        has_main |= hook_function(node->decl);
        pop_cfun();
    }
    input_location = saved;
    return has_main;
}
