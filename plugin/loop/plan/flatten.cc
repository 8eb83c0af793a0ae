/* Inlines every call into the iteration and propagates constants, with GCC's own passes but at any -O level.  After that,
   ranges, address spaces and function pointers need no reasoning across calls.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "emit/ssa.h"
#include "loop/plan/chosen-places.h"
#include "loop/plan/plan.h"
#include "options.h"

static void tidy() {
    cleanup_tree_cfg(TODO_update_ssa);
    if (options.gpu)
        split_wide_moves();
    execute_update_addresses_taken();
    if (flag_checking)
        verify_ssa(true, true);
}

/* The pass manager would ask each pass's gate, which says no at -O0.  */
void run_pass(gimple_opt_pass *pass) {
    pass->execute(cfun);
    delete pass;
    tidy();
}

void simplify_iteration() {
    FILE *dump = dump_file;
    set_dump_file(NULL);
    tidy();
    for (auto make :
         {make_pass_ccp, make_pass_forwprop, make_pass_sra_early, make_pass_ccp, make_pass_copy_prop, make_pass_dce})
        run_pass(make(g));
    set_dump_file(dump);
}

static bool is_inlined_from(const gimple *call, const_tree function) {
    for (tree scope = gimple_block(call); scope && TREE_CODE(scope) == BLOCK; scope = BLOCK_SUPERCONTEXT(scope))
        if (BLOCK_ABSTRACT_ORIGIN(scope) == DECL_ORIGIN(function))
            return true;
    return false;
}

/* libc's functions go by their names, even where _FORTIFY_SOURCE gives them bodies.  */
static bool can_inline(const gcall *call, cgraph_node *callee) {
    tree decl = callee->decl;
    function *body = DECL_STRUCT_FUNCTION(decl);
    return callee->has_gimple_body_p() && body && gimple_in_ssa_p(body) && (!DECL_WEAK(decl) || DECL_COMDAT(decl)) &&
           !(fndecl_built_in_p(decl) && DECL_EXTERNAL(decl)) && !stdarg_p(TREE_TYPE(decl)) && !body->calls_setjmp &&
           !DECL_STATIC_CHAIN(decl) && !copy_forbidden(body) && !is_inlined_from(call, decl);
}

/* What alloca takes would pile up in the runner's loop.  */
static bool can_run_inlined(tree callee) {
    for (gimple *statement : statements_of(DECL_STRUCT_FUNCTION(callee)))
        if (gimple_alloca_call_p(statement) && !gimple_call_alloca_for_var_p(as_a<gcall *>(statement)))
            return false;
    return targetm.target_option.can_inline_p(current_function_decl, callee);
}

static unsigned count_statements(function *body) {
    unsigned count = 0;
    basic_block block;
    FOR_EACH_BB_FN (block, body)
        for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
            count++;
    return count;
}

/* The inliner must not complain of an always_inline callee that waits for the next round.  */
static void excuse_calls(cgraph_node *caller) {
    for (cgraph_edge *call = caller->callees; call; call = call->next_callee)
        call->indirect_inlining_edge = true;
}

/* Inlines one level of calls, and returns whether there were any.  *TOO_LARGE says whether some did not fit.  */
static bool inline_calls(bool *too_large, bool will_run = false) {
    cgraph_edge::rebuild_edges();
    cgraph_node *node = cgraph_node::get(current_function_decl);
    excuse_calls(node);
    unsigned size = count_statements(cfun);
    bool any = false;
    auto_vec<tree> late; /* functions of the plugin's, which have no debug information that a copy could refer to */
    for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
        cgraph_node *callee = call->callee->ultimate_alias_target();
        if (!can_inline(call->call_stmt, callee) || (will_run && !can_run_inlined(callee->decl)))
            continue;
        size += count_statements(DECL_STRUCT_FUNCTION(callee->decl));
        *too_large = size > MOST_INLINED_STATEMENTS;
        if (*too_large)
            break;
        if (!gimple_block(call->call_stmt))
            gimple_set_block(call->call_stmt, DECL_INITIAL(current_function_decl));
        call->redirect_callee(callee->create_clone(callee->decl, call->count, false, vNULL, true, node, NULL, NULL));
        call->inline_failed = CIF_OK;
        excuse_calls(call->callee);
        any = true;
        if (DECL_ARTIFICIAL(callee->decl) && !DECL_IGNORED_P(callee->decl))
            DECL_IGNORED_P(*late.safe_push(callee->decl)) = true;
    }
    node->remove_all_references();
    if (any)
        optimize_inline_calls(current_function_decl);
    for (tree function : late)
        DECL_IGNORED_P(function) = false;
    node->remove_callees();
    node->remove_all_references();
    return any;
}

