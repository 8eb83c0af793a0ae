#include "gcc-compat.h"

#include "effects/points-to/copies.h"
#include "effects/points-to/pointers.h"

static gimple *previous_statement(gimple *statement) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_prev_nondebug(&at);
    return gsi_end_p(at) ? NULL : gsi_stmt(at);
}

tree just_loaded(gimple *statement, tree value) {
    gimple *load = previous_statement(statement);
    bool is_load = load && gimple_assign_single_p(load) && is_memory(gimple_assign_rhs1(load));
    return is_load && gimple_assign_lhs(load) == value ? gimple_assign_rhs1(load) : NULL_TREE;
}

bool has_pointers(tree type) {
    auto_vec<pointer_member> members;
    collect_pointer_members(type, &members);
    return !members.is_empty();
}

static tree reference_at(tree pointer, tree offset, tree type) {
    bool is_named = TREE_CODE(pointer) == ADDR_EXPR && integer_zerop(offset) &&
                    TYPE_MAIN_VARIANT(TREE_TYPE(TREE_OPERAND(pointer, 0))) == TYPE_MAIN_VARIANT(type);
    return is_named ? TREE_OPERAND(pointer, 0) : build2(MEM_REF, type, pointer, fold_convert(ptr_type_node, offset));
}

/* The member of `type` that has these bytes and no others, or else `type` itself. */
static tree type_at(tree type, HOST_WIDE_INT offset, HOST_WIDE_INT size) {
    if (TREE_CODE(type) != RECORD_TYPE || (!offset && size_of(type) == size))
        return type;
    for (tree field : fields_of(type)) {
        if (TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST)
            continue;
        HOST_WIDE_INT inner = offset - int_byte_position(field);
        if (inner >= 0 && inner + size <= size_of(TREE_TYPE(field)))
            return type_at(TREE_TYPE(field), inner, size);
    }
    return type;
}

/* Gives a copy of bytes between two MEM_REFs the type that the pointer on either side says. */
static bool give_type(tree target, tree source, HOST_WIDE_INT size, typed_copy *result) {
    for (tree side : {source, target}) {
        tree pointee = TREE_TYPE(TREE_TYPE(TREE_OPERAND(side, 0)));
        tree type = type_at(pointee, int_cst_value(TREE_OPERAND(side, 1)), size);
        if (size_of(type) != size || !has_pointers(type))
            continue;
        result->target = reference_at(TREE_OPERAND(target, 0), TREE_OPERAND(target, 1), type);
        result->source = reference_at(TREE_OPERAND(source, 0), TREE_OPERAND(source, 1), type);
        return true;
    }
    return false;
}

static bool find_copy_by_call(gcall *call, typed_copy *result) {
    if (gimple_call_num_args(call) < 3 || !tree_fits_shwi_p(gimple_call_arg(call, 2)))
        return false;
    call_description description(call);
    if (description.kind != CALL_KNOWN)
        return false;
    const argument_use &target = description.arguments[0];
    if (target.stored.loaded_through != 1 << 1 || !target.is_whole || !target.size || !tree_fits_shwi_p(target.size))
        return false;
    auto bytes_behind = [&](unsigned index) {
        return reference_at(gimple_call_arg(call, index), size_zero_node, void_type_node);
    };
    return give_type(bytes_behind(0), bytes_behind(1), tree_to_shwi(target.size), result);
}

static tree as_mem_ref(tree reference) {
    return TREE_CODE(reference) == MEM_REF
               ? reference
               : build2(MEM_REF, void_type_node, build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(reference)), reference),
                        null_pointer_node);
}

bool find_typed_copy(gimple *statement, typed_copy *result) {
    if (gcall *call = dyn_cast<gcall *>(statement))
        return find_copy_by_call(call, result);
    if (!gimple_assign_single_p(statement) || !is_memory(gimple_assign_lhs(statement)))
        return false;
    tree target = gimple_assign_lhs(statement);
    tree source = gimple_assign_rhs1(statement);
    if (has_pointers(TREE_TYPE(target))) {
        result->target = target;
        result->source = source;
        return true;
    }
    /* GCC turns a short memcpy into a copy of a character array, or of an integer by way of a register. */
    if (!is_memory(source))
        source = just_loaded(statement, source);
    if (!source || (TREE_CODE(target) != MEM_REF && TREE_CODE(source) != MEM_REF))
        return false;
    return give_type(as_mem_ref(target), as_mem_ref(source), size_of(TREE_TYPE(target)), result);
}
