/* The function that runs a marked loop inside another's kernel.  With its notes dropped, NOTE_MEMBER as 0 and NOTE_FOLD as
   its operand, it is the sequential loop; that is how it is analysed.  work-groups.cc then shares it out.  */
#include "gcc-compat.h"

#include "cxx/numbers.h"
#include "effects/ranges/notes.h"
#include "emit/reductions.h"
#include "loop/lower/body-copy.h"
#include "loop/lower/lower.h"

namespace {

struct member_writer : body_copy {
    tree context;
    bool is_shared_out;
    auto_vec<tree> own_copies; /* by copied variable: the address of the item's own */
    auto_vec<tree> latest;     /* by last value: the number, from 1, of the item's last iteration to assign it */

    member_writer(const loop_body &body, outline *copy, bool is_shared_out)
        : body_copy(body, copy), context(object_at(outline_argument(copy, 0), body.context_type)),
          is_shared_out(is_shared_out) {}

    tree fold(tree_code operation, tree value);
    tree start_value(tree_code operation, tree original);
    copy_pair pair_for(unsigned index) {
        return {.original = emit_value(block, member_of(context, body.copies[index].field)), .copy = own_copies[index]};
    }
    void start_copy(const copied_variable &copied);
    void finish_copy(unsigned index);
    void emit_levels(unsigned level, tree number);
    void finish_last_value(unsigned index);
};

tree member_writer::fold(tree_code operation, tree value) {
    value = emit_value(block, value);
    if (!is_shared_out)
        return value;
    tree type = TYPE_MAIN_VARIANT(TREE_TYPE(value));
    return emit_value(block, build_note(NOTE_FOLD, {value, build_int_cst(integer_type_node, operation)}, type));
}

/* The first item carries the value from before the loop.  */
tree member_writer::start_value(tree_code operation, tree original) {
    tree value = new_variable(TREE_TYPE(original), NULL);
    emit_assign(block, value, original);
    if (!is_shared_out || is_idempotent(operation))
        return value;
    tree number = emit_value(block, build_note(NOTE_MEMBER, {}, unsigned_type_node));
    emit_assign(emit_if(&block, number), value, identity_of(operation, TREE_TYPE(value)));
    return value;
}

void member_writer::start_copy(const copied_variable &copied) {
    tree given = member_of(context, copied.field), own = NULL_TREE;
    tree_code operation = copied.given->operation;
    if (is_shared_out && copied.kind != copied_variable::IN_CONTEXT) {
        tree bytes = create_tmp_var(build_array_type_nelts(char_type_node, MAX(tree_to_uhwi(copied.size), 1)),
                                    name_of(copied.given->variable));
        SET_DECL_ALIGN(bytes, MAX(TYPE_ALIGN(copied.type), BITS_PER_UNIT));
        DECL_USER_ALIGN(bytes) = true;
        given = own = emit_value(block, fold_convert(ptr_type_node, address_of(bytes)));
    }
    own_copies.safe_push(own);
    if (copied.kind == copied_variable::IN_CONTEXT)
        given = start_value(operation, given);
    receive(copied, given);
    if (!own || copied.given->kind != CLAUSE_REDUCE)
        return;
    tree scalar = scalar_type_of(copied.type);
    for_each_element(&block, pair_for(own_copies.length() - 1), fold_convert(sizetype, copied.size),
                     TYPE_SIZE_UNIT(scalar), [&](copy_pair pair) {
                         tree value = start_value(operation, object_at(pair.original, scalar));
                         emit_assign(block, object_at(pair.copy, scalar), value);
                     });
}

void member_writer::finish_copy(unsigned index) {
    const copied_variable &copied = body.copies[index];
    tree_code operation = copied.given->operation;
    if (copied.kind == copied_variable::IN_CONTEXT)
        emit_assign(block, member_of(context, copied.field), fold(operation, local(copied.variable)));
    if (!own_copies[index] || copied.given->kind != CLAUSE_REDUCE)
        return;
    tree scalar = scalar_type_of(copied.type);
    for_each_element(
        &block, pair_for(index), fold_convert(sizetype, copied.size), TYPE_SIZE_UNIT(scalar), [&](copy_pair pair) {
            emit_assign(block, object_at(pair.original, scalar), fold(operation, object_at(pair.copy, scalar)));
        });
}

void member_writer::emit_levels(unsigned level, tree number) {
    if (level == body.nest->depth) {
        for (tree flag : assigned)
            emit_assign(block, flag, integer_zero_node);
        emit_body();
        for (unsigned i = 0; i < latest.length(); i++)
            emit_assign(emit_if(&block, assigned[i]), latest[i], size_binop(PLUS_EXPR, number, size_one_node));
        return;
    }
    tree type = TYPE_PRECISION(TREE_TYPE(body.nest->levels[level].index)) > 32 ? uint64_type_node : uint32_type_node;
    tree counter = new_variable(type, "counter");
    tree count = emit_value(block, fold_convert(type, member_of(context, body.count_fields[level])));
    basic_block test = new_block(), inside = new_block(), after = new_block();
    emit_assign(block, counter, integer_zero_node);
    emit_goto(block, test);
    emit_branch(test, compare(LT_EXPR, counter, count), inside, after);
    block = inside;
    if (is_shared_out)
        emit_statement(block, build_note(NOTE_SHARE, {counter, count, size_int(level), size_int(body.nest->depth)}));
    set_index(level, counter);
    emit_levels(level + 1,
                emit_value(block, size_binop(PLUS_EXPR, size_binop(MULT_EXPR, number, fold_convert(sizetype, count)),
                                             fold_convert(sizetype, counter))));
    emit_assign(block, counter, build2(PLUS_EXPR, type, counter, build_one_cst(type)));
    emit_goto(block, test);
    block = after;
}

/* The item that has the last value hands its bits to the others.  */
void member_writer::finish_last_value(unsigned index) {
    const last_value &result = body.last_values[index];
    tree last = fold(MAX_EXPR, latest[index]), value = local(result.reference), type = TREE_TYPE(result.field);
    if (is_shared_out) {
        tree_code code = SCALAR_FLOAT_TYPE_P(type) ? VIEW_CONVERT_EXPR : NOP_EXPR;
        tree bits_type = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(type)), true);
        tree bits = new_variable(bits_type, NULL);
        emit_assign(block, bits, integer_zero_node);
        basic_block has_it = emit_if(&block, compare(EQ_EXPR, latest[index], last));
        emit_assign(has_it, bits, build1(code, bits_type, emit_value(has_it, value)));
        value = build1(code, type, fold(BIT_IOR_EXPR, bits));
    }
    emit_assign(emit_if(&block, last), member_of(context, result.field), value);
}

