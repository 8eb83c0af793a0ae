/* The value of a name, in all rows and lanes.  */
#include "gcc-compat.h"

#include "emit/code.h"
#include "simd/emitter.h"

const bundle *value_table::find(tree name) {
    int *index = newest.get(name);
    return index && *index >= 0 ? &entries[*index].value : NULL;
}

void value_table::add(tree name, const bundle &value) {
    int *index = newest.get(name);
    entries.safe_push({.name = name, .value = value, .hidden = index ? *index : -1});
    newest.put(name, entries.length() - 1);
}

void value_table::forget_since(unsigned mark) {
    while (entries.length() > mark) {
        newest.put(entries.last().name, entries.last().hidden);
        entries.pop();
    }
}

emitter::emitter(loop_tree *nest, function *source, const instruction_set *instructions) : nest(nest), source(source) {
    set = instructions;
    tree ours = DECL_ARGUMENTS(current_function_decl);
    for (tree theirs = DECL_ARGUMENTS(source->decl); theirs; theirs = DECL_CHAIN(theirs), ours = DECL_CHAIN(ours))
        if (tree name = ssa_default_def(source, theirs))
            results.add(name, convert(sizetype, ours));
}

void emitter::emit_invariants() {
    for (gimple *statement : statements_of(source)) {
        tree name = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
        if (name && TREE_CODE(name) == SSA_NAME && is_invariant(nest, name))
            value_of(name);
    }
}

tree emitter::address_of_atom(tree atom) {
    if (!VAR_P(atom) || is_global_var(atom)) {
        mark_addressable(atom);
        return convert(sizetype, copy_of(build_fold_addr_expr(atom)));
    }
    bool existed;
    tree &address = local_addresses.get_or_insert(atom, &existed);
    if (!existed)
        address = array(int_size_in_bytes(TREE_TYPE(atom)));
    return convert(sizetype, unshare_expr(address));
}

bundle emitter::spread(const bundle &value, tree type, unsigned axes) {
    bundle wide = value;
    if (axes & BY_LANE && !(value.axes & BY_LANE)) {
        bundle each =
            make_bundle(value.axes, [&](unsigned row, unsigned) { return broadcast(type, piece(value, row, 0)); });
        wide = make_bundle(value.axes | BY_LANE, [&](unsigned row, unsigned) { return piece(each, row, 0); });
    }
    return make_bundle(axes | wide.axes, [&](unsigned row, unsigned part) { return piece(wide, row, part); });
}

bundle emitter::new_variables(tree type, unsigned axes) {
    return make_bundle(axes, [&](unsigned, unsigned) { return variable(axes & BY_LANE ? vector_type(type) : type); });
}

bundle emitter::variables_of(tree name) {
    if (!variables.find(name))
        variables.add(name, new_variables(plain_type(TREE_TYPE(name)), axes_for(name)));
    return *variables.find(name);
}

void emitter::assign_all(const bundle &targets, const bundle &value, tree type) {
    gcc_assert(!(value.axes & ~targets.axes));
    bundle wide = spread(value, type, targets.axes);
    for_each_piece(targets.axes,
                   [&](unsigned row, unsigned part) { assign(piece(targets, row, part), piece(wide, row, part)); });
}

bundle emitter::apply(tree_code code, tree type, tree from, const bundle &first, const bundle &second,
                      const bundle &third) {
    unsigned axes = first.axes | second.axes | third.axes;
    if (!(axes & BY_LANE))
        return make_bundle(axes, [&](unsigned row, unsigned) {
            return scalar_operation(code, type, piece(first, row, 0), piece(second, row, 0), piece(third, row, 0));
        });
    bool shifts = code == LSHIFT_EXPR || code == RSHIFT_EXPR || code == LROTATE_EXPR || code == RROTATE_EXPR;
    auto widen = [&](const bundle &value) {
        return value.pieces[0] && !(value.axes & BY_LANE)
                   ? spread(value, plain_type(TREE_TYPE(value.pieces[0])), BY_LANE)
                   : value;
    };
    bundle a = widen(first), b = shifts ? second : widen(second), c = widen(third);
    return make_bundle(axes, [&](unsigned row, unsigned part) {
        return vector_operation(code, type, from, piece(a, row, part), piece(b, row, part), piece(c, row, part));
    });
}

bundle emitter::lane_numbers(tree type) {
    tree wrapping = plain_type(TYPE_PRECISION(type) > 32 ? sizetype : unsigned_type_node);
    bundle steps = make_bundle(BY_LANE, [&](unsigned, unsigned part) { return series(wrapping, part * shape.lanes); });
    return apply(NOP_EXPR, type, wrapping, apply(PLUS_EXPR, wrapping, wrapping, steps, convert(wrapping, first_lane)));
}

