/* Compares, before each run, the handles that check/same-files.cc has listed. */
#include "gcc-compat.h"

#include "effects/origins.h"
#include "emit/records.h"
#include "stream/lower/writer.h"

static tree quiet_value(basic_block block, tree operand) {
    tree value = new_variable(TYPE_MAIN_VARIANT(TREE_TYPE(operand)), "handle");
    emit_quiet_assign(block, value, operand);
    return value;
}

/* A loop that never goes through a pointer may be given a null one. */
static tree load_handle(basic_block block, tree handle) {
    tree holder = base_pointer(handle);
    if (!holder)
        return quiet_value(block, handle);
    poly_int64 offset;
    get_addr_base_and_unit_offset(handle, &offset);
    tree start = fold_convert(size_type_node, quiet_value(block, holder));
    tree nothing = fold_convert(size_type_node, pointer_to_variable(define_null_pointer("spar_no_handle")));
    tree member = fold_build2(PLUS_EXPR, size_type_node, start, build_int_cst(size_type_node, offset));
    /* A choice without a branch: nothing + (member - nothing) * has_holder. */
    tree has_holder = emit_value(block, compare(NE_EXPR, start, build_zero_cst(size_type_node)));
    tree distance = build2(MINUS_EXPR, size_type_node, member, nothing);
    distance = build2(MULT_EXPR, size_type_node, distance, fold_convert(size_type_node, has_holder));
    tree place = emit_value(block, fold_convert(ptr_type_node, build2(PLUS_EXPR, size_type_node, nothing, distance)));
    return quiet_value(block, object_at(place, TREE_TYPE(handle)));
}

/* As spar_stream_window takes it. */
static tree encode_handle(basic_block block, tree handle) {
    tree value = load_handle(block, handle);
    if (!POINTER_TYPE_P(TREE_TYPE(value)))
        value = build2(PLUS_EXPR, size_type_node, fold_convert(size_type_node, value), build_one_cst(size_type_node));
    return emit_value(block, fold_convert(size_type_node, value));
}

static char *name_of_handle(tree handle) {
    return CONSTANT_CLASS_P(handle) ? xstrdup(standard_stream(handle)) : print_generic_expr_to_str(handle);
}

static tree describe_pair(const stream_plan *plan, const handle_pair &pair) {
    expanded_location place = expand_location(plan->mark->location);
    char *first = name_of_handle(pair.first);
    char *second = name_of_handle(pair.second);
    char *text = xasprintf("%s:%d: '%s' and '%s'", place.file, place.line, first, second);
    tree result = pointer_to_string(text);
    for (char *each : {first, second, text})
        free(each);
    return result;
}

tree emit_window(basic_block block, const stream_plan *plan, tree window) {
    for (const handle_pair &pair : plan->compared_handles) {
        tree first = encode_handle(block, pair.first);
        tree second = encode_handle(block, pair.second);
        window = emit_value(block, build_call_to(runtime_function(RUNTIME_STREAM_WINDOW),
                                                 {window, first, second, describe_pair(plan, pair)}));
    }
    return window;
}
