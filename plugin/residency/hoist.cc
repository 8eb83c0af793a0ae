/* The range that a host loop's access covers.  It may be too wide: a guard only ever moves what is on the device.  */
#include "gcc-compat.h"

#include "residency/guards.h"

static const unsigned MOST_SPARSE_PLACES = 32, SPARSE_DISTANCE = 256;

namespace {

/* Of a number, as sizetype expressions that are fixed in the loop.  */
struct bounds {
    tree low, high;
};

struct widener {
    class loop *outer;
    basic_block block;                        /* of the access */
    mutable unsigned HOST_WIDE_INT scale = 1; /* the bytes for a step of the value in hand, up to SPARSE_DISTANCE */
    mutable bool is_far = false;              /* they may lie far apart */
    mutable double places = 1;                /* that it touches, at most */

    bool is_fixed(tree expression) const;
    tree last_trip(class loop *loop) const;
    bool of_evolution(tree evolution, bounds *result) const;
    bool of_value(tree value, bounds *result) const;
    bool of_reference(tree reference, bounds *result) const;
};

tree wrapping(tree expression) {
    return fold_convert(sizetype, rewrite_to_non_trapping_overflow(unshare_expr(expression)));
}

void add_bounds(bounds *sum, bounds term, tree factor) {
    sum->low = size_binop(PLUS_EXPR, sum->low, size_binop(MULT_EXPR, term.low, factor));
    sum->high = size_binop(PLUS_EXPR, sum->high, size_binop(MULT_EXPR, term.high, factor));
}

tree find_unfit(tree *slot, int *, void *loop) {
    if (TREE_CODE(*slot) == SSA_NAME) {
        basic_block definition = gimple_bb(SSA_NAME_DEF_STMT(*slot));
        bool varies = definition && flow_bb_inside_loop_p(static_cast<class loop *>(loop), definition);
        return varies || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(*slot) ? *slot : NULL_TREE;
    }
    return tree_is_chrec(*slot) || (BINARY_CLASS_P(*slot) && tree_could_trap_p(*slot)) ? *slot : NULL_TREE;
}

bool widener::is_fixed(tree expression) const {
    return expression && !walk_tree(&expression, find_unfit, outer, NULL);
}

/* The number of the last trip in which the access may run, or -1.  A loop that means to end some other way may have a
   limit that is too large to multiply.  */
tree widener::last_trip(class loop *loop) const {
    tree most_trips = size_int(HOST_WIDE_INT_1 << 44);
    for (edge exit : get_loop_exit_edges(loop)) {
        tree_niter_desc count;
        if (!number_of_iterations_exit(loop, exit, &count, false))
            continue;
        tree trips = instantiate_scev(loop_preheader_edge(outer), loop, count.niter);
        tree may_be_zero = count.may_be_zero;
        if (COMPARISON_CLASS_P(may_be_zero)) {
            may_be_zero = copy_node(may_be_zero);
            for (int i : {0, 1})
                TREE_OPERAND(may_be_zero, i) =
                    instantiate_scev(loop_preheader_edge(outer), loop, TREE_OPERAND(may_be_zero, i));
        }
        if (!is_fixed(trips) || !is_fixed(may_be_zero))
            continue;
        tree goes_round = size_binop(MINUS_EXPR, size_one_node, fold_convert(sizetype, unshare_expr(may_be_zero)));
        trips = size_binop(MULT_EXPR, size_binop(MIN_EXPR, wrapping(trips), most_trips), goes_round);
        bool is_tested_first = exit->src != block && dominated_by_p(CDI_DOMINATORS, block, exit->src);
        return size_binop(MINUS_EXPR, trips, size_int(is_tested_first));
    }
    return NULL_TREE;
}

bool widener::of_evolution(tree evolution, bounds *result) const {
    if (TREE_CODE(evolution) != POLYNOMIAL_CHREC) {
        if (is_fixed(evolution))
            *result = {.low = wrapping(evolution), .high = wrapping(evolution)};
        return is_fixed(evolution);
    }
    class loop *loop = get_chrec_loop(evolution);
    tree type = TREE_TYPE(evolution), step = CHREC_RIGHT(evolution);
    tree last = flow_bb_inside_loop_p(loop, block) ? last_trip(loop) : NULL_TREE;
    bool may_wrap = TYPE_PRECISION(type) < TYPE_PRECISION(sizetype) && !TYPE_OVERFLOW_UNDEFINED(type);
    if (!last || may_wrap || !is_fixed(step) || !of_evolution(CHREC_LEFT(evolution), result))
        return false;
    places *= tree_fits_uhwi_p(last) ? tree_to_uhwi(last) + 1.0 : MOST_SPARSE_PLACES + 1;
    is_far |= TREE_CODE(step) != INTEGER_CST || absu_hwi(int_cst_value(step)) * scale >= SPARSE_DISTANCE;
    tree moved = fold_convert(ssizetype, size_binop(MULT_EXPR, wrapping(step), last)), none = ssize_int(0);
    add_bounds(result,
               {.low = fold_convert(sizetype, size_binop(MIN_EXPR, moved, none)),
                .high = fold_convert(sizetype, size_binop(MAX_EXPR, unshare_expr(moved), none))},
               size_one_node);
    return true;
}

bool widener::of_value(tree value, bounds *result) const {
    if (TREE_CODE(value) == ADDR_EXPR)
        return of_reference(TREE_OPERAND(value, 0), result);
    if (TREE_CODE(value) != SSA_NAME)
        return of_evolution(value, result);
    tree evolution = analyze_scalar_evolution(block->loop_father, value);
    return of_evolution(instantiate_scev(loop_preheader_edge(outer), block->loop_father, evolution), result);
}

bool widener::of_reference(tree reference, bounds *result) const {
    if (DECL_P(reference))
        return of_evolution(build_fold_addr_expr(reference), result);
    if (TREE_CODE(reference) != MEM_REF && !handled_component_p(reference))
        return false;
    tree inner = TREE_OPERAND(reference, 0), factor = size_one_node, term = size_zero_node;
    switch (TREE_CODE(reference)) {
    case MEM_REF:
        term = fold_convert(sizetype, TREE_OPERAND(reference, 1));
        break;
    case COMPONENT_REF:
        term = TREE_OPERAND(reference, 2) ? NULL_TREE : byte_position(TREE_OPERAND(reference, 1));
        break;
    case IMAGPART_EXPR:
        term = TYPE_SIZE_UNIT(TREE_TYPE(reference));
        break;
    case REALPART_EXPR:
        break;
    case ARRAY_REF:
        term = TREE_OPERAND(reference, 1);
        factor = array_ref_element_size(reference);
        break;
    default:
        return false;
    }
    bounds offset;
    if (TREE_CODE(reference) == COMPONENT_REF && (!term || TREE_CODE(term) != INTEGER_CST))
        return false;
    factor = instantiate_scev(loop_preheader_edge(outer), block->loop_father, factor);
    scale = tree_fits_uhwi_p(factor) ? MIN(tree_to_uhwi(factor), SPARSE_DISTANCE) : SPARSE_DISTANCE;
    bool is_known = is_fixed(factor) && of_value(term, &offset);
    scale = 1;
    if (!is_known || !(TREE_CODE(reference) == MEM_REF ? of_value(inner, result) : of_reference(inner, result)))
        return false;
    add_bounds(result, offset, wrapping(factor));
    return true;
}

} // namespace

bool widen_to_loop(guard *g, class loop *loop, bool *is_sparse) {
    widener state = {.outer = loop, .block = gimple_bb(g->statement)};
    bounds address;
    if (g->call != RUNTIME_HOST_ACCESS || g->ends_lifetime || !state.is_fixed(g->size) ||
        !state.of_value(g->address, &address))
        return false;
    g->address = address.low;
    g->size = size_binop(PLUS_EXPR, size_binop(MINUS_EXPR, address.high, unshare_expr(address.low)), g->size);
    *is_sparse = state.places > 1 && state.places <= MOST_SPARSE_PLACES && state.is_far;
    if (g->use == SPAR_HOST_DISCARDS)
        g->use = SPAR_HOST_WRITES;
    return true;
}
