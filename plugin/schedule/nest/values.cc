/* What a nest's integers and addresses are, as polynomials.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "schedule/nest/nest.h"

typedef loop_tree::known_polynomial known_polynomial;

bool may_wrap(tree type) {
    return TYPE_PRECISION(type) < 64 && !TYPE_OVERFLOW_UNDEFINED(type);
}

static bool is_integer(tree type) {
    return (INTEGRAL_TYPE_P(type) && TREE_CODE(type) != BOOLEAN_TYPE) || POINTER_TYPE_P(type);
}

static nest_loop *loop_defining(loop_tree *nest, tree name) {
    basic_block block = gimple_bb(SSA_NAME_DEF_STMT(name));
    return block ? nest->loop_of(block) : NULL;
}

template <typename test> static bool all_operands(gimple *statement, test holds) {
    ssa_op_iter iterator;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND (operand, statement, iterator, SSA_OP_USE)
        if (!holds(operand))
            return false;
    return true;
}

/* The runner's own variables are written in the loop, or else SRA would have left none.  */
static bool can_hoist(loop_tree *nest, gimple *load) {
    tree base = get_base_address(gimple_assign_rhs1(load));
    return is_integer(TREE_TYPE(gimple_assign_lhs(load))) && !nest->unhoistable.contains(load) &&
           !(VAR_P(base) && (!is_global_var(base) || DECL_THREAD_LOCAL_P(base)));
}

bool is_invariant(loop_tree *nest, tree operand) {
    if (TREE_CODE(operand) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(operand))
        return true;
    if (bool *known = nest->invariance.get(operand))
        return *known;
    gimple *source = SSA_NAME_DEF_STMT(operand);
    if (!is_gimple_assign(source))
        return false;
    bool is_inside = loop_defining(nest, operand), loads = gimple_assign_load_p(source);
    bool result = !nest->is_fatal(source) && all_operands(source, [&](tree name) { return is_invariant(nest, name); });
    if (loads && is_inside)
        result = result && can_hoist(nest, source);
    else if (loads)
        result = result && TREE_CODE(get_base_address(gimple_assign_rhs1(source))) == MEM_REF;
    if (result && loads && is_inside)
        nest->hoisted.safe_push(source);
    nest->invariance.put(operand, result);
    return result;
}

/* The `rows[i]` of `rows[i][j]`, if the table stays as it is.  */
static bool is_pointer_to_row(loop_tree *nest, tree name) {
    gimple *load = SSA_NAME_DEF_STMT(name);
    if (nest->hoisted.contains(load))
        return true;
    bool is_row =
        POINTER_TYPE_P(TREE_TYPE(name)) && can_hoist(nest, load) && !nest->is_fatal(load) &&
        all_operands(load, [&](tree operand) { return is_invariant(nest, operand) || is_on_demand(nest, operand); });
    if (is_row)
        nest->hoisted.safe_push(load);
    return is_row;
}

bool is_on_demand(loop_tree *nest, tree name) {
    gimple *source = SSA_NAME_DEF_STMT(name);
    if (nest->inductions.get(name) || is_note(source, NOTE_ROW))
        return true;
    if (!is_gimple_assign(source) || !is_integer(TREE_TYPE(name)))
        return false;
    switch (gimple_assign_rhs_code(source)) {
    CASE_CONVERT:
        return is_integer(TREE_TYPE(gimple_assign_rhs1(source)));
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case NEGATE_EXPR:
    case LSHIFT_EXPR:
    case POINTER_PLUS_EXPR:
    case POINTER_DIFF_EXPR:
    case ADDR_EXPR:
    case SSA_NAME:
        return true;
    default:
        return gimple_assign_load_p(source) && loop_defining(nest, name) &&
               (is_invariant(nest, name) || is_pointer_to_row(nest, name));
    }
}

bool is_fixed_in(loop_tree *nest, tree atom, const nest_loop *loop, const nest_loop *except) {
    if (is_invariant(nest, atom))
        return true;
    if (const nest_loop *counted = nest->loop_counted_by(atom))
        return counted == except || !loop->encloses(counted);
    if (!loop->encloses(loop_defining(nest, atom)))
        return true;
    auto is_fixed = [&](tree name) { return is_fixed_in(nest, name, loop, except); };
    return !nest->inductions.get(atom) && is_on_demand(nest, atom) && all_operands(SSA_NAME_DEF_STMT(atom), is_fixed);
}

