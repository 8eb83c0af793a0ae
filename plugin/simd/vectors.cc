#include "gcc-compat.h"

#include "tree-vector-builder.h"

#include "simd/vectors.h"

static tree integer_of(unsigned bits, bool is_unsigned = false) {
    return plain_type(build_nonstandard_integer_type(bits, is_unsigned));
}

static unsigned bits_of(tree vector) {
    return tree_to_uhwi(TYPE_SIZE(TREE_TYPE(vector)));
}

static bool is_truth(tree type) {
    return TREE_CODE(type) == BOOLEAN_TYPE;
}

static bool is_narrow(tree type) {
    return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) < 32;
}

void vector_writer::use_width(unsigned widest_bits) {
    lanes = set->bits / widest_bits;
    mask_type = truth_type_for(vector_of(integer_of(widest_bits)));
}

tree vector_writer::vector_of(tree element) {
    return build_vector_type(element, lanes);
}

tree vector_writer::vector_type(tree type) {
    return is_truth(type) ? mask_type : vector_of(is_narrow(type) ? integer_of(32) : type);
}

tree vector_writer::broadcast(tree type, tree scalar) {
    if (is_truth(type) && CONSTANT_CLASS_P(scalar))
        return integer_zerop(scalar) ? build_zero_cst(mask_type) : build_all_ones_cst(mask_type);
    if (is_truth(type)) {
        tree wide = integer_of(set->bits / lanes), numbers = broadcast(wide, convert(wide, scalar));
        return compare(NE_EXPR, numbers, build_zero_cst(TREE_TYPE(numbers)));
    }
    tree made = build_vector_from_val(vector_type(type), convert(TREE_TYPE(vector_type(type)), scalar));
    return CONSTANT_CLASS_P(made) ? made : copy_of(made);
}

tree vector_writer::series(tree type, int64_t first) {
    tree_vector_builder numbers(vector_type(type), lanes, 1);
    for (unsigned i = 0; i < lanes; i++)
        numbers.quick_push(build_int_cst(TREE_TYPE(vector_type(type)), first + i));
    return numbers.build();
}

/* Masks */

tree vector_writer::change_elements(tree element, tree value) {
    tree type = vector_of(element), from = TREE_TYPE(value);
    if (INTEGRAL_TYPE_P(element) == INTEGRAL_TYPE_P(TREE_TYPE(from)) && bits_of(type) == bits_of(from))
        return reinterpret(type, value);
    if (CONSTANT_CLASS_P(value))
        value = copy_of(value);
    /* GCC 12 takes a vector that goes from double to float and back for unchanged.  */
    if (SCALAR_FLOAT_TYPE_P(element) && SCALAR_FLOAT_TYPE_P(TREE_TYPE(from)) && bits_of(type) > bits_of(from))
        value = operate(PAREN_EXPR, from, value);
    /* GCC's general conversion goes by halves, or by elements, even where one instruction would do.  */
    bool is_of_a_kind = INTEGRAL_TYPE_P(element) == INTEGRAL_TYPE_P(TREE_TYPE(from));
    tree_code code = is_of_a_kind ? NOP_EXPR : INTEGRAL_TYPE_P(element) ? FIX_TRUNC_EXPR : FLOAT_EXPR;
    if (VECTOR_MODE_P(TYPE_MODE(type)) && VECTOR_MODE_P(TYPE_MODE(from)) &&
        supportable_convert_operation(code, type, from, &code))
        return operate(code, type, value);
    if (is_of_a_kind && bits_of(type) > 2 * bits_of(from))
        return change_elements(element, change_elements(integer_of(2 * bits_of(from), TYPE_UNSIGNED(from)), value));
    auto_vec<tree, 1> arguments;
    arguments.quick_push(value);
    return call_internal(IFN_VEC_CONVERT, type, arguments);
}

/* Without mask registers, a mask's elements are as wide as those that it selects.  */
tree vector_writer::mask_for(tree vector, tree mask) {
    tree wanted = truth_type_for(vector), given = TREE_TYPE(mask);
    if (TYPE_MODE(wanted) == TYPE_MODE(given))
        return reinterpret(wanted, mask);
    tree numbers = vector_of(integer_of(bits_of(given)));
    tree changed =
        change_elements(integer_of(bits_of(vector)),
                        operate(VEC_COND_EXPR, numbers, mask, build_all_ones_cst(numbers), build_zero_cst(numbers)));
    return operate(LT_EXPR, wanted, changed, build_zero_cst(TREE_TYPE(changed)));
}

