/* A function as it is written is entered, and returns, with nothing on the device, so anyone may call it.  Where data may
   be there across a call, the callee gets a second version, which takes the data as it finds it and leaves it so.

   In both, a variable says whether the thread has data on the device, and each guard is skipped while it has none.  */
#include "gcc-compat.h"

#include "effects/region.h"
#include "effects/summaries/note.h"
#include "emit/abi.h"
#include "emit/interposers.h"
#include "emit/ssa.h"
#include "emit/twin-symbols.h"
#include "loop/loop.h"
#include "options.h"
#include "residency/callees.h"
#include "residency/far-calls.h"
#include "residency/guarded-blocks.h"
#include "residency/guards.h"
#include "residency/residency.h"

static hash_map<cgraph_node *, cgraph_node *> keeping_versions;
static vec<cgraph_node *> unguarded_versions;
static bool has_guarded_blocks; /* which may stay on other ranks past any guard */

static cgraph_node *keeping_version(cgraph_node *function) {
    if (cgraph_node **known = keeping_versions.get(function))
        return *known;
    cgraph_node *version = function->create_version_clone_with_body(vNULL, NULL, NULL, NULL, NULL, "resident");
    keeping_versions.put(function, version);
    unguarded_versions.safe_push(version);
    return version;
}

namespace {

struct placed_guard {
    guard what;
    class loop *before; /* null: before its statement */
};

struct function_guards {
    bool keeps_data, starts_loops;
    auto_bitmap entered_with_data; /* blocks */
    hash_set<class loop *> starting_loops;
    auto_vec<placed_guard> guards;
    auto_vec<gcall *> starts, seen_calls;
    tree has_data = create_tmp_reg(integer_type_node, "has_data");

    void find_guards(gimple *statement, vec<guard> *found) const;
    void place(guard g);
    bool walk_block(basic_block block, bool may_have_data, bool is_final);
    void plan();
    void insert(const guard &g, gimple *statement);
    void redirect_calls();
    void apply();
};

bool leaves_data(const gimple *statement) {
    cgraph_node *callee = seen_callee(statement);
    return starts_kernel(statement) || calls_resident_twin(statement) || (callee && may_start_loops(callee));
}

void function_guards::find_guards(gimple *statement, vec<guard> *found) const {
    if (starts_kernel(statement))
        return;
    add_operand_guards(statement, starts_loops, found);
    if (is_gimple_call(statement) && !seen_callee(statement))
        add_call_guards(as_a<gcall *>(statement), found);
    if (is_a<greturn *>(statement) && !keeps_data)
        found->safe_push(guard_on_everything(statement, SPAR_HOST_WRITES, "a return to a caller that may be unknown"));
    else if (starts_loops)
        add_lifetime_guards(statement, found);
}

/* Before the outermost loop that starts no kernel, and in which its range can be told.  */
void function_guards::place(guard g) {
    if (options.report && !only_others_start_loops(cgraph_node::get(current_function_decl)))
        report_guard(g);
    placed_guard best = {.what = g, .before = NULL};
    for (class loop *loop = gimple_bb(g.statement)->loop_father; loop_outer(loop) && !starting_loops.contains(loop);
         loop = loop_outer(loop)) {
        guard wide = g;
        bool is_sparse;
        if ((loop_preheader_edge(loop)->flags & EDGE_COMPLEX) || !widen_to_loop(&wide, loop, &is_sparse))
            break;
        if (!is_sparse || !options.gpu)
            best = {.what = wide, .before = loop};
    }
    guards.safe_push(best);
}

/* Returns whether data may be on the device at the end.  */
bool function_guards::walk_block(basic_block block, bool may_have_data, bool is_final) {
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at)) {
        gimple *statement = gsi_stmt(at);
        auto_vec<guard> found;
        if (may_have_data)
            find_guards(statement, &found);
        for (const guard &g : found) {
            if (is_final && may_have_data)
                place(g);
            may_have_data &= has_guarded_blocks || !empties_device(g);
        }
        cgraph_node *callee = seen_callee(statement);
        if (is_final && (callee ? may_start_loops(callee) || (may_have_data && may_touch_memory(callee))
                                : calls_resident_twin(statement)))
            seen_calls.safe_push(as_a<gcall *>(statement));
        if (is_final && starts_kernel(statement))
            starts.safe_push(as_a<gcall *>(statement));
        may_have_data |= leaves_data(statement);
    }
    return may_have_data;
}

