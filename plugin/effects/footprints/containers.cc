/* Formulas for `v[i]`, `v.size()` and `p->`, where those calls have not been inlined. */
#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/footprints/expressions.h"

tree expression_reader::word_of_owner(gcall *call, unsigned number, tree type) {
    tree owner = rewritten(value_of(gimple_call_arg(call, 0), call), without_size);
    tree address = build_offset(owner, ssize_int(number * POINTER_SIZE_UNITS));
    if (!can_load(address))
        return unknown_value(type);
    tree word = build2_loc(gimple_location(call), MEM_REF, type, address, null_pointer_node);
    TREE_READONLY(word) = false;
    TREE_THIS_NOTRAP(word) = is_certain(gimple_bb(call));
    return word;
}

tree expression_reader::bytes_in_vector(gcall *call) {
    return build2(POINTER_DIFF_EXPR, ssizetype, word_of_owner(call, 1, ptr_type_node),
                  word_of_owner(call, 0, ptr_type_node));
}

static bool is_of_vector(const gcall *call) {
    return !strcmp(class_name(class_of(gimple_call_fndecl(call))), "vector");
}

tree expression_reader::place_in_storage(gcall *call) {
    tree type = gimple_call_return_type(call), start = word_of_owner(call, 0, type);
    if (is_of_vector(call) && !is_unknown(start))
        start = build2(WITH_SIZE_EXPR, type, start, build_conversion(sizetype, bytes_in_vector(call)));
    if (!is_subscript(gimple_call_fndecl(call)))
        return start;
    tree index = build_conversion(ssizetype, value_of(gimple_call_arg(call, 1), call));
    return build_offset(start,
                        build2(MULT_EXPR, ssizetype, index, fold_convert(ssizetype, TYPE_SIZE_UNIT(TREE_TYPE(type)))));
}

tree expression_reader::length_of_storage(gcall *call) {
    tree type = gimple_call_return_type(call), owner = class_of(gimple_call_fndecl(call));
    if (!is_of_vector(call))
        return word_of_owner(call, 1, type);
    tree element = template_argument(owner, 0);
    if (int_size_in_bytes(element) <= 0)
        return unknown_value(type);
    return build_conversion(
        type, build2(EXACT_DIV_EXPR, ssizetype, bytes_in_vector(call), ssize_int(int_size_in_bytes(element))));
}

tree expression_reader::count_of_subspan(tree variable, gimple *use) {
    tree function = current_function_decl, self = DECL_ARGUMENTS(function);
    if (TREE_CODE(variable) != PARM_DECL || !id_equal(DECL_NAME(function), "subspan") || !is_from_std(function) ||
        variable != chain_index(2, self) || int_size_in_bytes(class_of(function)) != 2 * POINTER_SIZE_UNITS)
        return NULL_TREE;
    tree type = TREE_TYPE(variable);
    tree size = build2_loc(gimple_location(use), MEM_REF, type, build_offset(self, ssize_int(POINTER_SIZE_UNITS)),
                           null_pointer_node);
    TREE_READONLY(size) = false;
    return build2(MIN_EXPR, type, variable, build2(MINUS_EXPR, type, size, DECL_CHAIN(self)));
}
