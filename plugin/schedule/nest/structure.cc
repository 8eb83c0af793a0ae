/* Turns the control-flow graph into nested blocks, by its dominator tree.  A *follower* is a basic block that is reached
   by jumps: its code comes after a BLOCK node that holds all of them.  */
#include "gcc-compat.h"

#include "effects/region.h"
#include "schedule/nest/nest.h"

namespace {

struct tree_builder {
    loop_tree *nest;
    auto_vec<basic_block> order; /* each after those that lead to it */
    hash_map<basic_block, node *> blocks;

    bool is_fatal(basic_block block) {
        return bitmap_bit_p(nest->fatal_blocks, block->index);
    }
    bool is_follower(basic_block block);
    basic_block owner_of(basic_block follower, bool *is_around_loop);
    template <typename writer>
    void add_with_followers(sequence *out, basic_block owner, bool around_loop, writer add_inside);
    void add_path(sequence *out, edge path);
    void add_ending(sequence *out, basic_block block);
    void add_statements(sequence *out, basic_block block);
    void add_loop(sequence *out, nest_loop *loop);
    void add_block(sequence *out, basic_block block);
};

bool tree_builder::is_follower(basic_block block) {
    class loop *loop = block->loop_father;
    if (block == loop->header || block == loop->latch)
        return block == loop->latch;
    if (!single_pred_p(block))
        return true;
    edge path = single_pred_edge(block);
    const nest_loop *left = nest->loop_of(path->src);
    if (is_fatal(block) || !left || left->original == loop)
        return false;
    return left->exit != path || loop_outer(left->original) != loop;
}

basic_block tree_builder::owner_of(basic_block follower, bool *is_around_loop) {
    *is_around_loop = false;
    if (follower == follower->loop_father->latch)
        return follower->loop_father->header;
    basic_block owner = get_immediate_dominator(CDI_DOMINATORS, follower);
    for (class loop *loop = owner->loop_father;
         !is_fatal(follower) && loop_outer(loop) && !flow_bb_inside_loop_p(loop, follower); loop = loop_outer(loop)) {
        owner = loop->header;
        *is_around_loop = true;
    }
    return owner;
}

bool jumps_to(node *step, const node *target) {
    bool jumps = step->target && (!target || step->target == target);
    for (node *inner : step->body)
        jumps = jumps || jumps_to(inner, target);
    return jumps;
}

/* Only what lies from the first jump on need be inside.  */
void add_trimmed(sequence *out, node *block) {
    if (!block->body.is_empty() && block->body.last()->target == block)
        block->body.pop();
    unsigned leading = 0;
    while (leading < block->body.length() && !jumps_to(block->body[leading], block))
        out->safe_push(block->body[leading++]);
    block->body.block_remove(0, leading);
    if (!block->body.is_empty())
        out->safe_push(block);
}

template <typename writer>
void tree_builder::add_with_followers(sequence *out, basic_block owner, bool around_loop, writer add_inside) {
    auto_vec<node *> wrappers;
    node *latch = NULL;
    for (basic_block block : order) {
        bool is_around;
        if (!is_follower(block) || owner_of(block, &is_around) != owner || is_around != around_loop)
            continue;
        node *wrapper = nest->new_node(NODE_BLOCK);
        wrapper->follower = block;
        blocks.put(block, wrapper);
        if (!around_loop && block == owner->loop_father->latch)
            latch = wrapper;
        else
            wrappers.safe_push(wrapper);
    }
    if (latch)
        wrappers.safe_push(latch);
    add_inside(wrappers.is_empty() ? out : &wrappers[0]->body);
    for (unsigned i = 0; i < wrappers.length(); i++) {
        sequence *around = i + 1 < wrappers.length() ? &wrappers[i + 1]->body : out;
        add_trimmed(around, wrappers[i]);
        add_block(around, wrappers[i]->follower);
    }
}

void tree_builder::add_path(sequence *out, edge path) {
    basic_block target = path->dest;
    if (target->index == EXIT_BLOCK)
        return;
    bool is_header = target == target->loop_father->header,
         goes_round = path == (is_header ? loop_latch_edge(target->loop_father) : NULL);
    bool has_copies = false;
    for_each_copy(nest, path, [&](tree, tree) { has_copies = true; });
    if (has_copies && is_header == goes_round) {
        out->safe_push(nest->new_node(NODE_COPIES));
        out->last()->path = path;
    }
    if (is_follower(target)) {
        out->safe_push(nest->new_node(NODE_JUMP));
        out->last()->target = *blocks.get(target);
    } else if (!goes_round) {
        add_block(out, target);
    }
}

/* The arm that leaves, or that is only a jump, goes inside the IF.  */
void tree_builder::add_ending(sequence *out, basic_block block) {
    const nest_loop *loop = nest->loop_of(block);
    if (loop && loop->exit && loop->exit->src == block)
        return add_path(out, EDGE_SUCC(block, EDGE_SUCC(block, 0) == loop->exit));
    if (EDGE_COUNT(block->succs) < 2) {
        if (single_succ_p(block))
            add_path(out, single_succ_edge(block));
        return;
    }
    edge inside, rest;
    extract_true_false_edges_from_block(block, &inside, &rest);
    auto rank = [&](edge path) {
        return 4 * is_fatal(path->dest) + 2 * (loop && loop_exit_edge_p(loop->original, path)) +
               is_follower(path->dest);
    };
    node *choice = nest->new_node(NODE_IF);
    choice->statement = gsi_stmt(gsi_last_bb(block));
    choice->is_inverted = rank(rest) > rank(inside);
    if (choice->is_inverted)
        std::swap(inside, rest);
    out->safe_push(choice);
    add_path(&choice->body, inside);
    add_path(out, rest);
}

void tree_builder::add_statements(sequence *out, basic_block block) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        gimple *statement = gsi_stmt(at);
        tree result = gimple_get_lhs(statement);
        if (!(is_gimple_assign(statement) || is_gimple_call(statement)) || gimple_clobber_p(statement) ||
            (result && TREE_CODE(result) == SSA_NAME && (is_on_demand(nest, result) || is_invariant(nest, result))))
            continue;
        out->safe_push(nest->new_node(NODE_STATEMENT));
        out->last()->statement = statement;
    }
    add_ending(out, block);
}

void tree_builder::add_loop(sequence *out, nest_loop *loop) {
    basic_block header = loop->original->header;
    node *made = nest->new_node(NODE_LOOP);
    made->loop = loop;
    add_with_followers(&made->body, header, false, [&](sequence *inside) { add_statements(inside, header); });
    out->safe_push(made);
    if (loop->exit)
        add_path(out, loop->exit);
}

void tree_builder::add_block(sequence *out, basic_block block) {
    if (block == block->loop_father->header)
        add_with_followers(out, block, true, [&](sequence *inside) { add_loop(inside, nest->loop_of(block)); });
    else
        add_with_followers(out, block, false, [&](sequence *inside) { add_statements(inside, block); });
}

} // namespace

void build_tree(loop_tree *nest) {
    tree_builder builder;
    builder.nest = nest;
    auto_vec<int> numbers;
    numbers.safe_grow(last_basic_block_for_fn(cfun));
    int count = pre_and_rev_post_order_compute(NULL, numbers.address(), false);
    for (int i = 0; i < count; i++)
        builder.order.safe_push(BASIC_BLOCK_FOR_FN(cfun, numbers[i]));
    builder.add_block(&nest->root, single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
}