/* The variable that keeps the items from sharing the loop out, or null.  */
tree find_obstacle(const loop_body &body) {
    const int largest_copy = 4096;
    for (const copied_variable &copied : body.copies) {
        bool can_fold = !copied.given->merge && is_word(strip_array_types(copied.type));
        if (!tree_fits_uhwi_p(copied.size) || tree_to_uhwi(copied.size) > largest_copy ||
            (copied.given->kind == CLAUSE_REDUCE && !can_fold))
            return copied.given->variable;
    }
    for (const last_value &result : body.last_values)
        if (!is_word(TREE_TYPE(result.field)))
            return result.variable;
    return NULL_TREE;
}

} // namespace

tree outline_member(const loop_body &body, loop_plan *loop) {
    tree obstacle = find_obstacle(body);
    loop->member_obstacle = obstacle ? xstrdup(name_of(obstacle)) : NULL;
    outline *copy = begin_outline(current_function_decl, "member", void_type_node,
                                  {{"context", build_pointer_type(body.context_type)}});
    member_writer member(body, copy, !obstacle);
    for (const capture &captured : body.captures)
        member.receive(captured, member_of(member.context, captured.field));
    for (const copied_variable &copied : body.copies)
        member.start_copy(copied);
    for (unsigned i = 0; i < body.last_values.length(); i++) {
        member.latest.safe_push(new_variable(sizetype, "latest"));
        emit_assign(member.block, member.latest.last(), size_zero_node);
    }
    member.emit_levels(0, size_zero_node);
    for (unsigned i = 0; i < body.copies.length(); i++)
        member.finish_copy(i);
    for (unsigned i = 0; i < body.last_values.length(); i++)
        member.finish_last_value(i);
    emit_return(member.block);
    return finish_unused_outline(copy);
}
