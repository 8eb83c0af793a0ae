/* The part of value_reader that says when control reaches a block.  */
#include "gcc-compat.h"

#include "effects/ranges/values.h"

formula value_reader::case_taken(gswitch *choice, basic_block target) {
    formula index = value(gimple_switch_index(choice));
    if (index == UNKNOWN_FORMULA) {
        edge way = find_edge(gimple_bb(choice), target);
        if (!open_ways.get(way))
            open_ways.put(way, table.any(1));
        return *open_ways.get(way);
    }
    /* The default is taken where no case that leads elsewhere fits.  */
    bool is_default = gimple_switch_default_bb(cfun, choice) == target;
    formula fits = table.constant(0);
    for (unsigned i = 1; i < gimple_switch_num_labels(choice); i++) {
        if ((gimple_switch_label_bb(cfun, choice, i) == target) == is_default)
            continue;
        tree label = gimple_switch_label(choice, i);
        formula below = table.make(SPAR_LESS, index, value(CASE_LOW(label)));
        formula above = table.make(SPAR_LESS, value(CASE_HIGH(label) ? CASE_HIGH(label) : CASE_LOW(label)), index);
        fits = table.either(fits, table.negation(table.either(below, above)));
    }
    return is_default ? table.negation(fits) : fits;
}

/* Whether control leaves a block by WAY, given that it is there.  */
formula value_reader::taken(edge way) {
    if (single_succ_p(way->src))
        return table.constant(1);
    gimple *last = gsi_stmt(gsi_last_bb(way->src));
    if (gswitch *choice = safe_dyn_cast<gswitch *>(last))
        return case_taken(choice, way->dest);
    gcond *branch = safe_dyn_cast<gcond *>(last);
    if (!branch)
        return table.any(1);
    if (!tests.get(way->src)) {
        formula test = read_comparison(gimple_cond_code(branch), gimple_cond_lhs(branch), gimple_cond_rhs(branch));
        tests.put(way->src, test == UNKNOWN_FORMULA ? table.any(1) : test);
    }
    formula test = *tests.get(way->src);
    return way->flags & EDGE_TRUE_VALUE ? test : table.negation(test);
}

/* Whether control reaches BLOCK, given that it has reached the immediate dominator.  */
formula value_reader::entered(basic_block block) {
    if (formula *known = entries.get(block))
        return *known == UNKNOWN_FORMULA ? table.any(1) : *known;
    entries.put(block, UNKNOWN_FORMULA); /* what a cycle of gotos finds */
    basic_block dominator = get_immediate_dominator(CDI_DOMINATORS, block);
    formula some_way = table.constant(0);
    edge way;
    edge_iterator iterator;
    FOR_EACH_EDGE (way, iterator, block->preds)
        if (!dominated_by_p(CDI_DOMINATORS, way->src, block))
            some_way = table.either(some_way, table.both(reached_from(dominator, way->src), taken(way)));
    entries.put(block, some_way);
    return some_way;
}

/* Whether BLOCK runs whenever EARLIER does, and in the same trip of their loop.  */
static bool always_follows(basic_block block, basic_block earlier) {
    class loop *loop = block->loop_father;
    return earlier->loop_father == loop && dominated_by_p(CDI_POST_DOMINATORS, earlier, block) &&
           (!loop_outer(loop) || loop_exits_from_bb_p(loop, loop->header) ||
            dominated_by_p(CDI_DOMINATORS, loop->latch, block));
}

formula value_reader::reached_from(basic_block dominator, basic_block block) {
    if (block == dominator)
        return table.constant(1);
    basic_block equal = block;
    for (basic_block above = block; above != dominator;) {
        above = get_immediate_dominator(CDI_DOMINATORS, above);
        if (always_follows(block, above))
            equal = above;
    }
    if (equal != block)
        return reached_from(dominator, equal);
    return table.both(reached_from(dominator, get_immediate_dominator(CDI_DOMINATORS, block)), entered(block));
}

formula value_reader::reached(basic_block block) {
    return reached_from(single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)), block);
}
