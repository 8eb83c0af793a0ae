#include "gcc-compat.h"

#include "effects/region.h"
#include "effects/throws.h"

gimple *marker_in(basic_block block) {
    gimple *last = block->index < NUM_FIXED_BLOCKS ? NULL : gsi_stmt(gsi_last_bb(block));
    return last && is_marker(last) ? last : NULL;
}

gimple *marker_in(basic_block block, const annotation *mark, marker_kind kind) {
    gimple *marker = marker_in(block);
    return marker && marker_annotation(marker, kind) == mark ? marker : NULL;
}

basic_block find_marker(const annotation *mark, marker_kind kind) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        if (marker_in(block, mark, kind))
            return block;
    return NULL;
}

static bool remove_exception_edges(basic_block block) {
    gimple *last = gsi_stmt(gsi_last_bb(block));
    return last && !lang_GNU_CXX() && remove_stmt_from_eh_lp(last) && gimple_purge_dead_eh_edges(block);
}

/* Returns whether an exception edge was removed. */
static bool collect_blocks(region *result, basic_block entry, const annotation *mark, marker_kind last) {
    struct visit {
        basic_block block;
        unsigned next;
    };
    auto_vec<visit> stack;
    bool removed = false;
    stack.safe_push({.block = entry, .next = 0});
    bitmap_set_bit(result->members, entry->index);
    while (!stack.is_empty()) {
        visit &top = stack.last();
        if (top.next == 0)
            removed |= remove_exception_edges(top.block);
        if (top.next == EDGE_COUNT(top.block->succs)) {
            result->blocks.safe_push(stack.pop().block);
            continue;
        }
        /* The last successor first, so that the final order follows the source. */
        edge out = EDGE_SUCC(top.block, EDGE_COUNT(top.block->succs) - ++top.next);
        if (out->flags & EDGE_ABNORMAL)
            continue;
        if (marker_in(out->dest, mark, last) || marker_in(out->dest, mark, MARKER_END) ||
            out->dest->index == EXIT_BLOCK)
            result->exits.safe_push(out);
        else if (bitmap_set_bit(result->members, out->dest->index))
            stack.safe_push({.block = out->dest, .next = 0});
    }
    result->blocks.reverse();
    return removed;
}

static const char *tied_to_function(gimple *statement) {
    if (const gasm *assembly = dyn_cast<gasm *>(statement))
        return gimple_asm_nlabels(assembly) ? "asm goto" : NULL;
    if (const glabel *label = dyn_cast<glabel *>(statement))
        return FORCED_LABEL(gimple_label_label(label)) ? "&&label" : NULL;
    if (computed_goto_p(statement))
        return "goto *";
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (!callee)
        return NULL;
    if (gimple_call_flags(statement) & ECF_RETURNS_TWICE)
        return strstr(name_of(callee), "setjmp") ? "setjmp" : name_of(callee);
    if (!fndecl_built_in_p(callee, BUILT_IN_NORMAL))
        return NULL;
    switch (DECL_FUNCTION_CODE(callee)) {
    CASE_BUILT_IN_ALLOCA:
        return gimple_call_alloca_for_var_p(as_a<gcall *>(statement)) ? NULL : "alloca";
    case BUILT_IN_SETJMP_SETUP:
        return "setjmp";
    case BUILT_IN_VA_START:
        return "va_start";
    case BUILT_IN_APPLY_ARGS:
    case BUILT_IN_VA_ARG_PACK:
    case BUILT_IN_RETURN_ADDRESS:
    case BUILT_IN_FRAME_ADDRESS:
        return name_of(callee);
    default:
        return NULL;
    }
}

static bool check_statements(basic_block block, const annotation *mark) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (const char *construct = tied_to_function(gsi_stmt(at))) {
            error_at(gimple_has_location(gsi_stmt(at)) ? gimple_location(gsi_stmt(at)) : mark->location,
                     "%qs cannot be used in an annotated loop, whose body leaves its function; move it into a callee "
                     "or out of the loop",
                     construct);
            return false;
        }
    return true;
}

static bool check_entrances(const region *blocks, basic_block block, const annotation *mark) {
    edge in;
    edge_iterator iterator;
    FOR_EACH_EDGE (in, iterator, block->preds) {
        if (region_has(blocks, in->src))
            continue;
        auto_diagnostic_group group;
        error_at(in->goto_locus != UNKNOWN_LOCATION ? in->goto_locus : mark->location,
                 "a jump enters an annotated loop from outside; enter it at its start");
        inform(mark->location, "the loop is annotated here");
        return false;
    }
    return true;
}

/* With a setjmp elsewhere in the function, each call has an edge to it, which a copy of the call cannot keep. */
static void remove_abnormal_edges(basic_block block) {
    for (unsigned i = EDGE_COUNT(block->succs); i--;)
        if (EDGE_SUCC(block, i)->flags & EDGE_ABNORMAL)
            remove_edge(EDGE_SUCC(block, i));
    gcall *call = safe_dyn_cast<gcall *>(gsi_stmt(gsi_last_bb(block)));
    if (call && !gimple_call_noreturn_p(call))
        gimple_call_set_ctrl_altering(call, false);
}

bool find_region(region *result, basic_block entry, const annotation *mark, marker_kind last) {
    if (collect_blocks(result, entry, mark, last))
        delete_unreachable_blocks();
    for (basic_block block : result->blocks)
        if (!check_statements(block, mark))
            return false;
    for (basic_block block : result->blocks) {
        if (block != entry && !check_entrances(result, block, mark))
            return false;
        remove_abnormal_edges(block);
    }
    return true;
}

bool only_abandons(edge step) {
    return step->flags & EDGE_EH && thrown_by(gsi_stmt(gsi_last_bb(step->src))) == NEVER_THROWS;
}

void find_fatal_blocks(bitmap fatal, bool counts_throws) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        bitmap_set_bit(fatal, block->index);
    auto_vec<basic_block> pending;
    FOR_EACH_BB_FN (block, cfun) {
        gcall *last = counts_throws ? safe_dyn_cast<gcall *>(gsi_stmt(gsi_last_bb(block))) : NULL;
        if (last && is_seen_to_throw(last) && bitmap_clear_bit(fatal, block->index))
            pending.safe_push(block);
    }
    for (pending.safe_push(EXIT_BLOCK_PTR_FOR_FN(cfun)); !pending.is_empty();)
        for (edge step : predecessors(pending.pop()))
            if (!only_abandons(step) && bitmap_clear_bit(fatal, step->src->index))
                pending.safe_push(step->src);
}
