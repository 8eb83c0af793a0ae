#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/calls/std.h"
#include "effects/footprints/expressions.h"
#include "effects/footprints/footprints.h"
#include "effects/region.h"
#include "effects/statics.h"

static const unsigned DEEPEST_EXPRESSION = 40, MOST_NODES = 400;

tree unknown_value(tree type) {
    return build2(RANGE_EXPR, type, integer_minus_one_node, error_mark_node);
}

tree unknown_result(gcall *call) {
    if (!portable_footprints::are_in_use())
        return unknown_value(TREE_TYPE(gimple_call_lhs(call)));
    tree identity = build_int_cst(pointer_sized_int_node, reinterpret_cast<intptr_t>(call));
    return build2(RANGE_EXPR, TREE_TYPE(gimple_call_lhs(call)), identity, error_mark_node);
}

tree item_counter() {
    return build2(RANGE_EXPR, ssizetype, integer_zero_node, integer_zero_node);
}

tree build_conversion(tree type, tree value) {
    if (TREE_TYPE(value) == type)
        return value;
    return CONSTANT_CLASS_P(value) ? fold_convert(type, value) : build1(NOP_EXPR, type, value);
}

tree build_offset(tree base, tree offset) {
    tree type = TREE_TYPE(base);
    if (integer_zerop(offset))
        return base;
    if (POINTER_TYPE_P(type))
        return build2(POINTER_PLUS_EXPR, type, base, build_conversion(sizetype, offset));
    return build2(PLUS_EXPR, type, base, build_conversion(type, offset));
}

tree base_of(tree address) {
    while (TREE_CODE(address) == POINTER_PLUS_EXPR || TREE_CODE(address) == WITH_SIZE_EXPR || CONVERT_EXPR_P(address))
        address = TREE_OPERAND(address, 0);
    return address;
}

tree variable_behind(tree address) {
    tree base = base_of(address);
    while (TREE_CODE(base) == MEM_REF || TREE_CODE(base) == ADDR_EXPR || TREE_CODE(base) == SAVE_EXPR)
        base = base_of(TREE_OPERAND(base, 0));
    return base;
}

bool is_local_address(tree address) {
    tree base = base_of(address);
    return CONSTANT_CLASS_P(base) || (TREE_CODE(base) == ADDR_EXPR && auto_var_p(TREE_OPERAND(base, 0)));
}

/* Shared operands may make an expression grow exponentially. */
static tree bounded(tree expression) {
    unsigned nodes = 0;
    return has_node(expression, [&](tree) { return ++nodes > MOST_NODES; }) ? unknown_value(TREE_TYPE(expression))
                                                                            : expression;
}

static bool is_word(tree type) {
    return (POINTER_TYPE_P(type) || INTEGRAL_TYPE_P(type)) && TYPE_PRECISION(type) <= POINTER_SIZE;
}

static bool is_arithmetic(tree_code code) {
    switch (code) {
    CASE_CONVERT:
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case POINTER_PLUS_EXPR:
    case POINTER_DIFF_EXPR:
    case TRUNC_DIV_EXPR:
    case EXACT_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case NEGATE_EXPR:
    case ABS_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
    case LROTATE_EXPR:
    case RROTATE_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case BIT_NOT_EXPR:
        return true;
    default:
        return TREE_CODE_CLASS(code) == tcc_comparison;
    }
}

tree simplified(tree node) {
    tree_code code = TREE_CODE(node);
    if (!is_arithmetic(code))
        return node;
    tree first = TREE_OPERAND(node, 0), second = TREE_OPERAND(node, TREE_CODE_LENGTH(code) - 1);
    if (CONSTANT_CLASS_P(first) && CONSTANT_CLASS_P(second) && !POINTER_TYPE_P(TREE_TYPE(node)))
        return fold(node);
    if (code == MULT_EXPR && (integer_zerop(first) || integer_zerop(second)))
        return build_zero_cst(TREE_TYPE(node));
    bool adds = code == PLUS_EXPR || code == POINTER_PLUS_EXPR || code == MINUS_EXPR;
    return adds && integer_zerop(second) ? build_conversion(TREE_TYPE(node), first) : node;
}

