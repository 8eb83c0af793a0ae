/* A child that goes on with the loop needs the earlier items to be done.  One like this does not, and so neither waits:

       pid_t child = fork();
       if (child == 0) { execvp(command[0], command); _exit(127); } */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "stream/plan/forks.h"

namespace {

struct fork_search {
    hash_set<tree> functions;
    unsigned forks = 0, returning_children = 0;
};

} // namespace

/* Keeps `zeros` up to date: the registers that have fork's result. */
static void follow_result(gimple *statement, hash_set<tree> *zeros) {
    tree target = gimple_get_lhs(statement);
    if (target && gimple_assign_single_p(statement) && is_gimple_reg(target) &&
        zeros->contains(gimple_assign_rhs1(statement)))
        zeros->add(target);
    else if (target)
        zeros->remove(target);
}

/* The edge that the child takes from a block, or null if that is not known. */
static edge edge_of_child(basic_block block, hash_set<tree> *zeros) {
    gimple *last = gsi_stmt(gsi_last_bb(block));
    gswitch *choice = safe_dyn_cast<gswitch *>(last);
    gcond *test = safe_dyn_cast<gcond *>(last);
    if (choice && zeros->contains(gimple_switch_index(choice)))
        return find_taken_edge(block, build_zero_cst(TREE_TYPE(gimple_switch_index(choice))));
    if (!test || !zeros->contains(gimple_cond_lhs(test)) || TREE_CODE(gimple_cond_rhs(test)) != INTEGER_CST)
        return single_succ_p(block) ? single_succ_edge(block) : NULL;
    tree bound = gimple_cond_rhs(test);
    return find_taken_edge(
        block, fold_build2(gimple_cond_code(test), boolean_type_node, build_zero_cst(TREE_TYPE(bound)), bound));
}

/* The first block past the tests of fork's result. */
static basic_block block_of_child(gcall *call) {
    hash_set<tree> zeros;
    if (gimple_call_lhs(call) && is_gimple_reg(gimple_call_lhs(call)))
        zeros.add(gimple_call_lhs(call));
    basic_block block = gimple_bb(call);
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_next(&at);
    for (auto_bitmap visited; block->index != EXIT_BLOCK && bitmap_set_bit(visited, block->index);) {
        for (; !gsi_end_p(at); gsi_next(&at))
            follow_result(gsi_stmt(at), &zeros);
        edge taken = edge_of_child(block, &zeros);
        if (!taken)
            break;
        block = taken->dest;
        at = gsi_start_bb(block);
    }
    return block;
}

static bool may_come_back(gcall *call) {
    auto_bitmap visited;
    auto_vec<basic_block> pending;
    for (pending.safe_push(block_of_child(call)); !pending.is_empty();) {
        basic_block block = pending.pop();
        if (block->index == EXIT_BLOCK || marker_in(block))
            return true;
        for (edge step : successors(block))
            if (!(step->flags & EDGE_ABNORMAL) && bitmap_set_bit(visited, step->dest->index))
                pending.safe_push(step->dest);
    }
    return false;
}

static void search_block(basic_block block, fork_search *search, vec<tree> *pending) {
    for_each_statement(block, [&](gimple *statement) {
        tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
        if (callee && libc_flags(callee) & CALL_FORKS) {
            search->forks++;
            search->returning_children += may_come_back(as_a<gcall *>(statement));
        } else if (callee && gimple_has_body_p(callee) && !search->functions.add(callee)) {
            pending->safe_push(callee);
        }
    });
}

bool children_stay_out(stream_plan *plan) {
    if (!(plan->parts[SOURCE]->flags & EFFECT_EXTERNAL))
        return false;
    fork_search search;
    auto_vec<tree> pending;
    for (basic_block block : plan->parts[SOURCE]->blocks)
        search_block(block, &search, &pending);
    while (!pending.is_empty()) {
        function *body = DECL_STRUCT_FUNCTION(pending.pop());
        if (!body->cfg)
            continue;
        push_cfun(body);
        basic_block block;
        FOR_EACH_BB_FN (block, body)
            search_block(block, &search, &pending);
        pop_cfun();
    }
    return search.forks && !search.returning_children;
}