tree vector_writer::compare(tree_code code, tree first, tree second) {
    tree found = operate(code, truth_type_for(TREE_TYPE(first)), first, second);
    return mask_for(vector_of(integer_of(set->bits / lanes)), found);
}

tree vector_writer::select(tree mask, tree if_true, tree if_false) {
    tree type = TREE_TYPE(if_true);
    if (VECTOR_BOOLEAN_TYPE_P(type))
        return either(both(mask, if_true), both(inverse(mask), if_false));
    return operate(VEC_COND_EXPR, type, mask_for(type, mask), if_true, if_false);
}

tree vector_writer::both(tree first, tree second) {
    return operate(BIT_AND_EXPR, mask_type, first, second);
}

tree vector_writer::either(tree first, tree second) {
    return first == second ? first : operate(BIT_IOR_EXPR, mask_type, first, second);
}

tree vector_writer::inverse(tree mask) {
    return operate(BIT_NOT_EXPR, mask_type, mask);
}

void vector_writer::jump_if_any(tree mask, bool is_any, tree label) {
    tree whole = mask;
    if (set->has_mask_registers) {
        whole = reinterpret(integer_of(lanes, true), mask);
    } else if (!set->tests_masks) {
        tree halves = reinterpret(build_vector_type(sizetype, 2), mask);
        auto half = [&](int which) {
            return copy_of(build3(BIT_FIELD_REF, sizetype, halves, bitsize_int(64), bitsize_int(64 * which)));
        };
        whole = operate(BIT_IOR_EXPR, sizetype, half(0), half(1));
    }
    jump_if(is_any ? NE_EXPR : EQ_EXPR, whole, build_zero_cst(TREE_TYPE(whole)), label);
}

/* Arithmetic */

static bool is_shift(tree_code code) {
    return code == LSHIFT_EXPR || code == RSHIFT_EXPR || code == LROTATE_EXPR || code == RROTATE_EXPR;
}

static bool may_overflow(tree_code code) {
    return code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == NEGATE_EXPR || code == LSHIFT_EXPR;
}

static tree_code on_integers(tree_code code) {
    return code == POINTER_PLUS_EXPR ? PLUS_EXPR : code == POINTER_DIFF_EXPR ? MINUS_EXPR : code;
}

static bool converts(tree_code code) {
    return CONVERT_EXPR_CODE_P(code) || code == FLOAT_EXPR || code == FIX_TRUNC_EXPR || code == PAREN_EXPR;
}

/* It may be worked out where the program would not have, so it must not overflow.  */
tree vector_writer::scalar_operation(tree_code code, tree type, tree first, tree second, tree third) {
    code = on_integers(code);
    if (converts(code))
        return convert(type, first);
    if (code == VIEW_CONVERT_EXPR)
        return reinterpret(type, first);
    if (!may_overflow(code) || !INTEGRAL_TYPE_P(type))
        return operate(code, type, first, second, third);
    tree wrapping = integer_of(TYPE_PRECISION(type), true);
    return convert(type, operate(code, wrapping, convert(wrapping, first),
                                 second && !is_shift(code) ? convert(wrapping, second) : second));
}

tree vector_writer::normalized(tree type, tree value) {
    value = reinterpret(vector_type(type), value);
    if (!is_narrow(type))
        return value;
    tree held = TREE_TYPE(value), unused = build_int_cst(integer_type_node, 32 - TYPE_PRECISION(type));
    if (TYPE_UNSIGNED(type))
        return operate(BIT_AND_EXPR, held, value, broadcast(type, TYPE_MAX_VALUE(type)));
    tree wrapping = vector_of(integer_of(32, true));
    return operate(RSHIFT_EXPR, held,
                   reinterpret(held, operate(LSHIFT_EXPR, wrapping, reinterpret(wrapping, value), unused)), unused);
}

tree vector_writer::vector_conversion(tree type, tree from, tree value) {
    if (type == from)
        return value;
    if (is_truth(from))
        return select(value, broadcast(type, build_one_cst(type)), broadcast(type, build_zero_cst(type)));
    if (is_truth(type))
        return compare(NE_EXPR, operate(BIT_AND_EXPR, TREE_TYPE(value), value, build_one_cst(TREE_TYPE(value))),
                       build_zero_cst(TREE_TYPE(value)));
    tree element = TREE_TYPE(vector_type(type));
    /* As a scalar does, so that a negative number wraps.  */
    if (SCALAR_FLOAT_TYPE_P(from) && element == integer_of(32, true))
        value = change_elements(ssizetype, value);
    bool fits = INTEGRAL_TYPE_P(from) && TYPE_PRECISION(from) < TYPE_PRECISION(type) &&
                (TYPE_UNSIGNED(from) || !TYPE_UNSIGNED(type));
    value = change_elements(element, value);
    return fits ? value : normalized(type, value);
}

