#include "gcc-compat.h"

#include "effects/footprints/patterns.h"
#include "stream/plan/formulas.h"
#include "stream/shape/fills.h"

static void find_footprints(stream_plan *plan, const effect &made, vec<footprint> *result) {
    whole_reader reader(plan);
    auto_vec<footprint> found;
    collect_footprints(&reader, made.statement, &found);
    for (const footprint &each : found)
        if (!each.arguments && each.writes == is_write(made) && each.location == made.location &&
            may_be_at(static_cast<const use &>(made), each.address))
            result->safe_push(settled_by_item(plan, each));
}

static tree identity_of(tree value) {
    return is_item_counter(value) ? boolean_true_node : TREE_OPERAND(value, 0);
}

template <typename test> static bool has_items_value(const footprint &made, test is_wanted) {
    auto matches = [&](tree node) { return is_items_value(node) && is_wanted(identity_of(node)); };
    return has_node(made.address, matches) || has_node(made.size, matches);
}

/* Under a condition, a read may be bounded by what its formula does not show. */
static bool is_unguarded(stream_plan *plan, const access_path &read) {
    basic_block block = gimple_bb(read.made.statement);
    while (is_in_inner_loop(plan, block) && is_in_each_iteration(block, block->loop_father))
        block = get_immediate_dominator(CDI_DOMINATORS, block->loop_father->header);
    basic_block innermost = gimple_bb(read.innermost());
    bool is_in_callees_loop = read.statements.length() > 1 && bb_loop_depth(innermost) > 0;
    if (is_in_callees_loop
            ? EDGE_COUNT(innermost->preds) != 1 || single_pred(innermost) != innermost->loop_father->header
            : is_conditional(read))
        return false;
    return plan->next && dominated_by_p(CDI_DOMINATORS, plan->next, block);
}

/* Every fill has a first element. */
static bool may_pass_start(const pattern &bytes, const access_path &read) {
    return bytes.step_count || bytes.varies || !has_fixed_place(read) || read.made.bytes.low > 0;
}

bool reads_apart_from_fills(stream_plan *plan, const reuse &uses) {
    auto_vec<footprint> fills;
    for (const access_path *path : uses.inside) {
        unsigned before = fills.length();
        if (path->made.kind != ACCESS_WRITE || has_fixed_place(*path))
            continue;
        find_footprints(plan, path->made, &fills);
        if (fills.length() == before)
            return false;
    }
    for (const footprint &fill : fills)
        if (!has_items_value(fill, [](tree) { return true; }))
            return false;
    auto is_in_fill = [&](tree value) {
        bool is_found = false;
        for (const footprint &fill : fills)
            is_found |= has_items_value(fill, [&](tree other) { return operand_equal_p(value, other, 0); });
        return is_found;
    };
    for (const access_path *path : uses.inside) {
        auto_vec<footprint> reads;
        if (!is_write(path->made) && !fills.is_empty() && is_unguarded(plan, *path))
            find_footprints(plan, path->made, &reads);
        for (const footprint &read : reads) {
            pattern bytes = pattern_of(read);
            bool is_known = !bytes.is_open && !bytes.is_lost && !bytes.may_overrun &&
                            !has_items_value(read, [](tree value) { return value != boolean_true_node; });
            if (is_known && may_pass_start(bytes, *path) && !has_items_value(read, is_in_fill))
                return true;
        }
    }
    return false;
}
