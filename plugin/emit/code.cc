#include "gcc-compat.h"

#include "emit/code.h"
#include "roots.h"

static tree type_for_letter(char letter) {
    switch (letter) {
    case 'v':
        return void_type_node;
    case 'p':
        return ptr_type_node;
    case 'e':
        return build_pointer_type(integer_type_node);
    case 'i':
        return integer_type_node;
    case 'l':
        return long_integer_type_node;
    case 'z':
        return size_type_node;
    default:
        gcc_unreachable();
    }
}

tree runtime_function(runtime_call which) {
    const int RUNTIME_THROWS = 1 << 30;
    static const struct {
        const char *symbol, *signature;
        int flags;
    } calls[] = {
#define RUNTIME_CALL(identifier, symbol, signature, flags) {symbol, signature, flags},
#include "emit/runtime-calls.def"
#undef RUNTIME_CALL
    };
    static tree declared[RUNTIME_CALL_COUNT];
    if (declared[which])
        return declared[which];

    auto_vec<tree> types;
    for (const char *letter = calls[which].signature; *letter; letter++)
        types.safe_push(type_for_letter(*letter));
    tree function = build_fn_decl(calls[which].symbol,
                                  build_function_type_array(types[0], types.length() - 1, types.address() + 1));
    DECL_VISIBILITY(function) = VISIBILITY_DEFAULT;
    DECL_VISIBILITY_SPECIFIED(function) = true;
    set_call_expr_flags(function, calls[which].flags & ~RUNTIME_THROWS);
    TREE_NOTHROW(function) = !(calls[which].flags & RUNTIME_THROWS);
    return declared[which] = keep(function);
}

tree build_call_to(tree function, std::initializer_list<tree> arguments) {
    auto_vec<tree> converted;
    tree types = TYPE_ARG_TYPES(TREE_TYPE(function));
    for (tree argument : arguments) {
        converted.safe_push(types ? fold_convert(TREE_VALUE(types), argument) : argument);
        if (types)
            types = TREE_CHAIN(types);
    }
    return build_call_expr_loc_array(input_location, function, converted.length(), converted.address());
}

tree address_of(tree object) {
    mark_addressable(object);
    return build_fold_addr_expr(object);
}

tree object_at(tree pointer, tree type, HOST_WIDE_INT offset) {
    tree object = build2(MEM_REF, type, pointer, build_int_cst(build_pointer_type(type), offset));
    TREE_THIS_VOLATILE(object) = TREE_SIDE_EFFECTS(object) = TYPE_VOLATILE(type);
    return object;
}

tree member_of(tree object, tree field) {
    return build3(COMPONENT_REF, TREE_TYPE(field), object, field, NULL_TREE);
}

tree compare(tree_code code, tree left, tree right) {
    return build2(code, boolean_type_node, left, fold_convert(TREE_TYPE(left), right));
}

gcall *last_call_before(gimple_stmt_iterator at) {
    while (!is_gimple_call(gsi_stmt(at)))
        gsi_prev(&at);
    return as_a<gcall *>(gsi_stmt(at));
}

basic_block new_block() {
    gcc_assert(!gimple_in_ssa_p(cfun));
    basic_block block = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
    add_bb_to_loop(block, current_loops->tree_root);
    loops_state_set(LOOPS_NEED_FIXUP);
    return block;
}

tree new_variable(tree type, const char *name) {
    return create_tmp_reg(TYPE_MAIN_VARIANT(type), name);
}

static void append(basic_block block, gimple_seq statements) {
    for (gimple_stmt_iterator at = gsi_start(statements); !gsi_end_p(at); gsi_next(&at)) {
        gimple *statement = gsi_stmt(at);
        if (!gimple_has_location(statement))
            gimple_set_location(statement, input_location);
        gimple_set_block(statement, DECL_INITIAL(current_function_decl));
    }
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_seq_after(&end, statements, GSI_CONTINUE_LINKING);
}

gimple_seq lower_statement(tree statement) {
    gimple_seq statements = NULL;
    push_gimplify_context();
    gimplify_and_add(unshare_expr(statement), &statements);
    pop_gimplify_context(NULL);
    return statements;
}