static tree build_arithmetic(tree_code code, tree type, tree first, tree second) {
    if (!is_word(TREE_TYPE(first)) || (second && !is_word(TREE_TYPE(second))))
        return unknown_value(type);
    return bounded(second ? build2(code, type, first, second) : build1(code, type, first));
}

bool expression_reader::is_certain(basic_block block) {
    for (edge step : predecessors(EXIT_BLOCK_PTR_FOR_FN(cfun)))
        if (!dominated_by_p(CDI_DOMINATORS, step->src, block))
            return false;
    return true;
}

tree local_holder_at(tree pointer, tree *variable) {
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || !is_local_address(pointer))
        return NULL_TREE;
    *variable = CONSTANT_CLASS_P(base_of(pointer)) ? NULL_TREE : TREE_OPERAND(base_of(pointer), 0);
    tree type = strip_array_types(TREE_TYPE(*variable ? *variable : TREE_TYPE(pointer)));
    return RECORD_OR_UNION_TYPE_P(type) || POINTER_TYPE_P(type) ? type : NULL_TREE;
}

static bool is_assigned_in_parts(tree parameter) {
    for (gimple *statement : statements_of(cfun))
        if (gimple_get_lhs(statement) && get_base_address(gimple_get_lhs(statement)) == parameter)
            return true;
    return false;
}

/* A struct that is passed by value still holds what the caller gave, unless the function changes it. */
bool expression_reader::can_load(tree address) {
    if (!is_local_address(address))
        return true;
    tree variable = CONSTANT_CLASS_P(base_of(address)) ? NULL_TREE : TREE_OPERAND(base_of(address), 0);
    return variable && TREE_CODE(variable) == PARM_DECL && AGGREGATE_TYPE_P(TREE_TYPE(variable)) &&
           !TREE_ADDRESSABLE(variable) && !is_assigned_in_parts(variable);
}

tree innermost_field(tree reference) {
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
        if (TREE_CODE(reference) == COMPONENT_REF)
            return accessed_field(reference);
    return NULL_TREE;
}

typedef hash_map<int_hash<uint64_t, 0, 1>, tree> fields_by_load;

static fields_by_load &loaded_fields() {
    static fields_by_load fields;
    return fields;
}

/* All the loads of an inlined accessor have one location, so the type counts too.  The map keeps 0 and 1 for itself. */
static uint64_t key_of_load(tree load) {
    return uint64_t(EXPR_LOCATION(load)) << 2 ^ uint64_t(TYPE_UID(TYPE_MAIN_VARIANT(TREE_TYPE(load)))) << 40 ^ 2;
}

tree loaded_field(tree load) {
    tree *field = EXPR_LOCATION(load) > BUILTINS_LOCATION ? loaded_fields().get(key_of_load(load)) : NULL;
    return field ? *field : NULL_TREE;
}

tree without_size(tree node) {
    return TREE_CODE(node) == WITH_SIZE_EXPR ? TREE_OPERAND(node, 0) : node;
}

tree expression_reader::load(tree reference, gimple *use) {
    tree type = TREE_TYPE(reference);
    statement_access access = access_to(ACCESS_READ, reference);
    if (!access.is_whole || access.is_atomic || access.is_volatile)
        return unknown_value(type);
    tree address = rewritten(address_of(reference, use), without_size);
    if (tree pointer = POINTER_TYPE_P(type) ? iterator_behind(address, use) : NULL_TREE)
        return build_conversion(type, pointer);
    if (!can_load(address) || (INTEGRAL_TYPE_P(type) && is_set_at_first_use(get_base_address(reference))))
        return unknown_value(type);
    tree result = build2_loc(gimple_location(use), MEM_REF, type, address, null_pointer_node);
    TREE_READONLY(result) = false;
    TREE_THIS_NOTRAP(result) = is_certain(gimple_bb(use));
    if (LOCATION_LOCUS(gimple_location(use)) > BUILTINS_LOCATION)
        loaded_fields().put(key_of_load(result), innermost_field(reference));
    return result;
}

