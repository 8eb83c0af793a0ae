#include "gcc-compat.h"

#include "effects/points-to/overwrites.h"

static const unsigned LONGEST_LIFETIME = 100; /* statements */

/* Places */

namespace {

/* The bytes of a reference: `start` on from `base` plus `index`. */
struct place {
    tree base;  /* a variable in memory, or a pointer in a register */
    tree index; /* in bytes, or null */
    HOST_WIDE_INT start, size;
};

struct lifetime_search {
    function_analysis *analysis;
    place target, source; /* of the one pointer; the source's base is null if it is no place */
    bool is_source_constant;
    auto_vec<tree, 8> registers; /* from which the two are computed */
    statement_set *found;
    auto_vec<gimple_stmt_iterator, 8> pending;
    bool is_overwritten = false, has_tested_source = false, may_change_source = false;
};

} // namespace

static place place_of_reference(tree reference) {
    place result = {};
    /* GCC would add some members' offsets to the index. */
    if (TREE_CODE(reference) == COMPONENT_REF) {
        tree field = TREE_OPERAND(reference, 1);
        if (TREE_CODE(DECL_FIELD_OFFSET(field)) != INTEGER_CST || DECL_BIT_FIELD_TYPE(field))
            return result;
        result = place_of_reference(TREE_OPERAND(reference, 0));
        result.start += int_byte_position(field);
        result.size = size_of(TREE_TYPE(reference));
        return result;
    }
    poly_int64 bits, bit_position;
    machine_mode mode;
    int is_unsigned, is_reversed, is_volatile = false;
    tree base = get_inner_reference(reference, &bits, &bit_position, &result.index, &mode, &is_unsigned, &is_reversed,
                                    &is_volatile);
    if (!bit_position.is_constant(&result.start) || !is_memory(base))
        return result;
    result.start /= BITS_PER_UNIT;
    result.size = size_of(TREE_TYPE(reference));
    result.base = base;
    if (TREE_CODE(base) == MEM_REF) {
        result.start += int_cst_value(TREE_OPERAND(base, 1));
        result.base = TREE_OPERAND(base, 0);
    }
    return result;
}

/* The computation that gives one of the gimplifier's temporaries its value; or null. */
static gassign *computation_of(function_analysis *analysis, tree value) {
    if (!is_gimple_reg(value) || (DECL_P(value) && !DECL_ARTIFICIAL(value)))
        return NULL;
    const vec<gimple *> &assignments = assignments_of(&analysis->flow, value);
    gassign *assignment = assignments.length() == 1 ? dyn_cast<gassign *>(assignments[0]) : NULL;
    return assignment && accesses_of(assignment).is_empty() ? assignment : NULL;
}

/* `out[i] = *e; out[i].label = ...` computes its address twice, into different temporaries. */
static bool is_same_value(function_analysis *analysis, tree first, tree second) {
    if (!first || !second || first == second)
        return first == second;
    gassign *a = computation_of(analysis, first);
    gassign *b = computation_of(analysis, second);
    if (a && b) {
        bool is_same = gimple_assign_rhs_code(a) == gimple_assign_rhs_code(b) &&
                       types_compatible_p(TREE_TYPE(first), TREE_TYPE(second));
        for (unsigned i = 1; is_same && i < gimple_num_ops(a); i++)
            is_same = is_same_value(analysis, gimple_op(a, i), gimple_op(b, i));
        return is_same;
    }
    if (!EXPR_P(first) || TREE_CODE(first) != TREE_CODE(second))
        return operand_equal_p(first, second, 0);
    for (int i = 0; i < TREE_OPERAND_LENGTH(first); i++)
        if (!is_same_value(analysis, TREE_OPERAND(first, i), TREE_OPERAND(second, i)))
            return false;
    return true;
}

static bool has_same_base(function_analysis *analysis, const place &first, const place &second) {
    return first.base && is_same_value(analysis, first.base, second.base) &&
           is_same_value(analysis, first.index, second.index);
}

static bool covers(function_analysis *analysis, tree reference, const place &pointer) {
    place whole = place_of_reference(reference);
    return has_same_base(analysis, whole, pointer) && whole.start <= pointer.start &&
           pointer.start + pointer.size <= whole.start + whole.size;
}

static tree add_register(tree *slot, int *, void *data) {
    lifetime_search *search = static_cast<lifetime_search *>(data);
    if (!is_gimple_reg(*slot) || search->registers.contains(*slot))
        return NULL_TREE;
    search->registers.safe_push(*slot);
    if (gassign *assignment = computation_of(search->analysis, *slot))
        for (unsigned i = 1; i < gimple_num_ops(assignment); i++)
            walk_tree(gimple_op_ptr(assignment, i), add_register, search, NULL);
    return NULL_TREE;
}

