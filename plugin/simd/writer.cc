#include "gcc-compat.h"

#include "predict.h"
#include "gimple-predict.h"

#include "simd/writer.h"

static const unsigned VECTOR_ALIGNMENT = 512;

tree plain_type(tree type) {
    if (TREE_CODE(type) == BOOLEAN_TYPE)
        return boolean_type_node;
    if (SCALAR_FLOAT_TYPE_P(type))
        return TYPE_MODE(type) == TYPE_MODE(float_type_node) ? float_type_node : double_type_node;
    if (TYPE_PRECISION(type) == 64)
        return TYPE_UNSIGNED(type) ? sizetype : ssizetype;
    return build_nonstandard_integer_type(TYPE_PRECISION(type), TYPE_UNSIGNED(type));
}

void code_writer::add(gimple *statement) {
    gimple_set_location(statement, location);
    gimple_seq_add_stmt_without_update(&code, statement);
}

tree code_writer::variable(tree type) {
    tree made = create_tmp_var(type);
    forbid_warnings(made);
    return made;
}

tree code_writer::array(HOST_WIDE_INT bytes) {
    tree made = variable(build_array_type_nelts(unsigned_char_type_node, bytes));
    SET_DECL_ALIGN(made, VECTOR_ALIGNMENT);
    DECL_USER_ALIGN(made) = TREE_ADDRESSABLE(made) = true;
    return build_fold_addr_expr(made);
}

void code_writer::assign(tree target, tree value) {
    add(gimple_build_assign(target, value));
}

tree code_writer::copy_of(tree value) {
    tree made = variable(TYPE_MAIN_VARIANT(TREE_TYPE(value)));
    assign(made, value);
    return made;
}

tree code_writer::operate(tree_code code, tree type, tree first, tree second, tree third) {
    if (second && !third && TREE_CODE(first) == INTEGER_CST && TREE_CODE(second) == INTEGER_CST)
        if (tree folded = fold_binary_to_constant(code, type, first, second))
            return TREE_OVERFLOW(folded) ? drop_tree_overflow(folded) : folded;
    tree made = variable(type);
    add(gimple_build_assign(made, code, first, second, third));
    return made;
}

tree code_writer::convert(tree type, tree value) {
    tree from = TREE_TYPE(value);
    if (TREE_CODE(value) == INTEGER_CST && !SCALAR_FLOAT_TYPE_P(type))
        return wide_int_to_tree(type, wi::to_widest(value));
    if (useless_type_conversion_p(type, from))
        return value;
    bool is_real = SCALAR_FLOAT_TYPE_P(type), was_real = SCALAR_FLOAT_TYPE_P(from);
    return operate(is_real == was_real ? NOP_EXPR : is_real ? FLOAT_EXPR : FIX_TRUNC_EXPR, type, value);
}

tree code_writer::reinterpret(tree type, tree value) {
    return useless_type_conversion_p(type, TREE_TYPE(value)) ? value : copy_of(build1(VIEW_CONVERT_EXPR, type, value));
}

tree code_writer::call(tree function, std::initializer_list<tree> arguments) {
    auto_vec<tree, 8> values;
    tree types = TYPE_ARG_TYPES(TREE_TYPE(function)), result = TREE_TYPE(TREE_TYPE(function));
    for (tree argument : arguments) {
        values.safe_push(convert(TREE_VALUE(types), argument));
        types = TREE_CHAIN(types);
    }
    gcall *made = gimple_build_call_vec(function, values);
    gimple_call_set_lhs(made, VOID_TYPE_P(result) ? NULL_TREE : variable(result));
    add(made);
    return gimple_call_lhs(made);
}

tree code_writer::call_internal(internal_fn function, tree type, const vec<tree> &arguments) {
    gcall *made = gimple_build_call_internal_vec(function, arguments);
    gimple_call_set_lhs(made, type ? variable(type) : NULL_TREE);
    gimple_call_set_nothrow(made, true);
    add(made);
    return gimple_call_lhs(made);
}

tree code_writer::plus(tree first, tree second) {
    if (integer_zerop(first) || integer_zerop(second))
        return convert(sizetype, integer_zerop(first) ? second : first);
    return operate(PLUS_EXPR, sizetype, convert(sizetype, first), convert(sizetype, second));
}

tree code_writer::minus(tree first, tree second) {
    return integer_zerop(second) ? convert(sizetype, first)
                                 : operate(MINUS_EXPR, sizetype, convert(sizetype, first), convert(sizetype, second));
}

tree code_writer::times(tree first, tree second) {
    if (integer_onep(first) || integer_onep(second))
        return convert(sizetype, integer_onep(first) ? second : first);
    if (integer_zerop(first) || integer_zerop(second))
        return size_zero_node;
    return operate(MULT_EXPR, sizetype, convert(sizetype, first), convert(sizetype, second));
}

tree code_writer::least(tree first, tree second) {
    return operate(MIN_EXPR, ssizetype, convert(ssizetype, first), convert(ssizetype, second));
}

tree code_writer::most(tree first, tree second) {
    return operate(MAX_EXPR, ssizetype, convert(ssizetype, first), convert(ssizetype, second));
}

tree code_writer::choose(tree condition, tree if_true, tree if_false) {
    return operate(COND_EXPR, TREE_TYPE(if_true), condition, if_true, convert(TREE_TYPE(if_true), if_false));
}

tree code_writer::test(tree_code code, tree first, tree second) {
    return operate(code, boolean_type_node, first, convert(TREE_TYPE(first), second));
}

tree code_writer::pointer_to(tree address) {
    return TREE_CODE(address) == INTEGER_CST ? copy_of(convert(ptr_type_node, address))
                                             : convert(ptr_type_node, address);
}

tree code_writer::memory_at(tree type, tree address, int64_t offset, tree alias) {
    return build2(MEM_REF, build_aligned_type(type, BITS_PER_UNIT), pointer_to(address),
                  build_int_cst(alias ? alias : ptr_type_node, offset));
}

tree code_writer::load(tree type, tree address, int64_t offset, tree alias) {
    return copy_of(memory_at(type, address, offset, alias));
}

void code_writer::store(tree value, tree address, int64_t offset, tree alias) {
    assign(memory_at(TYPE_MAIN_VARIANT(TREE_TYPE(value)), address, offset, alias), value);
}

tree code_writer::new_label() {
    return create_artificial_label(UNKNOWN_LOCATION);
}

void code_writer::put_label(tree label) {
    add(gimple_build_label(label));
}

void code_writer::jump(tree label) {
    add(gimple_build_goto(label));
}

void code_writer::jump_if(tree_code code, tree first, tree second, tree label) {
    tree next = new_label();
    add(gimple_build_cond(code, first, VECTOR_TYPE_P(TREE_TYPE(first)) ? second : convert(TREE_TYPE(first), second),
                          label, next));
    put_label(next);
}

void code_writer::mark_as_rare() {
    add(gimple_build_predict(PRED_COLD_LABEL, NOT_TAKEN));
}
