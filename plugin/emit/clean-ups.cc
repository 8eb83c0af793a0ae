#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/calls.h"
#include "effects/region.h"
#include "effects/throws.h"
#include "emit/clean-ups.h"
#include "emit/code.h"
#include "emit/exceptions.h"
#include "emit/landing-pads.h"
#include "emit/normalize.h"
#include "emit/waiting-calls.h"
#include "except.h"

namespace {

struct lost_pad {
    tree function;
    int number;
};

} // namespace

/* The landing pads that these calls are to have, and those around each stream. */
static hash_map<const gimple *, lost_pad> lost_pads;
static hash_map<const annotation *, int> pads_around;

/* Whether an exception at this landing pad would come to a call in this function, such as a destructor's. */
static bool has_clean_ups(int pad) {
    auto_vec<basic_block> pending;
    if (pad > 0)
        pending.safe_push(block_of_landing_pad(pad));
    bool has_call = false;
    for (auto_bitmap seen; !pending.is_empty() && !has_call;) {
        basic_block block = pending.pop();
        if (block->index == EXIT_BLOCK || !bitmap_set_bit(seen, block->index))
            continue;
        for_each_statement(block, [&](gimple *inner) {
            has_call |= is_gimple_call(inner) && !gimple_call_internal_p(inner) &&
                        !gimple_call_builtin_p(inner, BUILT_IN_STACK_RESTORE);
        });
        for (edge step : successors(block))
            pending.safe_push(step->dest);
    }
    return has_call;
}

/* For a call that loses its landing pad: 0, or the number that says that it is in a `noexcept` function. */
static int pad_without_clean_ups(int pad) {
    eh_region region = get_eh_region_from_lp_number(pad);
    while (region && region->type != ERT_MUST_NOT_THROW)
        region = region->outer;
    return region ? -region->index : 0;
}

static bool leads_to_handler(int pad) {
    for (eh_region region = get_eh_region_from_lp_number(pad); region; region = region->outer)
        if (region->type == ERT_TRY)
            return true;
    return false;
}

/* A call at the function's end leads there meanwhile.  The analyses have seen the same destructors on the normal way, but
   they would not have seen a handler that nothing throws to. */
static void keep_alive(int pad) {
    if (leads_to_handler(pad))
        return;
    basic_block last = EXIT_BLOCK_PTR_FOR_FN(cfun);
    gimple_stmt_iterator at = EDGE_COUNT(last->preds)
                                  ? gsi_last_bb(EDGE_PRED(last, 0)->src)
                                  : gsi_last_bb(split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun))));
    gcall *call = gimple_build_call(runtime_function(RUNTIME_KEEPS_PAD), 0);
    gsi_insert_before(&at, call, GSI_SAME_STMT);
    share_landing_pad(call, pad);
}

static void note_pads_around_streams(bitmap kept) {
    for (gimple *statement : statements_of(cfun)) {
        const annotation *mark = marker_annotation(statement, MARKER_BEGIN);
        gresx *resumption = mark && mark->kind == ANNOTATION_STREAM ? find_resumption_of_stream(mark) : NULL;
        if (!resumption)
            continue;
        int pad = lookup_stmt_eh_lp(resumption);
        pads_around.put(mark, pad);
        if (pad > 0)
            bitmap_set_bit(kept, pad);
    }
}

/* The objects of a loop's own body are in its items' frames, and are destroyed from there. */
void drop_needless_landing_pads(bool may_be_unwound) {
    auto_bitmap kept, in_loops;
    if (may_be_unwound) {
        note_pads_around_streams(kept);
        find_blocks_of_loops(ANNOTATION_STREAM, in_loops);
        find_blocks_of_loops(ANNOTATION_LOOP, in_loops);
    }
    for (gimple *statement : statements_of(cfun)) {
        gcall *call = dyn_cast<gcall *>(statement);
        if (!call || !stmt_could_throw_p(cfun, call) || thrown_by(call) != NEVER_THROWS)
            continue;
        int pad = lookup_stmt_eh_lp(call);
        bool waits = pad && may_wait(call);
        if (waits && may_be_unwound && !bitmap_bit_p(in_loops, gimple_bb(call)->index) && has_clean_ups(pad)) {
            lost_pads.put(call, {.function = current_function_decl, .number = pad});
            bitmap_set_bit(kept, pad);
        }
        gimple_call_set_nothrow(call, true);
        remove_stmt_from_eh_lp(call);
        if (waits && pad_without_clean_ups(pad))
            add_stmt_to_eh_lp(call, pad_without_clean_ups(pad));
    }
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        gimple_purge_dead_eh_edges(block);
    unsigned pad;
    bitmap_iterator at;
    EXECUTE_IF_SET_IN_BITMAP (kept, 0, pad, at)
        keep_alive(pad);
    repair_function();
}