static place place_of_pointer(lifetime_search *search, tree whole, HOST_WIDE_INT offset) {
    place result = is_memory(whole) ? place_of_reference(whole) : place{};
    result.start += offset;
    result.size = POINTER_SIZE_UNITS;
    walk_tree(&result.base, add_register, search, NULL);
    walk_tree(&result.index, add_register, search, NULL);
    return result;
}

/* Lifetimes */

static bool frees_target(const lifetime_search &search, gcall *call) {
    if (gimple_call_num_args(call) != 1 || search.target.index || !is_gimple_reg(search.target.base) ||
        !is_same_value(search.analysis, gimple_call_arg(call, 0), search.target.base))
        return false;
    call_description description(call);
    return description.kind == CALL_KNOWN && description.arguments[0].frees;
}

static bool ends_lifetime(lifetime_search *search, gimple *statement) {
    tree target = gimple_get_lhs(statement);
    if (!target || !is_memory(target))
        return is_gimple_call(statement) && frees_target(*search, as_a<gcall *>(statement));
    if (!covers(search->analysis, target, search->target) || is_swap_outside_streams(search->analysis, statement))
        return false;
    search->is_overwritten |= !gimple_clobber_p(statement);
    return true;
}

static bool may_change_source(const lifetime_search &search, gimple *statement) {
    for (const statement_access &made : accesses_of(statement))
        if (made.kind == ACCESS_WRITE &&
            (!made.reference || (has_pointers(TREE_TYPE(made.reference)) &&
                                 !has_same_base(search.analysis, place_of_reference(made.reference), search.target))))
            return true;
    return is_gimple_call(statement) && !search.is_source_constant &&
           !(gimple_call_flags(statement) & (ECF_CONST | ECF_PURE | ECF_MALLOC));
}

/* The edge that a block's last statement takes if the pointer is null, and so leads nowhere; or null. */
static edge edge_for_null(lifetime_search *search, basic_block block) {
    gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(block)));
    if (!test || !integer_zerop(gimple_cond_rhs(test)) ||
        (gimple_cond_code(test) != EQ_EXPR && gimple_cond_code(test) != NE_EXPR))
        return NULL;
    tree tested = just_loaded(test, gimple_cond_lhs(test));
    if (!tested)
        return NULL;
    if (covers(search->analysis, tested, search->source))
        search->has_tested_source = true;
    else if (!covers(search->analysis, tested, search->target))
        return NULL;
    edge if_true, if_false;
    extract_true_false_edges_from_block(block, &if_true, &if_false);
    return gimple_cond_code(test) == EQ_EXPR ? if_true : if_false;
}

/* Goes on to the end of a block.  Returns false if the pointer may last. */
static bool follow_path(lifetime_search *search, gimple_stmt_iterator at, bitmap entered) {
    basic_block block = gsi_bb(at);
    for (; !gsi_end_p(at); gsi_next(&at)) {
        gimple *statement = gsi_stmt(at);
        if (is_gimple_debug(statement))
            continue;
        search->found->add(statement);
        if (search->found->elements() > LONGEST_LIFETIME || is_marker(statement) || is_a<gasm *>(statement))
            return false;
        if (ends_lifetime(search, statement))
            return true;
        if (search->registers.contains(gimple_get_lhs(statement)))
            return false;
        search->may_change_source |= may_change_source(*search, statement);
    }
    edge for_null = edge_for_null(search, block);
    for (edge step : successors(block)) {
        if (step->dest->index == EXIT_BLOCK)
            return false;
        if (step != for_null && bitmap_set_bit(entered, step->dest->index))
            search->pending.safe_push(gsi_start_bb(step->dest));
    }
    return true;
}

static bool find_lifetime(function_analysis *analysis, const typed_copy &copy, HOST_WIDE_INT offset,
                          statement_set *result) {
    lifetime_search search;
    search.analysis = analysis;
    search.found = result;
    search.target = place_of_pointer(&search, copy.target, offset);
    search.source = place_of_pointer(&search, copy.source, offset);
    search.is_source_constant = TYPE_READONLY(TREE_TYPE(copy.source));
    if (!search.target.base)
        return false;
    search.pending.safe_push(gsi_for_stmt(analysis->statement));
    gsi_next(&search.pending.last());
    auto_bitmap entered;
    while (!search.pending.is_empty())
        if (!follow_path(&search, search.pending.pop(), entered))
            return false;
    return search.is_overwritten && !(search.has_tested_source && search.may_change_source);
}

statement_set *lifetime_of_stored(function_analysis *analysis, const typed_copy &copy, HOST_WIDE_INT offset) {
    bool is_known;
    statement_set *&lifetime = analysis->lifetimes.get_or_insert({analysis->statement, offset}, &is_known);
    if (!is_known) {
        std::unique_ptr<statement_set> found(new statement_set);
        lifetime = find_lifetime(analysis, copy, offset, found.get()) ? found.release() : NULL;
    }
    return lifetime;
}