bool is_fixed_in(loop_tree *nest, const polynomial &value, const nest_loop *loop, const nest_loop *except) {
    return !value.has_atom([&](tree atom) { return !is_fixed_in(nest, atom, loop, except); });
}

bool is_affine(loop_tree *nest, const polynomial &value) {
    for (const monomial &term : value) {
        unsigned counters = 0;
        for (tree factor : term.factors) {
            const nest_loop *loop = factor ? nest->loop_counted_by(factor) : NULL;
            if (loop ? ++counters > 1 || !loop->is_counted() || !is_affine(nest, loop->distance)
                     : factor && !is_invariant(nest, factor))
                return false;
        }
    }
    return !value.is_too_large;
}

static known_polynomial read_value(loop_tree *nest, tree operand);

static known_polynomial exactly(const polynomial &value) {
    return {.value = value, .is_exact = true};
}

/* For a sum or a product in this type, of which only the low bits may count.  */
static polynomial operand_in(loop_tree *nest, tree type, tree operand) {
    if (!may_wrap(type))
        return polynomial_of(nest, operand);
    return TREE_CODE(operand) == INTEGER_CST ? int_cst_value(operand) : read_value(nest, operand).value;
}

/* Two loads of `image->width` are one atom.  */
static tree first_like(loop_tree *nest, tree name, const polynomial &address) {
    for (const auto &known : nest->hoisted_addresses)
        if (known.first == address && types_compatible_p(TREE_TYPE(known.second), TREE_TYPE(name)))
            return known.second;
    nest->hoisted_addresses.safe_push({address, name});
    return name;
}

static known_polynomial read_operation(loop_tree *nest, tree_code code, tree type, tree first, tree second) {
    known_polynomial result = {.value = 0, .is_exact = !may_wrap(type)};
    switch (code) {
    CASE_CONVERT:
        if (TYPE_PRECISION(type) > TYPE_PRECISION(TREE_TYPE(first)))
            return {.value = polynomial_of(nest, first),
                    .is_exact = TYPE_PRECISION(type) == 64 || !TYPE_UNSIGNED(type) || TYPE_UNSIGNED(TREE_TYPE(first))};
        return {.value = read_value(nest, first).value, .is_exact = TYPE_PRECISION(type) == 64};
    case SSA_NAME:
        return read_value(nest, first);
    case ADDR_EXPR:
        return exactly(address_polynomial(nest, TREE_OPERAND(first, 0)));
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
        result.value = operand_in(nest, type, first) + operand_in(nest, type, second);
        return result;
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
        result.value = operand_in(nest, type, first) - operand_in(nest, type, second);
        return result;
    case NEGATE_EXPR:
        result.value = 0 - operand_in(nest, type, first);
        return result;
    case MULT_EXPR:
        result.value = operand_in(nest, type, first) * operand_in(nest, type, second);
        return result;
    default:
        result.value.is_too_large = code != LSHIFT_EXPR || !tree_fits_uhwi_p(second) || tree_to_uhwi(second) > 30;
        if (!result.value.is_too_large)
            result.value = operand_in(nest, type, first) * (int64_t(1) << tree_to_uhwi(second));
        return result;
    }
}

