/* The functions that start and end each worker's `scratch` and `reduce` variables. */
#include "gcc-compat.h"

#include "emit/outline.h"
#include "stream/layout.h"

namespace {

/* The addresses of one variable and of a worker's copy. */
struct copy_pair {
    tree original, copy;
};

} // namespace

static bool is_idempotent(tree_code operation) {
    return operation != PLUS_EXPR && operation != MULT_EXPR && operation != BIT_XOR_EXPR;
}

static tree identity_of(tree_code operation, tree type) {
    if (operation == MULT_EXPR) return build_one_cst(type);
    if (!FLOAT_TYPE_P(type)) return build_zero_cst(type);
    return const_unop(NEGATE_EXPR, type, build_zero_cst(type)); /* 0.0 would turn a sum of -0.0 into 0.0 */
}

static tree is_nonzero(tree value) {
    return fold_convert(integer_type_node, compare(NE_EXPR, value, integer_zero_node));
}

/* A worker's share may overflow where the sequential total would not. */
static tree combined(tree_code operation, tree left, tree right) {
    tree type = TREE_TYPE(left);
    if (operation == TRUTH_ANDIF_EXPR || operation == TRUTH_ORIF_EXPR)
        return build2(operation == TRUTH_ANDIF_EXPR ? BIT_AND_EXPR : BIT_IOR_EXPR, integer_type_node, is_nonzero(left),
                      is_nonzero(right));
    if (!INTEGRAL_TYPE_P(type)) return build2(operation, type, left, right);
    tree wrapping = build_nonstandard_integer_type(MAX(TYPE_PRECISION(type), TYPE_PRECISION(integer_type_node)), true);
    tree result = build2(operation, wrapping, fold_convert(wrapping, left), fold_convert(wrapping, right));
    return TREE_CODE(type) == BOOLEAN_TYPE ? is_nonzero(result) : result;
}

static void combine(basic_block *block, tree_code operation, tree original, tree copy) {
    tree total = emit_value(*block, original), share = emit_value(*block, copy);
    if (operation == MIN_EXPR || operation == MAX_EXPR) {
        emit_assign(emit_if(block, compare(operation == MIN_EXPR ? LT_EXPR : GT_EXPR, share, total)), original, share);
        if (FLOAT_TYPE_P(TREE_TYPE(total)))
            emit_assign(emit_if(block, compare(NE_EXPR, total, total)), original, share);
        return;
    }
    /* An untouched copy must not turn a 5 into the 1 of `&&`. */
    basic_block changed = is_idempotent(operation) ? emit_if(block, compare(NE_EXPR, share, total)) : *block;
    emit_assign(changed, original, combined(operation, total, share));
}

/* Calls `visit` inside a loop over `bytes` in steps of `step`. */
template <typename visitor>
static void for_each_element(basic_block *block, copy_pair whole, tree bytes, tree step, visitor visit) {
    tree offset = new_variable(sizetype, "offset");
    emit_assign(*block, offset, size_zero_node);
    basic_block test = new_block(), body = new_block(), after = new_block();
    emit_goto(*block, test);
    emit_branch(test, compare(LT_EXPR, offset, bytes), body, after);
    *block = body;
    visit(copy_pair{emit_value(body, fold_build_pointer_plus(whole.original, offset)),
                    emit_value(body, fold_build_pointer_plus(whole.copy, offset))});
    emit_assign(*block, offset, size_binop(PLUS_EXPR, offset, fold_convert(sizetype, step)));
    emit_goto(*block, test);
    *block = after;
}

static void call_back(basic_block block, const clause *given, bool starts, copy_pair pair) {
    if (given->merge)
        emit_statement(block, build_call_to(given->merge, {pair.original, pair.copy}));
    else
        emit_statement(block, build_call_to(starts ? given->init : given->fini, {pair.copy}));
}

static bool has_work(const stream_variable *variable, bool starts) {
    const clause *given = variable->given;
    if (variable->role != ROLE_COPY) return false;
    if (given->kind == CLAUSE_SCRATCH) return starts ? given->init : given->fini;
    return !starts || !given->merge;
}

static void write_variable(outline *copy, basic_block *block, const stream_layout *layout,
                           const stream_variable *variable, bool starts) {
    const clause *given = variable->given;
    tree context = object_at(outline_argument(copy, 0), layout->context), copies = outline_argument(copy, 1);
    tree type = variable->has_elements ? TREE_TYPE(TREE_TYPE(variable->decl)) : TREE_TYPE(variable->decl);
    tree bytes = variable->has_elements ? member_of(context, variable->bytes_field) : TYPE_SIZE_UNIT(type);
    tree offset =
        variable->has_elements ? member_of(context, variable->offset_field) : byte_position(variable->copies_field);
    copy_pair whole = {emit_value(*block, fold_convert(ptr_type_node, member_of(context, variable->context_field))),
                       emit_value(*block, fold_build_pointer_plus(copies, offset))};
    if (given->kind == CLAUSE_SCRATCH || given->merge) {
        if (!given->elements.count) return call_back(*block, given, starts, whole);
        tree step = variable->has_elements ? member_of(context, variable->unit_field) : TYPE_SIZE_UNIT(TREE_TYPE(type));
        return for_each_element(block, whole, bytes, step,
                                [&](copy_pair pair) { call_back(*block, given, starts, pair); });
    }
    tree scalar = TYPE_MAIN_VARIANT(strip_array_types(type));
    for_each_element(block, whole, bytes, TYPE_SIZE_UNIT(scalar), [&](copy_pair pair) {
        tree original = object_at(pair.original, scalar), own = object_at(pair.copy, scalar);
        if (starts)
            emit_assign(*block, own,
                        is_idempotent(given->operation) ? original : identity_of(given->operation, scalar));
        else
            combine(block, given->operation, original, own);
    });
}

static tree outline_copies(stream_plan *plan, const stream_layout *layout, bool starts) {
    auto_vec<const stream_variable *> variables;
    for (const stream_variable *variable : plan->variables)
        if (has_work(variable, starts)) variables.safe_push(variable);
    if (variables.is_empty()) return NULL_TREE;
    outline *copy = begin_outline(current_function_decl, starts ? "set_up" : "tear_down", void_type_node,
                                  {{"spar_context", ptr_type_node}, {"spar_copies", ptr_type_node}});
    basic_block block = outline_entry(copy);
    for (const stream_variable *variable : variables) write_variable(copy, &block, layout, variable, starts);
    emit_return(block);
    return finish_outline(copy);
}

tree outline_set_up(stream_plan *plan, const stream_layout *layout) { return outline_copies(plan, layout, true); }
tree outline_tear_down(stream_plan *plan, const stream_layout *layout) { return outline_copies(plan, layout, false); }