/* An array at the end of a struct may be longer than its type says. */
static tree with_size(tree address, tree reference) {
    tree type = TREE_TYPE(reference);
    bool is_last = TREE_CODE(reference) == COMPONENT_REF && !DECL_CHAIN(TREE_OPERAND(reference, 1));
    if (TREE_CODE(type) != ARRAY_TYPE || int_size_in_bytes(type) <= 0 ||
        (is_last && int_size_in_bytes(type) <= int_size_in_bytes(TREE_TYPE(type))))
        return address;
    return build2(WITH_SIZE_EXPR, ptr_type_node, address, TYPE_SIZE_UNIT(type));
}

tree expression_reader::address_of(tree reference, gimple *use) {
    tree address;
    if (DECL_P(reference)) {
        address = build1(ADDR_EXPR, ptr_type_node, reference);
    } else if (TREE_CODE(reference) == MEM_REF) {
        address = build_offset(build_conversion(ptr_type_node, value_of(TREE_OPERAND(reference, 0), use)),
                               fold_convert(ssizetype, TREE_OPERAND(reference, 1)));
    } else if (!handled_component_p(reference)) {
        return null_pointer_node; /* a string */
    } else {
        tree offset = size_zero_node;
        if (TREE_CODE(reference) == COMPONENT_REF) {
            tree field = accessed_field(reference);
            offset =
                TREE_CODE(DECL_FIELD_OFFSET(field)) == INTEGER_CST ? byte_position(field) : unknown_value(sizetype);
        } else if (TREE_CODE(reference) == ARRAY_REF) {
            tree index = build_conversion(ssizetype, value_of(TREE_OPERAND(reference, 1), use));
            tree size = build_conversion(ssizetype, value_of(array_ref_element_size(reference), use));
            offset = build2(MULT_EXPR, ssizetype, index, size);
        } else if (TREE_CODE(reference) == IMAGPART_EXPR) {
            offset = TYPE_SIZE_UNIT(TREE_TYPE(reference));
        } else if (TREE_CODE(reference) == BIT_FIELD_REF) {
            offset = size_int(tree_to_shwi(TREE_OPERAND(reference, 2)) / BITS_PER_UNIT);
        }
        address = build_offset(address_of(TREE_OPERAND(reference, 0), use), offset);
    }
    return with_size(address, reference);
}

tree expression_reader::value_of(tree operand, gimple *use) {
    tree type = TREE_TYPE(operand);
    tree_code code = TREE_CODE(operand);
    if (code == INTEGER_CST)
        return operand;
    if (!is_word(type) || depth == DEEPEST_EXPRESSION)
        return unknown_value(type);
    depth++;
    tree result;
    if (code == ADDR_EXPR)
        result = build_conversion(type, address_of(TREE_OPERAND(operand, 0), use));
    else if (is_gimple_reg(operand))
        result = variable_at(operand, use);
    else if (is_memory(operand))
        result = load(operand, use);
    else if (is_arithmetic(code))
        result = build_arithmetic(code, type, value_of(TREE_OPERAND(operand, 0), use),
                                  TREE_CODE_LENGTH(code) > 1 ? value_of(TREE_OPERAND(operand, 1), use) : NULL_TREE);
    else
        result = unknown_value(type);
    depth--;
    return result;
}

tree expression_reader::opaque(tree variable, gimple *) {
    return moved_from_start(variable);
}

tree expression_reader::variable_at(tree variable, gimple *use) {
    if (tree leaf = given(variable, use))
        return leaf;
    auto_vec<definition, 4> found;
    reaching_definitions(flow, variable, use, &found);
    tree result = NULL_TREE;
    if (found.length() != 1 || found[0].carried)
        result = induction_at(variable, use, found);
    else if (found[0].statement)
        result = assigned_by(found[0].statement);
    else if (TREE_CODE(variable) == PARM_DECL)
        result = variable;
    return result && (!is_unknown(result) || is_unknown_result(result)) ? build_conversion(TREE_TYPE(variable), result)
                                                                        : opaque(variable, use);
}