static known_polynomial read_name(loop_tree *nest, tree name) {
    if (const induction *stepping = nest->inductions.get(name)) {
        induction found = *stepping;
        polynomial step =
            TREE_CODE(found.step) == INTEGER_CST ? int_cst_value(found.step) : polynomial_of(nest, found.step);
        polynomial moved = step * polynomial::of_atom(found.loop->counter);
        polynomial start = polynomial_of(nest, found.start);
        return {.value = found.falls ? start - moved : start + moved, .is_exact = found.is_exact};
    }
    if (SSA_NAME_IS_DEFAULT_DEF(name) || !loop_defining(nest, name) || !is_on_demand(nest, name))
        return exactly(polynomial::of_atom(name));
    gimple *source = SSA_NAME_DEF_STMT(name);
    if (is_note(source, NOTE_ROW)) { /* no load has this address */
        polynomial both = polynomial_of(nest, note_operand(source, 0)) + polynomial_of(nest, note_operand(source, 1));
        return exactly(polynomial::of_atom(first_like(nest, name, both)));
    }
    if (gimple_assign_load_p(source))
        return exactly(
            polynomial::of_atom(first_like(nest, name, address_polynomial(nest, gimple_assign_rhs1(source)))));
    return read_operation(nest, gimple_assign_rhs_code(source), TREE_TYPE(name), gimple_assign_rhs1(source),
                          gimple_assign_rhs2(source));
}

/* The operand may also be an expression that GCC has made of an address's offsets.  */
static known_polynomial read_value(loop_tree *nest, tree operand) {
    if (TREE_CODE(operand) == INTEGER_CST)
        return exactly(TREE_INT_CST_LOW(fold_convert(sizetype, operand)));
    if (TREE_CODE(operand) == ADDR_EXPR)
        return exactly(address_polynomial(nest, TREE_OPERAND(operand, 0)));
    if (TREE_CODE(operand) != SSA_NAME)
        return read_operation(nest, TREE_CODE(operand), TREE_TYPE(operand), TREE_OPERAND(operand, 0),
                              BINARY_CLASS_P(operand) ? TREE_OPERAND(operand, 1) : NULL_TREE);
    if (const known_polynomial *known = nest->polynomials.get(operand))
        return *known;
    known_polynomial found = read_name(nest, operand);
    if (found.value.count > MOST_MONOMIALS / 2 + 2 || found.value.is_too_large)
        found = exactly(polynomial::of_atom(operand));
    nest->polynomials.put(operand, found);
    return found;
}

/* A value that may wrap, as `unsigned` subscripts do, is taken not to if each run can check that.  */
polynomial polynomial_of(loop_tree *nest, tree operand) {
    known_polynomial found = read_value(nest, operand);
    if (found.is_exact)
        return found.value;
    tree type = TREE_TYPE(operand);
    if (TREE_CODE(operand) != SSA_NAME) {
        found.value.is_too_large = true;
        return found.value;
    }
    bool is_checked = !is_invariant(nest, operand) && is_affine(nest, found.value) && TYPE_PRECISION(type) >= 16;
    for (const monomial &term : found.value)
        is_checked &= absu_hwi(term.coefficient) < 1 << 24; /* a hash is meant to wrap */
    if (is_checked)
        nest->ranges.safe_push({.value = found.value,
                                .loop = loop_defining(nest, operand),
                                .low = wi::to_widest(TYPE_MIN_VALUE(type)).to_shwi(),
                                .high = wi::to_widest(TYPE_MAX_VALUE(type)).to_shwi()});
    polynomial result = is_checked ? found.value : polynomial::of_atom(operand);
    nest->polynomials.put(operand, exactly(result));
    return result;
}

polynomial address_polynomial(loop_tree *nest, tree reference) {
    tree_code code = TREE_CODE(reference);
    if (code == MEM_REF)
        return polynomial_of(nest, TREE_OPERAND(reference, 0)) + int_cst_value(TREE_OPERAND(reference, 1));
    if (!handled_component_p(reference))
        return polynomial::of_atom(reference);
    polynomial whole = address_polynomial(nest, TREE_OPERAND(reference, 0));
    if (code == ARRAY_REF)
        return whole +
               (polynomial_of(nest, TREE_OPERAND(reference, 1)) - polynomial_of(nest, array_ref_low_bound(reference))) *
                   polynomial_of(nest, array_ref_element_size(reference));
    if (code == COMPONENT_REF)
        return whole + polynomial_of(nest, component_ref_field_offset(reference)) +
               int_cst_value(DECL_FIELD_BIT_OFFSET(TREE_OPERAND(reference, 1))) / BITS_PER_UNIT;
    whole.is_too_large |= code == ARRAY_RANGE_REF;
    return code == IMAGPART_EXPR ? whole + int_size_in_bytes(TREE_TYPE(reference)) : whole;
}
