/* Cuts a function down to what computes the operands of some notes.  Whatever would show outside the function is taken out,
   and GCC's elimination of dead code does the rest.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "effects/region.h"
#include "emit/ssa.h"
#include "loop/lower/spares.h"

/* Appends the function's variables that the place may be in.  A variable-length array is stood for by its pointer.  */
bool is_own_place(tree place, bool is_reference, vec<tree> *objects) {
    if (is_reference && !base_pointer(place)) {
        tree base = get_base_address(place);
        if (auto_var_p(base))
            objects->safe_push(base);
        return auto_var_p(base);
    }
    pointer_trace trace(is_reference ? base_pointer(place) : place);
    bool is_own = trace.roots.is_empty();
    for (tree object : trace.objects) {
        is_own &= auto_var_p(object);
        if (auto_var_p(object))
            objects->safe_push(object);
    }
    if (!trace.untraced)
        return is_own;
    if (TREE_CODE(trace.untraced) != SSA_NAME || !gimple_alloca_call_p(SSA_NAME_DEF_STMT(trace.untraced)))
        return false;
    objects->safe_push(trace.untraced);
    return is_own;
}

static bool is_own(const statement_access &access, vec<tree> *objects) {
    return is_own_place(access.reference ? access.reference : access.pointer, access.reference, objects) &&
           !access.is_inner;
}

static bool can_run_early(gimple *statement) {
    if (is_note(statement) || gimple_alloca_call_p(statement) ||
        gimple_call_builtin_p(statement, BUILT_IN_STACK_SAVE) ||
        gimple_call_builtin_p(statement, BUILT_IN_STACK_RESTORE))
        return true;
    if (is_a<gasm *>(statement) || gimple_has_volatile_ops(statement))
        return false;
    described_accesses made(statement);
    auto_vec<tree> objects;
    for (const statement_access &access : made.all)
        if (access.kind != ACCESS_READ && !is_own(access, &objects))
            return false;
    if (!made.callee || (gimple_call_flags(statement) & ECF_CONST))
        return true;
    for (const state_use &state : made.callee->states)
        if (state.writes)
            return false;
    for (const argument_use &use : made.callee->arguments)
        if (use.is_called || use.is_atomic)
            return false;
    return made.callee->kind == CALL_KNOWN ? !(made.callee->flags & ~CALL_SETS_ERRNO) && !made.callee->result.state
                                           : gimple_call_flags(statement) & ECF_PURE;
}

/* A pointer to a variable that lies in memory may be used by a store that is taken out.  */
static void note_stored_addresses(gimple *statement, hash_set<tree> *spoiled) {
    if (!gimple_assign_single_p(statement) || !gimple_store_p(statement) ||
        !POINTER_TYPE_P(TREE_TYPE(gimple_assign_rhs1(statement))))
        return;
    auto_vec<tree> objects;
    is_own_place(gimple_assign_rhs1(statement), false, &objects);
    if (!objects.is_empty())
        is_own_place(gimple_assign_lhs(statement), true, &objects);
    for (tree object : objects)
        spoiled->add(object);
}

/* Its results become NOTE_UNKNOWN, and the variables that it may write are spoiled.  */
static void take_out(gimple *statement, hash_set<tree> *spoiled) {
    described_accesses made(statement);
    auto_vec<tree> objects;
    for (const statement_access &access : made.all)
        if (access.kind != ACCESS_READ)
            is_own(access, &objects);
    for (tree object : objects)
        spoiled->add(object);
    auto_vec<tree> results;
    tree result;
    ssa_op_iter operands;
    FOR_EACH_SSA_TREE_OPERAND (result, statement, operands, SSA_OP_DEF)
        results.safe_push(result);
    for (tree name : results) {
        gcall *unknown = build_value_note(NOTE_UNKNOWN, {size_int(SSA_NAME_VERSION(name))}, TREE_TYPE(name));
        release_ssa_name(gimple_call_lhs(unknown));
        gimple_call_set_lhs(unknown, name);
        insert_before(statement, unknown);
    }
    if (EDGE_COUNT(gimple_bb(statement)->succs) == 0 && gsi_stmt(gsi_last_bb(gimple_bb(statement))) == statement) {
        gcall *end = gimple_build_call(builtin_decl_explicit(BUILT_IN_UNREACHABLE), 0);
        gimple_call_set_ctrl_altering(end, true);
        insert_before(statement, end);
    }
    remove_statement(statement);
}

