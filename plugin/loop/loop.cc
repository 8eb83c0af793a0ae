/* The second pass: checks each loop's iteration in SSA form, has its kernel written, and throws it away.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "loop/loop.h"
#include "loop/plan/plan.h"
#include "options.h"

static vec<lowered_loop *> unfinished;
static hash_map<tree, lowered_loop *> by_descriptor;

void finish_later(lowered_loop *loop) {
    unfinished.safe_push(loop);
    if (loop->descriptor)
        by_descriptor.put(loop->descriptor, loop);
}

bool any_loop_is_lowered() {
    return !unfinished.is_empty();
}

bool any_loop_is_distributed() {
    for (const lowered_loop *loop : unfinished)
        if (is_distributed(loop->nest->mark))
            return true;
    return false;
}

bool loops_leave_data() {
    return options.gpu ? any_loop_is_lowered() : any_loop_is_distributed();
}

lowered_loop *loop_run_by(const gimple *statement) {
    return runs_marked_loop(statement) ? *by_descriptor.get(TREE_OPERAND(gimple_call_arg(statement, 0), 0)) : NULL;
}

static void choose_passing(kernel_plan *plan) {
    auto pass = [](kernel_argument &argument) {
        argument.passing = POINTER_TYPE_P(TREE_TYPE(argument.parameter)) ? SPAR_PASS_POINTER : SPAR_PASS_SCALAR;
    };
    for (kernel_argument &argument : plan->arguments) {
        tree value = ssa_default_def(cfun, argument.parameter);
        if ((value && !has_zero_uses(value)) || argument.source == SPAR_FROM_STORAGE)
            pass(argument);
    }
    for (const kernel_storage &storage : plan->storage)
        if (storage.original >= 0)
            pass(plan->arguments[storage.original]);
}

static void summarise(lowered_loop *loop, const vec<memory_access> &accesses) {
    for (const memory_access &access : accesses) {
        if (!access.root)
            continue;
        kernel_argument &argument = loop->argument_for(access.root);
        argument.reads |= access.reads;
        argument.writes |= access.writes;
        if (!access.writes)
            continue;
        tree element = TREE_TYPE(TREE_TYPE(argument.parameter));
        argument.element =
            element_of_type(VOID_TYPE_P(element) && access.reference ? TREE_TYPE(access.reference) : element);
        if (is_programs_memory(argument))
            loop->written.safe_push(access.reference ? get_alias_set(access.reference) : 0);
    }
}

/* Beside a distributed loop, one that says what it touches brings only that back from the ranks.  */
static void describe_if_plain(lowered_loop *loop, value_reader &reader, const vec<memory_access> &accesses) {
    if (!loop->is_inner && loop->is_flat && any_loop_is_distributed() && has_plain_ranges(accesses) &&
        describe_accesses(loop, reader, accesses))
        attach_kernel(loop, {});
}

static bool check_accesses(lowered_loop *loop, bool has_ranges) {
    value_reader reader(loop->formulas, loop->parameters);
    auto_vec<memory_access> accesses;
    find_accesses(reader, &accesses);
    summarise(loop, accesses);
    if (!check_dependences(loop, reader, accesses) || !check_reductions(loop, accesses))
        return false;
    if (!has_ranges)
        return describe_if_plain(loop, reader, accesses), true;
    if (is_distributed(loop->nest->mark) && !check_owners(loop, accesses))
        return false;
    find_shared_arguments(loop, reader, accesses);
    return size_variable_length_arrays(loop, reader) && describe_accesses(loop, reader, accesses);
}

static bool write_own_kernel(lowered_loop *loop) {
    for (note_kind kind : {NOTE_EXTENT, NOTE_LENGTH, NOTE_STORAGE, NOTE_UNSEEN, NOTE_LOADED})
        remove_notes(kind);
    simplify_iteration();
    share_out_inner_loops(loop);
    choose_passing(&loop->plan);
    if (!(loop->step = write_step(loop->plan)))
        return false;
    auto_vec<const written_step *> steps;
    steps.safe_push(loop->step);
    attach_kernel(loop, write_kernel(steps, vNULL));
    return true;
}

static void finish_loop(lowered_loop *loop) {
    bool has_ranges = needs_ranges(loop->nest->mark) && !loop->is_inner, has_kernel = has_ranges && options.gpu;
    if (!inline_all_calls(loop))
        return;
    if (has_ranges)
        replace_host_calls(loop);
    if ((has_kernel && !check_kernel(loop->plan)) || !pass_globals_as_arguments(loop))
        return;
    pass_invariant_loads_as_arguments(loop);
    if (is_distributed(loop->nest->mark) && !check_distributed_body(loop))
        return;
    if (has_ranges && !pass_rows_as_arguments(loop))
        return;
    if (dump_file)
        dump_function_to_file(current_function_decl, dump_file, dump_flags);
    if (!check_accesses(loop, has_ranges) || (has_kernel && !write_own_kernel(loop)))
        return;
    if (has_ranges && !has_kernel)
        attach_kernel(loop, {});
    if (options.report)
        report_loop(loop);
}

/* The iteration is never compiled.  The kernel must not depend on -g, nor on the host's atomic instructions.  */
static void finish_iteration(lowered_loop *loop) {
    tree iteration = loop->plan.iteration->decl;
    DECL_NAME(iteration) = get_identifier(loop->plan.function_name); /* for "In function ..." */
    push_cfun(loop->plan.iteration);
    int tracks_variables = flag_var_tracking_assignments, inlines_atomics = flag_inline_atomics;
    flag_var_tracking_assignments = flag_inline_atomics = false;
    finish_loop(loop);
    flag_var_tracking_assignments = tracks_variables, flag_inline_atomics = inlines_atomics;
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    pop_cfun();
    cgraph_node::get(iteration)->remove();
}

void finish_marked_loops() {
    /* The inner ones come last, when the outer ones have found their own faults.  */
    for (bool inner : {false, true})
        for (lowered_loop *loop : unfinished)
            if (loop->is_inner == inner && !(inner && seen_error()))
                finish_iteration(loop);
    for (lowered_loop *loop : unfinished)
        if (loop->member)
            cgraph_node::get(loop->member)->remove();
    if (options.gpu && !seen_error()) {
        fuse_adjacent_loops();
        finish_kernel_file();
    }
    while (!unfinished.is_empty())
        delete unfinished.pop();
}