void emit_statement(basic_block block, tree statement) {
    append(block, lower_statement(statement));
}

void emit_assign(basic_block block, tree target, tree value) {
    tree type = TREE_TYPE(target);
    if (!useless_type_conversion_p(type, TREE_TYPE(value)))
        value = fold_convert(type, value);
    emit_statement(block, build2(MODIFY_EXPR, type, target, value));
}

tree emit_value(basic_block block, tree value) {
    if (is_gimple_min_invariant(value))
        return value;
    tree variable = new_variable(TREE_TYPE(value), NULL);
    emit_assign(block, variable, value);
    return variable;
}

void emit_goto(basic_block block, basic_block target) {
    gcc_assert(EDGE_COUNT(block->succs) == 0);
    make_single_succ_edge(block, target, EDGE_FALLTHRU);
}

void emit_branch(basic_block block, tree condition, basic_block if_true, basic_block if_false) {
    gcc_assert(EDGE_COUNT(block->succs) == 0);
    if (!COMPARISON_CLASS_P(condition))
        condition = compare(NE_EXPR, condition, integer_zero_node);
    tree left = emit_value(block, TREE_OPERAND(condition, 0)), right = emit_value(block, TREE_OPERAND(condition, 1));
    append(block, gimple_build_cond(TREE_CODE(condition), left, right, NULL_TREE, NULL_TREE));
    make_edge(block, if_true, EDGE_TRUE_VALUE);
    make_edge(block, if_false, EDGE_FALSE_VALUE);
}

void emit_return(basic_block block, tree value) {
    gcc_assert(EDGE_COUNT(block->succs) == 0);
    if (value)
        value = emit_value(block, fold_convert(TREE_TYPE(DECL_RESULT(current_function_decl)), value));
    append(block, gimple_build_return(value));
    make_single_succ_edge(block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
}

void emit_switch(basic_block block, tree index, const vec<switch_case> &cases, basic_block otherwise) {
    gcc_assert(EDGE_COUNT(block->succs) == 0);
    if (cases.is_empty())
        return emit_goto(block, otherwise);
    index = emit_value(block, fold_convert(integer_type_node, index));
    auto_vec<tree> labels;
    for (const switch_case &entry : cases) {
        tree value = build_int_cst(integer_type_node, entry.value);
        labels.safe_push(build_case_label(value, NULL_TREE, gimple_block_label(entry.target)));
        make_edge(block, entry.target, 0);
    }
    tree default_label = build_case_label(NULL_TREE, NULL_TREE, gimple_block_label(otherwise));
    append(block, gimple_build_switch(index, default_label, labels));
    make_edge(block, otherwise, 0);
}

basic_block emit_if(basic_block *block, tree condition) {
    basic_block taken = new_block(), join = new_block();
    emit_branch(*block, condition, taken, join);
    emit_goto(taken, join);
    *block = join;
    return taken;
}

void repair_function() {
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    loops_state_set(LOOPS_NEED_FIXUP);
    delete_unreachable_blocks();
    calculate_dominance_info(CDI_DOMINATORS);
    fix_loop_structure(NULL);
    free_dominance_info(CDI_DOMINATORS);
    if (cgraph_node::get(current_function_decl))
        cgraph_edge::rebuild_edges();
    if (flag_checking) {
        verify_gimple_in_cfg(cfun, false);
        verify_flow_info();
    }
}

gimple_seq lower_statement_at(tree statement, const gimple *beside) {
    gimple_seq statements = lower_statement(statement);
    for (gimple_stmt_iterator at = gsi_start(statements); !gsi_end_p(at); gsi_next(&at))
        gimple_set_location(gsi_stmt(at), gimple_location(beside));
    return statements;
}

void emit_before(gimple *existing, tree statement) {
    gimple_stmt_iterator at = gsi_for_stmt(existing);
    gsi_insert_seq_before(&at, lower_statement_at(statement, existing), GSI_SAME_STMT);
}