/* GCC keeps a call such as exp(x) for the sake of errno.  */
static bool remove_unused_calls() {
    bool any = false;
    for (gimple *statement : statements_of(cfun)) {
        if (!is_gimple_call(statement) || !is_in_libc_table(gimple_call_fndecl(statement)) ||
            stmt_ends_bb_p(statement) || !gimple_vdef(statement) ||
            gimple_call_builtin_p(statement, BUILT_IN_STACK_RESTORE))
            continue;
        tree result = gimple_call_lhs(statement);
        bool is_used = result && (TREE_CODE(result) != SSA_NAME || !has_zero_uses(result));
        for (const statement_access &access : described_accesses(statement).all)
            is_used |= access.kind != ACCESS_READ;
        if (is_used)
            continue;
        remove_statement(statement);
        if (result)
            release_ssa_name(result);
        any = true;
    }
    return any;
}

/* The real loop will end, so an inner loop that computes no place need not run to show it.  */
void remove_dead_code() {
    do {
        repair_ssa();
        for (class loop *loop : *get_loops(cfun))
            if (loop)
                loop->finite_p = true;
        run_pass(make_pass_cd_dce(g));
    } while (remove_unused_calls());
}

static bool needs_unknown(tree value, hash_set<tree> *seen) {
    if (TREE_CODE(value) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(value) || seen->add(value))
        return false;
    gimple *definition = SSA_NAME_DEF_STMT(value);
    use_operand_p use;
    ssa_op_iter operands;
    FOR_EACH_PHI_OR_STMT_USE(use, definition, operands, SSA_OP_USE)
    if (needs_unknown(USE_FROM_PTR(use), seen))
        return true;
    return is_note(definition, NOTE_UNKNOWN);
}

/* A test such as `assert(item)` stays if it guards some place, and can be made.  */
static bool guards_places(basic_block failure, const vec<gcall *> &notes) {
    basic_block block = failure;
    while (single_pred_p(block) && EDGE_COUNT(block->succs) < 2)
        block = single_pred(block);
    gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(block)));
    hash_set<tree> seen;
    if (test && (needs_unknown(gimple_cond_lhs(test), &seen) || needs_unknown(gimple_cond_rhs(test), &seen)))
        return false;
    if (!test || block == failure)
        return true;
    for (gcall *note : notes)
        if (gimple_bb(note) != block && dominated_by_p(CDI_DOMINATORS, gimple_bb(note), block))
            return true;
    return false;
}

static void drop_way_to(basic_block failure) {
    edge way = single_pred_edge(failure);
    while (single_succ_p(way->src))
        way = single_pred_edge(way->src);
    gcond *test = as_a<gcond *>(gsi_stmt(gsi_last_bb(way->src)));
    (way->flags & EDGE_TRUE_VALUE ? gimple_cond_make_false : gimple_cond_make_true)(test);
    update_stmt(test);
}

/* An iteration that ends the process is marked by NOTE_UNSEEN, or else taken to go on.  */
static void settle_failures(const vec<gcall *> &notes) {
    calculate_dominance_info(CDI_DOMINATORS);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        gimple *last = gsi_stmt(gsi_last_bb(block));
        if (EDGE_COUNT(block->succs) > 0 || !last)
            continue;
        if (guards_places(block, notes))
            insert_before(last, build_note_statement(NOTE_UNSEEN, {}));
        else
            drop_way_to(block);
    }
}

gimple *slice_to_notes(const vec<gcall *> &notes, hash_set<tree> *spoiled) {
    auto_vec<gimple *> unwanted;
    for (gimple *statement : statements_of(cfun)) {
        note_stored_addresses(statement, spoiled);
        if (!can_run_early(statement))
            unwanted.safe_push(statement);
    }
    for (gimple *statement : unwanted)
        take_out(statement, spoiled);
    settle_failures(notes);
    remove_dead_code();
    for (gimple *statement : statements_of(cfun))
        if (is_note(statement, NOTE_UNKNOWN))
            return statement;
    return NULL;
}