void function_guards::plan() {
    auto_vec<basic_block> pending;
    basic_block block;
    if (keeps_data)
        bitmap_set_bit(entered_with_data, single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun))->index);
    FOR_EACH_BB_REVERSE_FN (block, cfun)
        pending.safe_push(block);
    while (!pending.is_empty()) {
        block = pending.pop();
        if (!walk_block(block, bitmap_bit_p(entered_with_data, block->index), false))
            continue;
        for (edge out : successors(block))
            if (out->dest->index != EXIT_BLOCK && bitmap_set_bit(entered_with_data, out->dest->index))
                pending.safe_push(out->dest);
    }
    for (gimple *statement : statements_of(cfun))
        for (class loop *loop = gimple_bb(statement)->loop_father; loop && leaves_data(statement);
             loop = loop_outer(loop))
            starting_loops.add(loop);
    FOR_EACH_BB_FN (block, cfun)
        walk_block(block, bitmap_bit_p(entered_with_data, block->index), true);
}

tree place_in_source(const gimple *statement) {
    expanded_location place =
        expand_location(LOCATION_LOCUS(gimple_location(statement)) > BUILTINS_LOCATION ? gimple_location(statement)
                                                                                       : cfun->function_end_locus);
    char line[16];
    sprintf(line, ":%d", place.line);
    const char *text = ACONCAT((place.file ? place.file : "", line, NULL));
    return build_string_literal(strlen(text) + 1, text);
}

/* The arguments of spar_host_calls.  */
void describe_call(const gcall *call, gimple *before, vec<tree> *arguments) {
    unsigned count = gimple_call_num_args(call);
    tree values = create_tmp_var(build_array_type_nelts(size_type_node, count + 1), "arguments");
    TREE_ADDRESSABLE(values) = true;
    for (unsigned i = 0; i < count; i++) {
        tree given = gimple_call_arg(call, i);
        tree value = POINTER_TYPE_P(TREE_TYPE(given))
                         ? value_before(before, fold_convert(size_type_node, unshare_expr(given)))
                         : build_int_cst(size_type_node, SPAR_NO_POINTER);
        insert_before(before, gimple_build_assign(
                                  build4(ARRAY_REF, size_type_node, values, size_int(i), NULL_TREE, NULL_TREE), value));
    }
    tree callee =
        define_variable("spar_callee", abi_constant<spar_host_callee>({
                                           {&spar_host_callee::key, word(key_of_symbol(gimple_call_fndecl(call)))},
                                           {&spar_host_callee::argument_count, word(count)},
                                           {&spar_host_callee::state, null_pointer_node},
                                       }));
    arguments->safe_push(build_fold_addr_expr(callee));
    arguments->safe_push(build_fold_addr_expr(values));
    watch_heap();
}

/* The call's size becomes a variable, which the guard sets to what is left for the host.  */
tree make_size_variable(gcall *call) {
    tree size = create_tmp_reg(size_type_node, "left");
    insert_before(call, gimple_build_assign(size, NOP_EXPR, gimple_call_arg(call, 2)));
    gimple_call_set_arg(call, 2, size);
    update_stmt(call);
    return size;
}

void function_guards::insert(const guard &g, gimple *statement) {
    tree result = is_bulk(g) ? make_size_variable(as_a<gcall *>(statement)) : has_data;
    basic_block taken = insert_if(statement, NE_EXPR, has_data, integer_zero_node);
    gimple *end = gimple_build_nop();
    append_statement(taken, end, g.statement);
    if (options.gpu)
        insert_before(end, gimple_build_call(runtime_function(RUNTIME_HOST_IS_AT), 1, place_in_source(g.statement)));
    auto_vec<tree> arguments;
    for (tree operand : {g.address, g.size, g.operand})
        if (operand)
            arguments.safe_push(value_before(end, fold_convert(g.call == RUNTIME_HOST_FILLS && arguments.length() == 2
                                                                   ? integer_type_node
                                                                   : size_type_node,
                                                               operand)));
    if (g.call == RUNTIME_HOST_CALLS)
        describe_call(as_a<gcall *>(statement), end, &arguments);
    else if (g.call != RUNTIME_HOST_READS_STRING && g.call != RUNTIME_HOST_WAITS && !is_bulk(g))
        arguments.safe_push(build_int_cst(integer_type_node, g.use));
    gcall *call = gimple_build_call_vec(runtime_function(g.call), arguments);
    gimple_call_set_lhs(call, result);
    insert_before(end, call);
    remove_statement(end);
}

