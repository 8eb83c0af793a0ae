#include "gcc-compat.h"

#include "effects/region.h"
#include "emit/code.h"

static tree replace_ssa_name(tree *slot, int *, void *data) {
    if (TREE_CODE(*slot) != SSA_NAME)
        return NULL_TREE;
    tree &variable = (*static_cast<vec<tree> *>(data))[SSA_NAME_VERSION(*slot)];
    if (!variable)
        variable = create_tmp_reg(TREE_TYPE(*slot));
    *slot = variable;
    return NULL_TREE;
}

static void replace_ssa_names() {
    auto_vec<tree> variables;
    variables.safe_grow_cleared(num_ssa_names);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            for (unsigned i = 0; i < gimple_num_ops(statement); i++)
                walk_tree(gimple_op_ptr(statement, i), replace_ssa_name, &variables, NULL);
            if (gimple_assign_single_p(statement))
                gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
        }
    }
    for (unsigned i = 1; i < variables.length(); i++)
        if (variables[i])
            release_ssa_name(ssa_name(i));
}

static edge normal_successor(basic_block block) {
    edge out, found = NULL;
    edge_iterator iterator;
    FOR_EACH_EDGE (out, iterator, block->succs) {
        if (out->flags & EDGE_EH)
            continue;
        if (found)
            return NULL;
        found = out;
    }
    return found;
}

static bool is_cleanup_selector(const_tree variable) {
    return variable && VAR_P(variable) && DECL_ARTIFICIAL(variable) && !strncmp(name_of(variable), "finally_tmp", 11);
}

/* Where `test`, which ends `block`, leads after `selection`; null if it tests something else. */
static edge selected_edge(basic_block block, gimple *test, gassign *selection) {
    tree value = gimple_assign_rhs1(selection);
    if (gimple_op(test, 0) != gimple_assign_lhs(selection))
        return NULL;
    if (is_a<gcond *>(test))
        value = fold_build2(gimple_cond_code(test), boolean_type_node, value, gimple_cond_rhs(test));
    return find_taken_edge(block, value);
}

/* GCC may run one copy of a scope's cleanups for all its exits: `selector = n; cleanups; switch (selector)`.
   That joins paths which never meet, so give this one its own copy. */
static void copy_cleanups_after(gassign *selection) {
    basic_block from = gimple_bb(selection), block = from;
    auto_vec<basic_block> cleanups;
    gimple *last;
    do {
        edge next = normal_successor(block);
        if (!next || next->dest->index == EXIT_BLOCK || cleanups.contains(next->dest))
            return;
        cleanups.safe_push(block = next->dest);
        last = gsi_stmt(gsi_last_bb(block));
    } while (!last || !(is_a<gswitch *>(last) || is_a<gcond *>(last)));
    edge taken = selected_edge(block, last, selection);
    if (!taken)
        return;

    basic_block copy = new_block();
    gimple_stmt_iterator end = gsi_last_bb(copy);
    for (basic_block cleanup : cleanups)
        for (gimple_stmt_iterator at = gsi_after_labels(cleanup); !gsi_end_p(at); gsi_next(&at))
            if (gsi_stmt(at) != last)
                gsi_insert_after(&end, gimple_copy(gsi_stmt(at)), GSI_NEW_STMT);
    emit_goto(copy, taken->dest);
    redirect_edge_succ(normal_successor(from), copy);
    gimple_stmt_iterator at = gsi_for_stmt(selection);
    gsi_remove(&at, true);
}

static void separate_cleanups() {
    auto_vec<gassign *> selections;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        gassign *last = safe_dyn_cast<gassign *>(gsi_stmt(gsi_last_nondebug_bb(block)));
        if (last && is_cleanup_selector(gimple_assign_lhs(last)) && TREE_CODE(gimple_assign_rhs1(last)) == INTEGER_CST)
            selections.safe_push(last);
    }
    for (gassign *selection : selections)
        copy_cleanups_after(selection);
}

static void isolate_markers() {
    auto_vec<gimple *> markers;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (is_marker(gsi_stmt(at)))
                markers.safe_push(gsi_stmt(at));
    }
    for (gimple *marker : markers) {
        gimple_stmt_iterator before = gsi_for_stmt(marker);
        gsi_prev(&before);
        if (!gsi_end_p(before))
            split_block(gimple_bb(marker), gsi_stmt(before));
        split_block(gimple_bb(marker), marker);
    }
}

void normalize_function() {
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    replace_ssa_names();
    separate_cleanups();
    delete_unreachable_blocks();
    isolate_markers();
    loops_state_set(LOOPS_NEED_FIXUP);
}

gimple *marker_in(basic_block block) {
    gimple *last = block->index < NUM_FIXED_BLOCKS ? NULL : gsi_stmt(gsi_last_bb(block));
    return last && is_marker(last) ? last : NULL;
}

gimple *marker_in(basic_block block, const annotation *mark, marker_kind kind) {
    gimple *marker = marker_in(block);
    return marker && marker_annotation(marker, kind) == mark ? marker : NULL;
}

static bool remove_exception_edges(basic_block block) {
    gimple *last = gsi_stmt(gsi_last_bb(block));
    return last && remove_stmt_from_eh_lp(last) && gimple_purge_dead_eh_edges(block);
}

/* Returns whether an exception edge was removed. */
static bool collect_blocks(region *result, basic_block entry, const annotation *mark, marker_kind last) {
    struct visit {
        basic_block block;
        unsigned next;
    };
    auto_vec<visit> stack;
    bool removed = false;
    stack.safe_push({entry, 0});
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
            stack.safe_push({out->dest, 0});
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