/* Makes each call of a marked loop one of its member function, and each inlined member the sequential loop.  Returns whether
   there were any.  */
static bool run_inner_loops_in_order() {
    bool any = false;
    for (gimple *statement : statements_of(cfun)) {
        const loop_plan *inner = loop_run_by(statement);
        bool is_fold = is_note(statement, NOTE_FOLD);
        tree result = is_fold || is_note(statement, NOTE_MEMBER) ? gimple_call_lhs(statement) : NULL_TREE;
        if (inner && inner->member && !is_inlined_from(statement, inner->member))
            insert_before(statement, gimple_build_call(inner->member, 1, gimple_call_arg(statement, 1)));
        else if (result)
            insert_before(statement, gimple_build_assign(result, is_fold ? note_operand(statement, 0)
                                                                         : build_zero_cst(TREE_TYPE(result))));
        else if (!is_fold && !is_note(statement, NOTE_MEMBER) && !is_note(statement, NOTE_SHARE))
            continue;
        remove_statement(statement);
        any = true;
    }
    repair_ssa();
    return any;
}

static bool has_landing_pads() {
    for (gimple *statement : statements_of(cfun))
        if (lookup_stmt_eh_lp(statement) > 0)
            return true;
    return false;
}

bool inline_calls_for_host(bool keeps_handlers) {
    bool too_large = false;
    do {
        tidy();
        too_large = lang_GNU_CXX() && !keeps_handlers && has_landing_pads();
        remove_instrumentation(lang_GNU_CXX() && keeps_handlers);
        execute_fixup_cfg();
        simplify_iteration();
    } while (!too_large && (inline_calls(&too_large, true) || run_inner_loops_in_order()));
    remove_notes(NOTE_EXTENT);
    remove_notes(NOTE_DEEP_ROWS);
    for (gimple *statement : statements_of(cfun))
        for (const loop_plan *loop : all_loops())
            if (loop->member && is_gimple_call(statement) && gimple_call_fndecl(statement) == loop->member)
                return false;
    return !too_large;
}

/* Returns false if some calls did not fit.  */
static bool flatten(loop_plan *loop) {
    bool has_ranges = needs_ranges(loop->nest->mark), too_large = false, changed;
    do {
        tidy();
        remove_instrumentation(lang_GNU_CXX() && !has_ranges);
        execute_fixup_cfg();
        note_stated_lengths();
        if (is_distributed(loop->nest->mark))
            keep_unused_loads();
        simplify_iteration();
        changed = !too_large && (inline_calls(&too_large) || (has_ranges && unroll_short_loops()) ||
                                 (options.gpu && (spread_pointer_tables() || call_known_targets(loop))) ||
                                 (options.gpu && lang_GNU_CXX() && split_loads_of_chosen_places(loop)) ||
                                 (!has_ranges && run_inner_loops_in_order()));
    } while (changed);
    if (options.gpu)
        split_complex_values();
    return !too_large;
}

void inline_all_calls(loop_plan *loop) {
    loop->is_flat = flatten(loop);
    if (!loop->needs_ranges())
        return;
    replace_variable_length_arrays(loop);
    while (loop->is_flat && options.gpu && call_members_of_inner_loops(loop))
        loop->is_flat = flatten(loop);
}