void function_guards::redirect_calls() {
    for (gcall *call : starts) {
        if (runs_marked_loop(call))
            gimple_call_set_fndecl(call, runtime_function(RUNTIME_LOOP_START));
        gimple_call_set_fntype(call, TREE_TYPE(gimple_call_fndecl(call)));
        gimple_call_set_lhs(call, has_data);
        update_stmt(call);
    }
    for (gcall *call : seen_calls) {
        cgraph_node *callee = seen_callee(call);
        if (!callee || may_start_loops(callee))
            insert_before(call, gimple_build_assign(has_data, integer_one_node));
        if (!callee)
            continue;
        gimple_call_set_fndecl(call, keeping_version(callee)->decl);
        update_stmt(call);
    }
}

tree copy_name(tree *slot, int *, void *statement) {
    if (TREE_CODE(*slot) == SSA_NAME) {
        gimple *copy = gimple_build_assign(make_ssa_name(TREE_TYPE(*slot)), *slot);
        insert_before(static_cast<gimple *>(statement), copy);
        *slot = gimple_assign_lhs(copy);
    }
    return NULL_TREE;
}

/* After a loop that gets a second version, its values have new names.  GCC puts those into statements, but not into a guard that is yet to be inserted, so the guard takes its operands from copies that stand where it will.  */
void pin_operands(guard *g, gimple *statement) {
    for (tree *operand : {&g->address, &g->size, &g->operand}) {
        *operand = unshare_expr(*operand);
        walk_tree(operand, copy_name, statement, NULL);
    }
}

void function_guards::apply() {
    hash_map<class loop *, gimple *> anchors;
    auto_vec<class loop *> guarded_loops;
    for (const placed_guard &placed : guards) {
        class loop *around = gimple_bb(placed.what.statement)->loop_father;
        if (placed.before && !anchors.get(placed.before)) {
            gimple *anchor = gimple_build_nop();
            append_statement(split_edge(loop_preheader_edge(placed.before)), anchor, placed.what.statement);
            anchors.put(placed.before, anchor);
        } else if (!placed.before && loop_outer(around) && !starting_loops.contains(around) &&
                   !guarded_loops.contains(around)) {
            guarded_loops.safe_push(around);
        }
    }
    auto place_of = [&](const placed_guard &placed) {
        return placed.before ? *anchors.get(placed.before) : placed.what.statement;
    };
    if (!guarded_loops.is_empty() && optimize) {
        for (placed_guard &placed : guards)
            pin_operands(&placed.what, place_of(placed));
        rewrite_into_loop_closed_ssa(NULL, TODO_update_ssa);
    }
    auto_vec<gcond *> tests;
    for (class loop *loop : guarded_loops)
        add_unguarded_version(loop, &tests);
    for (gcond *test : tests) {
        gimple_cond_set_condition(test, NE_EXPR, has_data, integer_zero_node);
        update_stmt(test);
    }
    for (const placed_guard &placed : guards)
        insert(placed.what, place_of(placed));
    redirect_calls();
    gsi_insert_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)),
                                 gimple_build_assign(has_data, build_int_cst(integer_type_node, keeps_data)));
}

void guard_function(cgraph_node *function, bool keeps_data) {
    push_cfun(function->get_fun());
    delete_unreachable_blocks();
    call_for_large_moves();
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    function_guards state;
    state.keeps_data = keeps_data;
    state.starts_loops = may_start_loops(function);
    state.plan();
    scev_finalize();
    state.apply();
    loop_optimizer_finalize();
    loops_state_set(LOOPS_NEED_FIXUP);
    free_dominance_info(CDI_DOMINATORS);
    repair_ssa();
    repair_function();
    if (flag_checking)
        verify_ssa(true, true);
    if (dump_file)
        dump_function_to_file(current_function_decl, dump_file, dump_flags);
    free_dominance_info(CDI_DOMINATORS);
    pop_cfun();
}

} // namespace

void keep_data_resident(bool has_ranks) {
    if (options.gpu)
        test_far_calls();
    survey_functions();
    auto_vec<cgraph_node *> starters;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if ((may_start_loops(node) || is_called_with_data(node)) && can_guard(node))
            starters.safe_push(node);
    for (cgraph_node *starter : starters)
        has_guarded_blocks |= has_ranks && announce_guarded_blocks(starter);
    /* A version is copied from the function before that has guards.  */
    for (cgraph_node *starter : starters)
        for (cgraph_edge *call = starter->callees; call; call = call->next_callee) {
            cgraph_node *callee = seen_callee(call->call_stmt);
            if (callee && may_start_loops(callee))
                keeping_version(callee);
        }
    for (cgraph_node *starter : starters)
        if (options.gpu && can_have_twin(starter) && !is_called_with_data(starter))
            export_version(starter, keeping_version(starter));
    for (cgraph_node *starter : starters)
        guard_function(starter, is_called_with_data(starter));
    while (!unguarded_versions.is_empty())
        guard_function(unguarded_versions.pop(), true);
}