tree expression_reader::assigned_by(gimple *statement) {
    if (tree *known = assigned.get(statement))
        return *known;
    tree target = gimple_get_lhs(statement);
    tree result = unknown_value(target ? TREE_TYPE(target) : ptr_type_node);
    assigned.put(statement, result);
    if (gcall *call = dyn_cast<gcall *>(statement)) {
        result = result_of_call(call);
    } else if (gimple_assign_single_p(statement)) {
        result = value_of(gimple_assign_rhs1(statement), statement);
    } else if (is_gimple_assign(statement) && is_arithmetic(gimple_assign_rhs_code(statement))) {
        tree second = gimple_assign_rhs2(statement);
        result = build_arithmetic(gimple_assign_rhs_code(statement), TREE_TYPE(target),
                                  value_of(gimple_assign_rhs1(statement), statement),
                                  second ? value_of(second, statement) : NULL_TREE);
    }
    assigned.put(statement, result);
    return result;
}

tree expression_reader::result_of_call(gcall *call) {
    tree type = TREE_TYPE(gimple_call_lhs(call));
    call_description description(call);
    if (description.kind == CALL_BODY) {
        const function_footprints *callee = footprints_of(description.callee);
        return callee && callee->result ? as_called(callee->result, callee->function, call) : unknown_result(call);
    }
    if (description.model && returns_own_storage(description.callee))
        return place_in_storage(call);
    if (description.model && returns_own_length(description.callee))
        return length_of_storage(call);
    if (description.kind == CALL_PROTOTYPE)
        return unknown_result(call);
    const pointer_outcome &outcome = description.result;
    if (description.kind != CALL_KNOWN || !POINTER_TYPE_P(type) || outcome.loaded_through || outcome.state)
        return unknown_value(type);
    if (outcome.is_fresh)
        return outcome.same_as ? unknown_value(type) : build_zero_cst(type);
    if (!pow2p_hwi(outcome.same_as | outcome.inside))
        return unknown_value(type);
    tree argument = value_of(gimple_call_arg(call, exact_log2(outcome.same_as | outcome.inside)), call);
    return outcome.inside ? build_offset(argument, unknown_value(sizetype)) : argument;
}

static tree argument_for(tree parameter, tree callee, gcall *call) {
    unsigned index = 0;
    for (tree each = DECL_ARGUMENTS(callee); each != parameter; each = DECL_CHAIN(each), index++)
        if (!each)
            return gimple_call_chain(call); /* that of a nested function is in no list */
    return index < gimple_call_num_args(call) ? gimple_call_arg(call, index) : NULL_TREE;
}

tree expression_reader::as_called(tree expression, tree callee, gcall *call) {
    bool is_sure = is_certain(gimple_bb(call));
    return bounded(rewritten(expression, [&](tree node) {
        tree type = TREE_TYPE(node);
        tree named = TREE_CODE(node) == ADDR_EXPR ? TREE_OPERAND(node, 0) : node;
        if (TREE_CODE(named) == PARM_DECL) {
            tree argument = argument_for(named, callee, call);
            if (!argument || (named != node && !is_memory(argument)))
                return unknown_value(type);
            tree value = named == node ? value_of(argument, call) : address_of(argument, call);
            return is_word(TREE_TYPE(value)) ? build_conversion(type, value) : unknown_value(type);
        }
        if (TREE_CODE(node) != MEM_REF)
            return simplified(node);
        tree address = rewritten(TREE_OPERAND(node, 0), without_size);
        if (tree pointer = POINTER_TYPE_P(type) ? iterator_behind(address, call) : NULL_TREE)
            return build_conversion(type, pointer);
        if (!can_load(address))
            return unknown_value(type);
        tree result = copy_node(node);
        TREE_OPERAND(result, 0) = address;
        TREE_THIS_NOTRAP(result) &= is_sure;
        return result;
    }));
}