/* A scalar's shift takes only the low bits of the count.  */
tree vector_writer::shift(tree_code code, tree type, tree value, tree count) {
    tree held = TREE_TYPE(value), counts = TREE_TYPE(count);
    auto constant = [&](int number) {
        return VECTOR_TYPE_P(counts) ? build_vector_from_val(counts, build_int_cst(TREE_TYPE(counts), number))
                                     : build_int_cst(counts, number);
    };
    if (code == LSHIFT_EXPR || code == RSHIFT_EXPR)
        return operate(code, held, value, operate(BIT_AND_EXPR, counts, count, constant(bits_of(held) - 1)));
    if (set->has_mask_registers && !is_narrow(type))
        return operate(code, held, value, count);
    tree rest = operate(MINUS_EXPR, counts, constant(TYPE_PRECISION(type)), count);
    bool is_left = code == LROTATE_EXPR;
    return operate(BIT_IOR_EXPR, held, shift(LSHIFT_EXPR, type, value, is_left ? count : rest),
                   shift(RSHIFT_EXPR, type, value, is_left ? rest : count));
}

/* A quotient of 32-bit integers is exact in doubles, and a lane that divides by 0 does not trap there.  */
tree vector_writer::divide(tree_code code, tree type, tree first, tree second) {
    if (CONSTANT_CLASS_P(second) && !integer_zerop(second))
        return operate(code == EXACT_DIV_EXPR ? TRUNC_DIV_EXPR : code, TREE_TYPE(first), first, second);
    gcc_assert(TYPE_PRECISION(type) <= 32);
    tree real = operate(RDIV_EXPR, vector_of(double_type_node), change_elements(double_type_node, first),
                        change_elements(double_type_node, second));
    tree quotient = vector_conversion(type, double_type_node, real);
    return code == TRUNC_MOD_EXPR
               ? integer_operation(MINUS_EXPR, type, first, integer_operation(MULT_EXPR, type, quotient, second))
               : quotient;
}

tree vector_writer::integer_operation(tree_code code, tree type, tree first, tree second) {
    if (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR || code == EXACT_DIV_EXPR)
        return normalized(type, divide(code, type, first, second));
    if (code == ABS_EXPR || code == ABSU_EXPR)
        return normalized(type, operate(ABSU_EXPR, vector_of(integer_of(bits_of(TREE_TYPE(first)), true)), first));
    bool wraps = may_overflow(code) || code == LROTATE_EXPR || code == RROTATE_EXPR;
    tree held = wraps ? vector_of(integer_of(bits_of(TREE_TYPE(first)), true)) : TREE_TYPE(first);
    first = reinterpret(held, first);
    if (second && VECTOR_TYPE_P(TREE_TYPE(second)))
        second = change_elements(TREE_TYPE(held), second);
    tree result = is_shift(code) ? shift(code, type, first, second) : operate(code, held, first, second);
    return wraps || code == BIT_NOT_EXPR ? normalized(type, result) : result;
}

tree vector_writer::vector_operation(tree_code code, tree type, tree from, tree first, tree second, tree third) {
    code = on_integers(code);
    if (code == COND_EXPR)
        return select(first, second, third);
    if (converts(code) || (code == VIEW_CONVERT_EXPR && INTEGRAL_TYPE_P(type) && INTEGRAL_TYPE_P(from)))
        return vector_conversion(type, from, first);
    if (code == VIEW_CONVERT_EXPR)
        return reinterpret(vector_type(type), first);
    if (is_truth(from) && code != BIT_AND_EXPR && code != BIT_IOR_EXPR && code != BIT_XOR_EXPR &&
        code != BIT_NOT_EXPR) {
        tree number = integer_of(32);
        tree result = vector_operation(code, TREE_CODE_CLASS(code) == tcc_comparison ? type : number, number,
                                       vector_conversion(number, from, first),
                                       second ? vector_conversion(number, from, second) : NULL_TREE, NULL_TREE);
        return TREE_CODE_CLASS(code) == tcc_comparison ? result : vector_conversion(type, number, result);
    }
    if (TREE_CODE_CLASS(code) == tcc_comparison)
        return vector_conversion(type, boolean_type_node, compare(code, first, reinterpret(TREE_TYPE(first), second)));
    if (SCALAR_FLOAT_TYPE_P(type) || is_truth(type))
        return operate(code, vector_type(type), first, second);
    return integer_operation(code, type, first, second);
}