bundle emitter::value_of(const polynomial &value) {
    bundle sum(size_zero_node);
    for (const monomial &term : value) {
        bundle product(size_int(term.coefficient));
        for (tree atom : term.factors) {
            if (!atom)
                break;
            bundle factor = TREE_CODE(atom) == SSA_NAME
                                ? apply(NOP_EXPR, sizetype, plain_type(TREE_TYPE(atom)), value_of(atom))
                                : address_of_atom(atom);
            product = !product.axes && integer_onep(product.pieces[0])
                          ? factor
                          : apply(MULT_EXPR, sizetype, sizetype, factor, product);
        }
        sum = !sum.axes && integer_zerop(sum.pieces[0]) ? product : apply(PLUS_EXPR, sizetype, sizetype, sum, product);
    }
    return sum;
}

/* The deepest loop whose counter a monomial has.  */
static unsigned depth_of(loop_tree *nest, const monomial &term) {
    unsigned depth = 0;
    for (tree atom : term.factors)
        if (atom && !is_invariant(nest, atom))
            depth = MAX(depth,
                        nest->loop_counted_by(atom) ? nest->loop_counted_by(atom)->depth : unsigned(SPAR_DEEPEST_LOOP));
    return depth;
}

/* For the first lane, unless each has its turn.  What changes least is added up first, so that GCC can move it out of loops.  */
tree emitter::scalar_of(const polynomial &value, unsigned row) {
    tree sum = size_zero_node;
    for (unsigned depth = 0; depth <= SPAR_DEEPEST_LOOP; depth++)
        for (const monomial &term : value) {
            if (depth_of(nest, term) != depth)
                continue;
            tree product = size_int(term.coefficient);
            for (bool is_fixed : {true, false})
                for (tree atom : term.factors) {
                    if (!atom || is_invariant(nest, atom) != is_fixed)
                        continue;
                    if (TREE_CODE(atom) != SSA_NAME)
                        product = times(address_of_atom(atom), product);
                    else if (is_vector_code() && atom == plan->lanes->counter)
                        product = times(first_lane, product);
                    else
                        product = times(piece(value_of(atom), row, 0), product);
                }
            sum = plus(sum, product);
        }
    return sum;
}

bundle emitter::evaluate_induction(tree name) {
    induction stepping = *nest->inductions.get(name);
    tree type = plain_type(TREE_TYPE(name));
    auto as_type = [&](tree operand) {
        return apply(NOP_EXPR, type, plain_type(TREE_TYPE(operand)), value_of(operand));
    };
    bool is_lanes = plan && stepping.loop == plan->lanes;
    bundle trips = is_lanes && !turn ? lane_numbers(type) : as_type(stepping.loop->counter);
    if (is_lanes && plan->skew)
        trips = apply(MINUS_EXPR, type, type, trips,
                      apply(MULT_EXPR, type, type, as_type(plan->rows->counter), build_int_cst(type, plan->skew)));
    bundle moved = integer_onep(stepping.step) ? trips : apply(MULT_EXPR, type, type, trips, as_type(stepping.step));
    return apply(stepping.falls ? MINUS_EXPR : PLUS_EXPR, type, type, value_of(stepping.start), moved);
}

/* An invariant is worked out before it is known whether the program needs it.  */
bundle emitter::evaluate_division(gimple *statement) {
    tree name = gimple_assign_lhs(statement), type = plain_type(TREE_TYPE(name));
    tree_code code = gimple_assign_rhs_code(statement);
    auto divide = [&] {
        return apply(code, type, type, value_of(gimple_assign_rhs1(statement)),
                     value_of(gimple_assign_rhs2(statement)));
    };
    if (is_invariant(nest, name)) {
        tree first = value_of(gimple_assign_rhs1(statement)).pieces[0],
             second = value_of(gimple_assign_rhs2(statement)).pieces[0];
        tree traps = test(EQ_EXPR, second, integer_zero_node);
        if (!TYPE_UNSIGNED(type))
            traps = operate(BIT_IOR_EXPR, boolean_type_node, traps,
                            operate(BIT_AND_EXPR, boolean_type_node, test(EQ_EXPR, second, integer_minus_one_node),
                                    test(EQ_EXPR, first, TYPE_MIN_VALUE(type))));
        return operate(code, type, first, choose(traps, build_one_cst(type), second));
    }
    unsigned axes = axes_for(name);
    if (axes & BY_LANE && TYPE_PRECISION(type) > 32)
        return lane_by_lane(type, axes, [&] { return divide().pieces[0]; });
    if (!(axes & BY_LANE))
        need_lanes();
    return divide();
}

static tree type_for_call(tree type) {
    return POINTER_TYPE_P(type) ? ptr_type_node : TYPE_MAIN_VARIANT(type);
}

tree emitter::scalar_call(gcall *call) {
    auto_vec<tree, 8> arguments;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        arguments.safe_push(
            convert(type_for_call(TREE_TYPE(gimple_call_arg(call, i))), value_of(gimple_call_arg(call, i)).pieces[0]));
    tree result = gimple_call_lhs(call), callee = gimple_call_fndecl(call);
    if (result && vector_function_of(call) == IFN_SQRT)
        return call_internal(IFN_SQRT, plain_type(TREE_TYPE(result)), arguments);
    if (!callee)
        callee =
            copy_of(convert(build_pointer_type(gimple_call_fntype(call)), value_of(gimple_call_fn(call)).pieces[0]));
    gcall *copy = gimple_build_call_vec(callee, arguments);
    gimple_call_set_fntype(copy, gimple_call_fntype(call));
    gimple_call_set_lhs(copy, result ? variable(type_for_call(TREE_TYPE(result))) : NULL_TREE);
    add(copy);
    return result ? convert(plain_type(TREE_TYPE(result)), gimple_call_lhs(copy)) : integer_zero_node;
}