/* The landing pad that the call has, or will get back. */
static int pad_of(gcall *call) {
    const lost_pad *lost = lost_pads.get(call);
    return lost && lost->function == current_function_decl ? lost->number : lookup_stmt_eh_lp(call);
}

static void promise_pad(gcall *call, int pad) {
    gimple_call_set_nothrow(call, true);
    lost_pads.put(call, {.function = current_function_decl, .number = pad});
}

bool can_unwind_host_of(const annotation *mark) {
    return pads_around.get(mark);
}

void let_run_throw(const annotation *mark, gcall *run) {
    const int *pad = pads_around.get(mark);
    promise_pad(run, pad ? *pad : 0);
}

/* A clean-up may test a flag that the front end has made. */
static bool may_begin_object(const gimple *statement) {
    tree target = gimple_get_lhs(statement);
    if (target && (has_lifetime(TREE_TYPE(get_base_address(target))) ||
                   (DECL_P(target) && DECL_ARTIFICIAL(target) && TREE_CODE(TREE_TYPE(target)) == BOOLEAN_TYPE)))
        return true;
    return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
           (!is_in_libc_table(gimple_call_fndecl(statement)) ||
            DECL_IS_REPLACEABLE_OPERATOR(gimple_call_fndecl(statement)));
}

/* A call at or after the statement whose landing pad would do for a wait before it; or null. */
static gcall *next_call_with_same_objects(gimple *statement) {
    auto_bitmap seen;
    for (gimple_stmt_iterator at = gsi_for_stmt(statement);
         flag_exceptions && bitmap_set_bit(seen, gsi_bb(at)->index);) {
        for (; !gsi_end_p(at); gsi_next(&at)) {
            gcall *call = dyn_cast<gcall *>(gsi_stmt(at));
            if (call && (stmt_could_throw_p(cfun, call) || may_wait(call)))
                return call;
            if (may_begin_object(gsi_stmt(at)))
                return NULL;
        }
        if (!single_succ_p(gsi_bb(at)) || single_succ(gsi_bb(at))->index == EXIT_BLOCK)
            return NULL;
        at = gsi_start_bb(single_succ(gsi_bb(at)));
    }
    return NULL;
}

bool let_wait_throw(gcall *wait, gimple *next) {
    gcall *neighbour = next_call_with_same_objects(next);
    promise_pad(wait, neighbour ? pad_of(neighbour) : 0);
    return neighbour;
}

/* Returns whether anything has changed. */
static bool restore_call(gcall *call) {
    if (!gimple_call_nothrow_p(call) || !gimple_call_fndecl(call) || !(lost_pads.get(call) || may_wait(call)))
        return false;
    int pad = pad_of(call);
    if (pad > 0 && !block_of_landing_pad(pad))
        pad = pad_without_clean_ups(pad);
    gimple_call_set_nothrow(call, false);
    remove_stmt_from_eh_lp(call);
    share_landing_pad(call, pad);
    return true;
}

static bool remove_if_keeper(gimple *statement) {
    if (!is_gimple_call(statement) || gimple_call_fndecl(statement) != runtime_function(RUNTIME_KEEPS_PAD))
        return false;
    basic_block block = gimple_bb(statement);
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_remove(&at, true);
    gimple_purge_dead_eh_edges(block);
    return true;
}

void restore_landing_pads() {
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (!node->get_fun()->cfg)
            continue;
        push_cfun(node->get_fun());
        free_dominance_info(CDI_DOMINATORS);
        free_dominance_info(CDI_POST_DOMINATORS);
        bool has_changed = false;
        for (gimple *statement : statements_of(cfun))
            has_changed |=
                remove_if_keeper(statement) || (is_gimple_call(statement) && restore_call(as_a<gcall *>(statement)));
        if (has_changed)
            repair_function();
        pop_cfun();
    }
}
