/* The functions that start and merge the copies of a marked loop's `reduce` variables.  */
#include "gcc-compat.h"

#include "emit/outline.h"
#include "emit/reductions.h"
#include "loop/lower/lower.h"
#include "loop/plan/registry.h"

/* With a count, a user's function merges element by element.  */
static void call_merge(basic_block *block, const copied_variable &copied, copy_pair whole, tree bytes) {
    tree unit = copied.type;
    if (copied.kind == copied_variable::BY_REFERENCE && copied.given->elements.count)
        unit = TREE_TYPE(unit);
    if (int_size_in_bytes(unit) < 0)
        unit = strip_array_types(unit);
    for_each_element(block, whole, bytes, TYPE_SIZE_UNIT(unit), [&](copy_pair pair) {
        emit_statement(*block, build_call_to(copied.given->merge, {pair.original, pair.copy}));
    });
}

static tree outline_step(const copied_variable &copied, bool starts) {
    outline *copy = begin_outline(current_function_decl, starts ? "start" : "merge", void_type_node,
                                  {{"original", ptr_type_node}, {"copy", ptr_type_node}, {"size", size_type_node}});
    basic_block block = outline_entry(copy);
    copy_pair whole = {.original = outline_argument(copy, 0), .copy = outline_argument(copy, 1)};
    tree bytes =
        fold_convert(sizetype, TREE_CODE(copied.size) == INTEGER_CST ? copied.size : outline_argument(copy, 2));
    if (copied.given->merge)
        call_merge(&block, copied, whole, bytes);
    else
        (starts ? emit_reduction_start : emit_reduction_merge)(&block, copied.given->operation, copied.type, whole,
                                                               bytes);
    emit_return(block);
    if (copied.given->merge)
        note_called_with_data(current_function_decl);
    return finish_outline(copy);
}

tree outline_copy_start(const copied_variable &copied) {
    return copied.given->kind == CLAUSE_REDUCE && !copied.given->merge ? outline_step(copied, true) : NULL_TREE;
}

tree outline_copy_merge(const copied_variable &copied) {
    return copied.given->kind == CLAUSE_REDUCE ? outline_step(copied, false) : NULL_TREE;
}
