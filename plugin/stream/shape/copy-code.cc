#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "emit/code.h"
#include "emit/abi.h"
#include "spar/abi-stream.h"
#include "stream/shape/copy-code.h"

tree member_at(tree holder, HOST_WIDE_INT offset) {
    tree type = TREE_TYPE(holder);
    if (POINTER_TYPE_P(type))
        return offset ? NULL_TREE : holder;
    if (TREE_CODE(type) == ARRAY_TYPE && POINTER_TYPE_P(TREE_TYPE(type)))
        return build4(ARRAY_REF, TREE_TYPE(type), holder, size_int(offset / POINTER_SIZE_UNITS), NULL_TREE, NULL_TREE);
    for (tree field : fields_of(type))
        if (!DECL_BIT_FIELD_TYPE(field) && tree_fits_shwi_p(byte_position(field)) &&
            IN_RANGE(offset - int_byte_position(field), 0, int_size_in_bytes(TREE_TYPE(field)) - 1))
            return member_at(member_of(holder, field), offset - int_byte_position(field));
    return NULL_TREE;
}

namespace {

struct refill_writer {
    basic_block block;
    stream_shape *shape;
    refill made = {vNULL, NULL};
    gimple_seq derived = NULL; /* for pointers that should find their buffers copied, so this comes last */

    void stand_in(tree statement) {
        gimple_stmt_iterator at = gsi_last_bb(block);
        emit_statement(block, statement);
        if (gsi_end_p(at))
            at = gsi_start_bb(block);
        else
            gsi_next(&at);
        for (; !gsi_end_p(at); gsi_next(&at)) {
            gimple_set_no_warning(gsi_stmt(at), true);
            made.stand_ins.safe_push(gsi_stmt(at));
        }
    }
    void run(tree statement, unsigned flags = 0) {
        gimple_seq_add_seq(flags & SPAR_COPY_IS_DERIVED ? &derived : &made.code, lower_statement(statement));
    }
    void note_replaced(const slot &holder) {
        for (const slot *member : holder.members)
            shape->replaced.safe_push({.statement = made.stand_ins.last(), .offset = member->offset});
    }
    tree allocate_like(const slot &pointer, tree original, tree bytes);
    void copy_members(const slot &holder, tree original, tree copy, tree address);
    void copy_other_elements(const root &array);
    void announce_object(const root &object);
};

} // namespace

static tree assignment(tree target, tree value) {
    return build2(MODIFY_EXPR, TREE_TYPE(target), unshare_expr(target),
                  fold_convert(TREE_TYPE(target), unshare_expr(value)));
}

static tree bytes_of(basic_block block, const slot &pointer) {
    return pointer.bytes ? emit_value(block, fold_convert(size_type_node, unshare_expr(pointer.bytes)))
                         : build_all_ones_cst(size_type_node);
}

static tree flags_of(const slot &pointer) {
    return size_int(pointer.flags | (pointer.members.is_empty() ? 0 : SPAR_COPY_HAS_MEMBERS) |
                    pointer.guesses << SPAR_GUESSES_SHIFT);
}

tree refill_writer::allocate_like(const slot &pointer, tree original, tree bytes) {
    tree copy = new_variable(pointer.type, NULL), from = new_variable(pointer.type, NULL);
    stand_in(assignment(from, original));
    stand_in(assignment(copy, build_call_to(builtin_decl_explicit(BUILT_IN_MALLOC), {bytes})));
    if (pointer.guesses) {
        unsigned last = made.stand_ins.length() - 1;
        while (!is_gimple_call(made.stand_ins[last]))
            last--;
        shape->guesses.safe_push({.allocation = made.stand_ins[last],
                                  .original = from,
                                  .number = pointer.guess,
                                  .guesses = pointer.guesses,
                                  .is_of_result = pointer.is_of_result});
    }
    tree target = TYPE_MAIN_VARIANT(TREE_TYPE(pointer.type));
    if (!pointer.holds_pointers)
        stand_in(assignment(new_variable(ptr_type_node, NULL),
                            build_call_to(builtin_decl_explicit(BUILT_IN_MEMCHR), {from, integer_zero_node, bytes})));
    else if (pointer.members.is_empty())
        stand_in(build_call_to(builtin_decl_explicit(BUILT_IN_MEMMOVE), {copy, from, bytes}));
    else
        stand_in(build2(MODIFY_EXPR, target, object_at(copy, target), object_at(from, target)));
    note_replaced(pointer);
    return copy;
}

/* `address` is that of `copy` when the program runs. */
void refill_writer::copy_members(const slot &holder, tree original, tree copy, tree address) {
    for (const slot *member : holder.members) {
        tree bytes = bytes_of(block, *member), from = member_at(original, member->offset),
             to = member_at(copy, member->offset);
        tree inner = allocate_like(*member, from, bytes), real = new_variable(ptr_type_node, NULL);
        stand_in(assignment(to, inner));
        run(assignment(real, build_call_to(runtime_function(RUNTIME_ITEM_COPY_MEMBER),
                                           {unshare_expr(address), size_int(member->offset), bytes, flags_of(*member),
                                            pointer_to_string(member->name)})),
            member->flags);
        tree target = TYPE_MAIN_VARIANT(TREE_TYPE(member->type));
        if (!member->members.is_empty())
            copy_members(*member, build_simple_mem_ref(unshare_expr(from)), object_at(inner, target), real);
    }
}

