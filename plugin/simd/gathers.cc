/* Loads from scattered places with one instruction, where the set has it.  */
#include "gcc-compat.h"

#include "simd/emitter.h"

/* The built-in function takes the values to keep, a base, the indices, a mask and a scale.  */
static tree parameter_type(tree function, int number) {
    return TREE_VALUE(chain_index(number, TYPE_ARG_TYPES(TREE_TYPE(function))));
}

tree emitter::gather_function(const memory_use *access) {
    const route &way = plan->route_of(access);
    if (!way.index || !targetm.vectorize.builtin_gather)
        return NULL_TREE;
    tree data = vector_type(plain_type(TREE_TYPE(access->reference)));
    tree index = TYPE_PRECISION(TREE_TYPE(way.index)) > 32 ? ssizetype : integer_type_node;
    tree function = targetm.vectorize.builtin_gather(data, index, way.scale);
    return function && known_eq(TYPE_VECTOR_SUBPARTS(TREE_TYPE(TREE_TYPE(function))), shape.lanes) ? function
                                                                                                   : NULL_TREE;
}

tree emitter::mask_argument(tree type, tree mask) {
    if (!VECTOR_TYPE_P(type))
        return convert(type, reinterpret(plain_type(build_nonstandard_integer_type(shape.lanes, true)), mask));
    tree number = plain_type(build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(TREE_TYPE(type))), false));
    return reinterpret(type,
                       select(mask, broadcast(number, integer_minus_one_node), broadcast(number, integer_zero_node)));
}

/* Only the first half may be in use.  */
tree emitter::index_argument(tree type, tree indices) {
    if (known_eq(TYPE_VECTOR_SUBPARTS(type), shape.lanes))
        return reinterpret(type, indices);
    tree half = TREE_TYPE(indices), whole = build_vector_type(TREE_TYPE(half), 2 * shape.lanes);
    return reinterpret(
        type, copy_of(build_constructor_va(whole, 2, NULL_TREE, indices, NULL_TREE, copy_of(build_zero_cst(half)))));
}

/* The instruction takes an index to be signed, so an unsigned one is moved down by half its range, and the base up.  */
bundle emitter::gather(const memory_use *access, tree function) {
    const route &way = plan->route_of(access);
    tree type = plain_type(TREE_TYPE(access->reference)), from = plain_type(TREE_TYPE(way.index));
    polynomial base = way.address - skewed(plan, polynomial_of(nest, way.index)) * way.scale;
    bundle indices = spread(value_of(way.index), from, BY_LANE);
    if (TYPE_UNSIGNED(from) && TYPE_PRECISION(from) == 32) {
        indices = apply(BIT_XOR_EXPR, from, from, indices, build_int_cst(from, INT32_MIN));
        base = base + (way.scale << 31);
    }
    bundle bases = make_bundle(axes_of(plan, base), [&](unsigned row, unsigned) { return scalar_of(base, row); });
    unsigned axes = indices.axes | bases.axes;
    bundle mask = state == ALL_LANES ? spread(boolean_true_node, boolean_type_node, BY_LANE) : mask_for_axes(axes);
    return make_bundle(axes, [&](unsigned row, unsigned part) {
        tree found =
            call(function, {build_zero_cst(parameter_type(function, 0)), piece(bases, row, 0),
                            index_argument(parameter_type(function, 2), piece(indices, row, part)),
                            mask_argument(parameter_type(function, 3), piece(mask, row, part)), size_int(way.scale)});
        return reinterpret(vector_type(type), found);
    });
}