/* Of the lanes that would end the process, the first does.  */
bundle emitter::evaluate_call(gcall *call) {
    tree result = gimple_call_lhs(call), type = plain_type(result ? TREE_TYPE(result) : integer_type_node);
    unsigned axes = 0;
    for (unsigned i = 0; i < gimple_num_ops(call); i++)
        axes |= gimple_op(call, i) ? axes_for(gimple_op(call, i)) : 0;
    if (axes & BY_LANE && has_vector_function(vector_function_of(call), type)) {
        auto_vec<bundle, 3> values;
        for (unsigned i = 0; i < gimple_call_num_args(call); i++)
            values.quick_push(spread(value_of(gimple_call_arg(call, i)), type, BY_LANE));
        return make_bundle(axes, [&](unsigned row, unsigned part) {
            auto_vec<tree, 3> arguments;
            for (const bundle &value : values)
                arguments.quick_push(piece(value, row, part));
            return vector_function(vector_function_of(call), type, arguments);
        });
    }
    need_lanes();
    if (axes & BY_LANE)
        return lane_by_lane(
            type, axes, [&] { return scalar_call(call); }, nest->is_fatal(call));
    if (!axes)
        return scalar_call(call);
    return make_bundle(BY_ROW, [&](unsigned row, unsigned) {
        lane_turn each(this, row);
        return scalar_call(call);
    });
}

bundle emitter::evaluate(gimple *statement) {
    if (gcall *call = dyn_cast<gcall *>(statement))
        return evaluate_call(call);
    if (const memory_use *access = nest->load_of(statement))
        return emit_load(access);
    if (divides_integers(statement))
        return evaluate_division(statement);
    tree first = gimple_assign_rhs1(statement), second = gimple_assign_rhs2(statement),
         third = gimple_assign_rhs3(statement);
    tree_code code = gimple_assign_rhs_code(statement);
    if (code == VIEW_CONVERT_EXPR)
        first = TREE_OPERAND(first, 0);
    else if (gimple_assign_single_p(statement))
        return value_of(first);
    bundle a = value_of(first), b = second ? value_of(second) : bundle(), c = third ? value_of(third) : bundle();
    return apply(code, plain_type(TREE_TYPE(gimple_assign_lhs(statement))), plain_type(TREE_TYPE(first)), a, b, c);
}

bundle emitter::value_of(tree operand) {
    tree type = plain_type(TREE_TYPE(operand));
    if (CONSTANT_CLASS_P(operand))
        return fold_convert(type, operand);
    if (TREE_CODE(operand) == ADDR_EXPR) {
        polynomial address = address_polynomial(nest, TREE_OPERAND(operand, 0));
        return value_of(plan ? skewed(plan, address) : address);
    }
    if (COMPARISON_CLASS_P(operand)) {
        bundle first = value_of(TREE_OPERAND(operand, 0));
        return apply(TREE_CODE(operand), boolean_type_node, plain_type(TREE_TYPE(TREE_OPERAND(operand, 0))), first,
                     value_of(TREE_OPERAND(operand, 1)));
    }
    for (value_table *table : {&implied, &results, &variables})
        if (const bundle *known = table->find(operand))
            return turn && known->axes ? value_in_turn(operand, *known) : *known;
    if (SSA_NAME_IS_DEFAULT_DEF(operand))
        return build_zero_cst(type);
    gimple *statement = SSA_NAME_DEF_STMT(operand);
    if (is_a<gphi *>(statement) && !nest->inductions.get(operand))
        return variables_of(operand);
    bundle value = nest->loop_counted_by(operand) ? lane_numbers(type)
                   : is_a<gphi *>(statement)      ? evaluate_induction(operand)
                                                  : evaluate(statement);
    implied.add(operand, value);
    return value;
}

bundle emitter::test_of(gimple *test, bool is_inverted) {
    bundle first = value_of(gimple_cond_lhs(test)), second = value_of(gimple_cond_rhs(test));
    tree type = plain_type(TREE_TYPE(gimple_cond_lhs(test)));
    tree_code code = gimple_cond_code(test);
    if (is_inverted && !SCALAR_FLOAT_TYPE_P(type))
        return apply(invert_tree_comparison(code, false), boolean_type_node, type, first, second);
    bundle holds = type == boolean_type_node && code == NE_EXPR && integer_zerop(gimple_cond_rhs(test))
                       ? first
                       : apply(code, boolean_type_node, type, first, second);
    return is_inverted ? apply(BIT_NOT_EXPR, boolean_type_node, boolean_type_node, holds) : holds;
}
