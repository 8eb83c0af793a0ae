#include "gcc-compat.h"

#include "loop/lower/body-copy.h"
#include "roots.h"

body_copy::body_copy(const loop_body &body, outline *copy) : body(body), copy(copy), block(outline_entry(copy)) {
    for (tree variable : body.privates) {
        if (!is_global_var(variable))
            continue;
        /* The statements treat it as memory, so the copy is no register either.  */
        tree own = create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(variable)), name_of(variable));
        TREE_ADDRESSABLE(own) = true;
        outline_replace(copy, variable, own);
    }
    for (unsigned i = 0; i < body.last_values.length(); i++) {
        assigned.safe_push(new_variable(unsigned_char_type_node, "assigned"));
        emit_assign(block, assigned.last(), integer_zero_node);
    }
}

void body_copy::receive(const capture &captured, tree value) {
    emit_assign(block, captured.by_reference ? outline_redirect(copy, captured.variable) : local(captured.variable),
                value);
}

void body_copy::receive(const copied_variable &copied, tree value) {
    bool is_redirected = copied.kind == copied_variable::BY_REFERENCE;
    emit_assign(block, is_redirected ? outline_redirect(copy, copied.variable) : local(copied.variable), value);
}

void body_copy::set_index(unsigned level, tree counter) {
    const loop_level &counted = body.nest->levels[level];
    emit_assign(block, local(counted.index), index_after(counted, local(counted.first), counter));
}

static void flag_assignments(basic_block block, tree reference, tree flag) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (gimple_get_lhs(gsi_stmt(at)) && operand_equal_p(gimple_get_lhs(gsi_stmt(at)), reference, 0))
            gsi_insert_before(&at, gimple_build_assign(flag, build_one_cst(TREE_TYPE(flag))), GSI_SAME_STMT);
}

void body_copy::emit_body() {
    outline_blocks(copy, body.blocks.blocks);
    emit_goto(block, outline_copy_of(copy, body.blocks.blocks[0]));
    block = new_block();
    for (edge leaving : body.blocks.exits)
        emit_goto(outline_exit(copy, leaving), block);
    for (unsigned i = 0; i < assigned.length(); i++) {
        const last_value &result = body.last_values[i];
        if (result.kind == ASSIGNED_ALWAYS)
            emit_assign(block, assigned[i], integer_one_node);
        else
            for (basic_block original : body.blocks.blocks)
                flag_assignments(outline_copy_of(copy, original), local(result.reference), assigned[i]);
    }
}

bool is_word(tree type) {
    return (INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type) || POINTER_TYPE_P(type)) && int_size_in_bytes(type) <= 8;
}

void body_copy::emit_result(unsigned index, tree record) {
    const last_value &result = body.last_values[index];
    basic_block store = emit_if(&block, assigned[index]);
    tree object = object_at(record, body.record_type);
    emit_assign(store, member_of(object, result.value_field), local(result.reference));
    emit_assign(store, member_of(object, result.assigned_field), integer_one_node);
    silence(store);
}
