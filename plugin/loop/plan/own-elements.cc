/* An array such as `sum[y][x]`, where y and x are the indices of every inner loop that uses it.  Subscripts that follow
   from an item's number are simply worked out for each item.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "loop/plan/work-groups.h"

/* Null unless VALUE is a function of the item's number alone.  */
static tree value_for_item(tree value, unsigned item, int depth = 0) {
    const int deepest = 12;
    if (TREE_CODE(value) != SSA_NAME || depth > deepest)
        return TREE_CODE(value) == INTEGER_CST ? value : NULL_TREE;
    gimple *definition = SSA_NAME_DEF_STMT(value);
    if (is_note(definition, NOTE_MEMBER))
        return build_int_cst(TREE_TYPE(value), item);
    if (!is_gimple_assign(definition) || gimple_num_ops(definition) > 3)
        return NULL_TREE;
    tree a = value_for_item(gimple_assign_rhs1(definition), item, depth + 1);
    if (!a || gimple_assign_single_p(definition))
        return a;
    tree_code code = gimple_assign_rhs_code(definition);
    tree b = gimple_assign_rhs2(definition) ? value_for_item(gimple_assign_rhs2(definition), item, depth + 1) : a;
    tree folded = !b                               ? b
                  : gimple_assign_rhs2(definition) ? fold_binary(code, TREE_TYPE(value), a, b)
                                                   : fold_unary(code, TREE_TYPE(value), a);
    return folded && TREE_CODE(folded) == INTEGER_CST ? folded : NULL_TREE;
}

namespace {

typedef int_hash<HOST_WIDE_INT, HOST_WIDE_INT_MIN> number_hash;

struct ownership {
    tree object;
    unsigned dimensions = 0; /* a bit for each one, the outermost lowest, that the item's number decides */
    hash_map<number_hash, HOST_WIDE_INT> offset_by_item, item_by_offset;
    auto_vec<std::pair<gimple *, tree *>> references;

    bool is_whole(tree reference) const;
    bool agrees(tree reference, const inner_loop &loop);
    tree shrunk(tree type, unsigned dimension) const;
    tree rebuilt(tree reference, tree own, unsigned *dimension) const;
};

bool ownership::is_whole(tree reference) const {
    return reference == object ||
           (TREE_CODE(reference) == MEM_REF && get_base_address(reference) == object &&
            integer_zerop(TREE_OPERAND(reference, 1)) && types_compatible_p(TREE_TYPE(reference), TREE_TYPE(object)));
}

bool ownership::agrees(tree reference, const inner_loop &loop) {
    auto_vec<tree> subscripts; /* those that apply to the object itself, the last first */
    for (; !is_whole(reference); reference = TREE_OPERAND(reference, 0)) {
        if (!handled_component_p(reference))
            return false;
        if (TREE_CODE(reference) == ARRAY_REF)
            subscripts.safe_push(reference);
        else
            subscripts.truncate(0);
    }
    subscripts.reverse();
    unsigned decided = 0;
    for (unsigned d = 0; d < subscripts.length() && d < HOST_BITS_PER_INT; d++)
        if (TREE_CODE(TREE_OPERAND(subscripts[d], 1)) == SSA_NAME && value_for_item(TREE_OPERAND(subscripts[d], 1), 0))
            decided |= 1u << d;
    if (!decided || (dimensions && dimensions != decided))
        return false;
    dimensions = decided;
    for (unsigned item = 0; item < loop.items; item++) {
        HOST_WIDE_INT offset = 0;
        for (unsigned d = 0; decided >> d; d++) {
            tree index = decided >> d & 1 ? value_for_item(TREE_OPERAND(subscripts[d], 1), item) : integer_zero_node;
            if (!index || !tree_fits_shwi_p(index) || absu_hwi(tree_to_shwi(index)) > INT_MAX)
                return false;
            offset += tree_to_shwi(index) * int_size_in_bytes(TREE_TYPE(subscripts[d]));
        }
        if (!offset_by_item.get(item))
            offset_by_item.put(item, offset);
        if (!item_by_offset.get(offset))
            item_by_offset.put(offset, item);
        if (*offset_by_item.get(item) != offset || *item_by_offset.get(offset) != item)
            return false;
    }
    return true;
}

tree ownership::shrunk(tree type, unsigned dimension) const {
    if (!(dimensions >> dimension))
        return type;
    tree element = shrunk(TREE_TYPE(type), dimension + 1);
    return dimensions >> dimension & 1 ? build_array_type_nelts(element, 1)
                                       : build_array_type(element, TYPE_DOMAIN(type));
}

tree ownership::rebuilt(tree reference, tree own, unsigned *dimension) const {
    if (is_whole(reference))
        return own;
    tree inner = rebuilt(TREE_OPERAND(reference, 0), own, dimension), result = copy_node(reference);
    TREE_OPERAND(result, 0) = inner;
    if (!(dimensions >> *dimension))
        return result;
    TREE_TYPE(result) = TREE_TYPE(TREE_TYPE(inner));
    if (dimensions >> (*dimension)++ & 1)
        TREE_OPERAND(result, 1) = integer_zero_node;
    return result;
}

tree find_object(tree *slot, int *, void *object) {
    return *slot == object ? *slot : NULL_TREE;
}

bool has_address_in_phi(tree object) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
            for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++)
                if (walk_tree(gimple_phi_arg_def_ptr(at.phi(), i), find_object, object, NULL))
                    return true;
    return false;
}

} // namespace

bool keep_elements_private(tree object, const vec<inner_loop> &loops) {
    ownership state;
    state.object = object;
    for (gimple *statement : statements_of(cfun))
        for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
            tree *operand = gimple_op_ptr(statement, i);
            if (!walk_tree(operand, find_object, object, NULL))
                continue;
            const inner_loop *loop = inner_loop_around(loops, gimple_bb(statement));
            bool is_cleared = !loop && i == 0 && state.is_whole(*operand) && gimple_assign_single_p(statement) &&
                              TREE_CODE(gimple_assign_rhs1(statement)) == CONSTRUCTOR;
            if (!is_cleared && !(loop && state.agrees(*operand, *loop)))
                return false;
            state.references.safe_push({statement, operand});
        }
    if (!state.dimensions || has_address_in_phi(object))
        return false;
    tree own = create_tmp_var(state.shrunk(TREE_TYPE(object), 0));
    DECL_NAME(own) = DECL_NAME(object);
    for (const auto &reference : state.references) {
        unsigned dimension = 0;
        *reference.second = state.rebuilt(*reference.second, own, &dimension);
        update_stmt(reference.first);
    }
    return true;
}
