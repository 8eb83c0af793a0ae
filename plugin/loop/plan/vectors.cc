#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/origins.h"
#include "effects/ranges/notes.h"
#include "emit/code.h"
#include "emit/ssa.h"
#include "loop/plan/vectors.h"

bool is_pointer_of_vector(tree reference) {
    if (TREE_CODE(reference) != COMPONENT_REF || !POINTER_TYPE_P(TREE_TYPE(reference)))
        return false;
    tree holder = DECL_CONTEXT(TREE_OPERAND(reference, 1));
    return !strcmp(class_name(holder), "_Vector_impl_data") && is_from_std(holder);
}

bool is_end_of_vector(tree reference) {
    return is_pointer_of_vector(reference) && int_byte_position(TREE_OPERAND(reference, 1)) != 0;
}

static bool follow(tree pointer, hash_set<tree> *seen, vec<gimple *> *loads) {
    if (pointer && TREE_CODE(pointer) == ADDR_EXPR)
        pointer = base_pointer(TREE_OPERAND(pointer, 0));
    if (!pointer || TREE_CODE(pointer) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(pointer) ||
        !POINTER_TYPE_P(TREE_TYPE(pointer)))
        return false;
    if (seen->add(pointer))
        return true;
    gimple *definition = SSA_NAME_DEF_STMT(pointer);
    if (is_note(definition, NOTE_ROW))
        return follow(note_operand(definition, 1), seen, loads);
    if (gimple_assign_load_p(definition)) {
        loads->safe_push(definition);
        return is_pointer_of_vector(gimple_assign_rhs1(definition));
    }
    for (const origin_step &step : origins_of(definition))
        if ((step.kind != ORIGIN_SAME && step.kind != ORIGIN_MOVED) || !follow(step.operand, seen, loads))
            return false;
    return true;
}

bool find_vectors_behind(const memory_access &access, vec<gimple *> *loads) {
    hash_set<tree> seen;
    return follow(access.reference ? base_pointer(access.reference) : access.pointer, &seen, loads) &&
           !loads->is_empty();
}

/* The start is loaded twice, or GCC would fold the sum back.  The distance is written as a multiple of the element's size, for
   rows that hold further vectors. */
void derive_end_from_start(gimple *load) {
    tree reference = gimple_assign_rhs1(load);
    tree holder = TREE_OPERAND(reference, 0);
    tree size = fold_convert(ptrdiff_type_node, TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(reference))));
    tree first = member_of(holder, first_field(TREE_TYPE(holder)));
    tree start = value_before(load, first);
    tree end = value_before(load, unshare_expr(reference));
    tree bytes = value_before(load, build2(POINTER_DIFF_EXPR, ptrdiff_type_node, end, value_before(load, first)));
    tree count = value_before(load, build2(EXACT_DIV_EXPR, ptrdiff_type_node, bytes, size));
    tree distance = value_before(load, build2(MULT_EXPR, ptrdiff_type_node, count, size));
    tree offset = value_before(load, fold_convert(sizetype, distance));
    gimple_stmt_iterator at = gsi_for_stmt(load);
    gsi_replace(&at, gimple_build_assign(gimple_assign_lhs(load), POINTER_PLUS_EXPR, start, offset), false);
}
