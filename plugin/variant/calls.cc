#include "gcc-compat.h"

#include "emit/code.h"
#include "spar/abi-variant.h"
#include "variant/calls.h"

basic_block new_entrance(basic_block *old_entrance) {
    basic_block block = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    *old_entrance = single_succ(block);
    remove_edge(single_succ_edge(block));
    return block;
}

/* The gimplifier would read a parameter that a nested function uses from a frame that is not filled yet. */
static tree value_as_passed(basic_block block, tree parameter) {
    if (!is_gimple_reg_type(TREE_TYPE(parameter)))
        return parameter;
    tree value = new_variable(TYPE_MAIN_VARIANT(TREE_TYPE(parameter)), NULL);
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, gimple_build_assign(value, parameter), GSI_NEW_STMT);
    return value;
}

basic_block emit_call_of(tree callee) {
    tree fallback = current_function_decl;
    basic_block block = new_block();
    auto_vec<tree> arguments;
    for (tree parameter = DECL_ARGUMENTS(fallback); parameter; parameter = DECL_CHAIN(parameter))
        arguments.safe_push(value_as_passed(block, parameter));
    if (TREE_CODE(callee) != FUNCTION_DECL)
        callee = emit_value(block, fold_convert(build_pointer_type(TREE_TYPE(fallback)), callee));
    gcall *call = gimple_build_call_vec(callee, arguments);
    tree type = TREE_TYPE(TREE_TYPE(fallback));
    bool returns = !gimple_call_noreturn_p(call) && !TREE_THIS_VOLATILE(fallback);
    bool is_in_memory = returns && aggregate_value_p(DECL_RESULT(fallback), TREE_TYPE(fallback));
    tree result = VOID_TYPE_P(type) || !returns ? NULL_TREE
                  : is_in_memory                ? DECL_RESULT(fallback)
                                                : new_variable(type, NULL);
    gimple_call_set_return_slot_opt(call, is_in_memory);
    gimple_call_set_lhs(call, result);
    gimple_set_location(call, input_location);
    gimple_set_block(call, DECL_INITIAL(fallback));
    gimple_call_set_ctrl_altering(call, gimple_call_noreturn_p(call));
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, call, GSI_NEW_STMT);
    if (returns) {
        gsi_insert_after(&end, gimple_build_return(result), GSI_NEW_STMT);
        make_single_succ_edge(block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
    } else if (!gimple_call_noreturn_p(call)) {
        emit_statement(block, build_call_expr(builtin_decl_explicit(BUILT_IN_TRAP), 0));
    }
    return block;
}

void add_switch(const variant_plan *plan, tree own_body) {
    basic_block body, entrance = new_entrance(&body);
    auto_vec<switch_case> cases;
    for (const declared_variant &given : plan->variants)
        cases.safe_push(
            {.value = int(SPAR_FIRST_VARIANT + cases.length()), .target = emit_call_of(function_called(given.name))});
    basic_block own = own_body ? emit_call_of(own_body) : new_block();
    if (!own_body)
        emit_goto(own, body);
    emit_switch(entrance, plan->choice, cases, own);
}