bool vector_writer::has_vector_function(internal_fn function, tree type) {
    return function != IFN_LAST && (function == IFN_FMIN || function == IFN_FMAX ||
                                    direct_internal_fn_supported_p(function, vector_type(type), OPTIMIZE_FOR_SPEED));
}

tree vector_writer::vector_function(internal_fn function, tree type, const vec<tree> &arguments) {
    if (direct_internal_fn_supported_p(function, vector_type(type), OPTIMIZE_FOR_SPEED))
        return call_internal(function, vector_type(type), arguments);
    tree first = arguments[0], second = arguments[1];
    tree better = select(compare(function == IFN_FMIN ? LT_EXPR : GT_EXPR, first, second), first, second);
    return select(compare(UNORDERED_EXPR, second, second), first, better);
}

/* Memory */

tree vector_writer::memory_type(tree type) {
    return vector_of(is_truth(type) ? integer_of(BITS_PER_UNIT, true) : type);
}

tree vector_writer::widened(tree type, tree stored) {
    if (!is_narrow(type))
        return reinterpret(vector_type(type), stored);
    tree numbers = change_elements(integer_of(32), stored);
    return is_truth(type) ? compare(NE_EXPR, numbers, build_zero_cst(TREE_TYPE(numbers))) : numbers;
}

tree vector_writer::narrowed(tree type, tree value) {
    if (!is_narrow(type))
        return value;
    tree stored = memory_type(type), numbers = is_truth(type) ? vector_conversion(integer_of(32), type, value) : value;
    if (set->has_mask_registers)
        return change_elements(TREE_TYPE(stored), numbers);
    unsigned ratio = 32 / bits_of(stored), count = lanes * ratio;
    tree pieces = build_vector_type(TREE_TYPE(stored), count);
    tree_vector_builder picks(build_vector_type(integer_of(bits_of(stored), true), count), count, 1);
    for (unsigned i = 0; i < count; i++)
        picks.quick_push(build_int_cst(integer_of(bits_of(stored), true), i % lanes * ratio));
    tree spread = reinterpret(pieces, numbers),
         gathered = operate(VEC_PERM_EXPR, pieces, spread, spread, picks.build());
    return copy_of(build3(BIT_FIELD_REF, stored, gathered, TYPE_SIZE(stored), bitsize_zero_node));
}

/* Reads nothing before the first lane's element, or after the last one's.  */
tree vector_writer::load_spaced(tree type, tree address, unsigned spacing, tree alias) {
    tree stored = memory_type(type), found = load(stored, address, 0, alias),
         number = integer_of(bits_of(stored), true);
    for (unsigned next = 1; next < spacing; next++) {
        unsigned start = MIN(next * lanes, (lanes - 1) * spacing + 1 - lanes);
        tree_vector_builder picks(vector_of(number), lanes, 1);
        for (unsigned lane = 0; lane < lanes; lane++) {
            unsigned wanted = lane * spacing, kept = next == 1 && wanted < lanes ? wanted : lane;
            picks.quick_push(
                build_int_cst(number, wanted >= start && wanted < start + lanes ? lanes + wanted - start : kept));
        }
        found = operate(VEC_PERM_EXPR, stored, found,
                        load(stored, address, start * bits_of(stored) / BITS_PER_UNIT, alias), picks.build());
    }
    return widened(type, found);
}

bool vector_writer::has_masked_access(tree type) {
    tree stored = memory_type(type);
    if (!VECTOR_MODE_P(TYPE_MODE(stored)) || (is_narrow(type) && tree_to_uhwi(TYPE_SIZE(stored)) < 128))
        return false;
    return direct_internal_fn_supported_p(IFN_MASK_LOAD, tree_pair(stored, truth_type_for(stored)), OPTIMIZE_FOR_SPEED);
}

tree vector_writer::masked_load(tree type, tree address, tree mask, tree alias) {
    tree stored = memory_type(type);
    auto_vec<tree, 4> arguments;
    for (tree argument : {pointer_to(address), build_int_cst(alias, BITS_PER_UNIT), mask_for(stored, mask)})
        arguments.quick_push(argument);
    if (MASKED_LOADS_TAKE_ELSE)
        arguments.quick_push(build_zero_cst(stored));
    return call_internal(IFN_MASK_LOAD, stored, arguments);
}

void vector_writer::masked_store(tree stored, tree address, tree mask, tree alias) {
    auto_vec<tree, 4> arguments;
    for (tree argument :
         {pointer_to(address), build_int_cst(alias, BITS_PER_UNIT), mask_for(TREE_TYPE(stored), mask), stored})
        arguments.quick_push(argument);
    call_internal(IFN_MASK_STORE, NULL_TREE, arguments);
}