/* The analyses do not take a store to one element to replace what it held. */
void refill_writer::copy_other_elements(const root &array) {
    for (HOST_WIDE_INT offset = 0; offset < size_of(TREE_TYPE(array.copy)); offset += POINTER_SIZE_UNITS) {
        bool is_replaced = false;
        for (const slot *member : array.top.members)
            is_replaced |= member->offset == offset;
        if (!is_replaced)
            stand_in(assignment(member_at(array.copy, offset), member_at(array.original, offset)));
    }
}

/* A string starts with the pointer to its array and its length, and a vector with two pointers. */
void refill_writer::announce_object(const root &object) {
    auto announce = [&](tree copy, tree original, tree bytes) {
        run(build_call_to(runtime_function(RUNTIME_ITEM_HAS_COPY), {copy, original, bytes}));
    };
    announce(address_of(object.copy), address_of(object.original), TYPE_SIZE_UNIT(TREE_TYPE(object.copy)));
    for_each_owner(TREE_TYPE(object.copy), 0, [&](HOST_WIDE_INT offset, tree owner) {
        if (!has_usual_layout(owner))
            return;
        auto word = [&](tree variable, HOST_WIDE_INT index) {
            return build2(MEM_REF, size_type_node, address_of(variable),
                          build_int_cst(build_pointer_type(char_type_node), offset + index * POINTER_SIZE_UNITS));
        };
        tree bytes = build2(MINUS_EXPR, size_type_node, word(object.original, 1), word(object.original, 0));
        if (!strcmp(class_name(owner), "basic_string"))
            bytes = build2(MULT_EXPR, size_type_node,
                           build2(PLUS_EXPR, size_type_node, word(object.original, 1), build_one_cst(size_type_node)),
                           fold_convert(size_type_node, TYPE_SIZE_UNIT(template_argument(owner, 0))));
        announce(word(object.copy, 0), word(object.original, 0), bytes);
    });
}

static bool has_limit(const slot &pointer) {
    bool is_found = pointer.flags & SPAR_COPY_IS_LIMIT;
    for (const slot *member : pointer.members)
        is_found |= has_limit(*member);
    return is_found;
}

bool needs_blocks(const slot &pointer) {
    bool needs = pointer.type && !pointer.bytes && !(pointer.flags & SPAR_COPY_IS_LIMIT);
    for (const slot *member : pointer.members)
        needs |= needs_blocks(*member);
    return needs;
}

/* The variables come first, since pointers may lead into them. */
void emit_copies(stream_plan *plan, const vec<root *> &roots, edge cut) {
    basic_block first = cut->dest;
    refill_writer writer = {.block = split_edge(cut), .shape = plan->shape};
    plan->shape->segments.put(writer.block, SOURCE);
    bool has_limits = false;
    for (const root *each : roots)
        has_limits |= has_limit(each->top);
    for (const root *each : roots) {
        if (is_gimple_reg(each->original))
            continue;
        tree constructor = special_member_of(TREE_TYPE(each->copy), COPY_CONSTRUCTOR);
        if (has_lifetime(TREE_TYPE(each->copy))) {
            tree call = constructor == void_node
                            ? build_call_to(builtin_decl_explicit(BUILT_IN_MEMCPY),
                                            {address_of(each->copy), address_of(each->original),
                                             TYPE_SIZE_UNIT(TREE_TYPE(each->copy))})
                            : build_call_to(constructor, {address_of(each->copy), address_of(each->original)});
            writer.stand_in(call);
            writer.run(call);
            if (has_limits)
                writer.announce_object(*each);
            continue;
        }
        tree whole = build2(MODIFY_EXPR, TREE_TYPE(each->copy), each->copy, each->original);
        if (!RECORD_OR_UNION_TYPE_P(TREE_TYPE(each->copy)) && !each->top.members.is_empty())
            writer.copy_other_elements(*each);
        else
            writer.stand_in(whole);
        if (RECORD_OR_UNION_TYPE_P(TREE_TYPE(each->copy)))
            writer.note_replaced(each->top);
        if (!TREE_ADDRESSABLE(each->original) && !is_global_var(each->original) &&
            TREE_CODE(TREE_TYPE(each->copy)) != ARRAY_TYPE)
            writer.run(unshare_expr(whole));
        else
            writer.run(build_call_to(runtime_function(RUNTIME_ITEM_COPY_VARIABLE),
                                     {address_of(each->copy), address_of(each->original),
                                      TYPE_SIZE_UNIT(TREE_TYPE(each->copy)), size_int(each->top.flags)}));
    }
    for (const root *each : roots) {
        if (!is_gimple_reg(each->original)) {
            writer.copy_members(each->top, each->original, each->copy, address_of(each->copy));
        } else if (is_live_at(plan->live, each->original, first)) {
            tree bytes = bytes_of(writer.block, each->top),
                 copy = writer.allocate_like(each->top, each->original, bytes);
            writer.stand_in(assignment(each->copy, copy));
            writer.run(assignment(each->copy, build_call_to(runtime_function(RUNTIME_ITEM_COPY),
                                                            {each->original, bytes, flags_of(each->top),
                                                             pointer_to_string(each->top.name)})),
                       each->top.flags);
            if (!each->top.members.is_empty())
                writer.copy_members(each->top, build_simple_mem_ref(each->original),
                                    object_at(copy, TYPE_MAIN_VARIANT(TREE_TYPE(each->top.type))), each->copy);
        }
    }
    gimple_seq_add_seq(&writer.made.code, writer.derived);
    plan->shape->refills.safe_push(writer.made);
}
