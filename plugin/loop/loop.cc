/* Takes every marked loop of the file through plan, check and lower, once in each of two passes.  The first works on the
   body where it stands, and outlines one iteration.  The second works on that, in SSA form, and then throws it away. */
#include "gcc-compat.h"

#include "emit/checks.h"
#include "emit/code.h"
#include "emit/interposers.h"
#include "emit/normalize.h"
#include "loop/plan/backends.h"
#include "loop/check/check.h"
#include "loop/check/open-clashes.h"
#include "loop/loop.h"
#include "loop/lower/lower.h"
#include "loop/report.h"
#include "effects/footprints/footprints.h"
#include "loop/plan/stepping.h"
#include "loop/plan/exceptions.h"
#include "emit/landing-pads.h"
#include "openmp/trials.h"
#include "openmp/openmp.h"

/* The first pass */

namespace {

/* The function that holds the loops. */
struct host {
    function_analysis *analysis; /* one serves every loop, since each is checked before any of its statements change */
    bool is_called;              /* from this file, and so perhaps from a marked loop */
    hash_set<const annotation *> done;
};

} // namespace

static bool transform_body(host *holder, const annotation *mark, bool is_inner);

/* The pool runs an inner loop as it is written.  A kernel calls it, like one in another function. */
static bool transform_inner_bodies(host *holder, loop_body *body) {
    auto_vec<const annotation *> inner;
    find_inner_marks(*body, &inner);
    for (const annotation *mark : inner)
        if (!transform_body(holder, mark, true))
            return false;
    input_location = body->nest->mark->location;
    return inner.is_empty() || !options.gpu || update_blocks(body);
}

static bool transform_body(host *holder, const annotation *mark, bool is_inner) {
    if (holder->done.add(mark))
        return true;
    input_location = mark->location;
    trial_step step(mark);
    loop_body body;
    if (!plan_body(&body, holder->analysis, mark, is_inner) || (mark->openmp && !check_openmp_calls(body)))
        return false;
    if (dump_file)
        dump_body_plan(dump_file, body);
    if (!check_body(holder->analysis, body))
        return false;
    note_worker_memory(holder->analysis, mark, body.blocks);
    if (!is_inner) {
        body.assumptions = record_assumptions(body);
        body.ordered_effects = find_ordered_effects(holder->analysis, body);
    }
    if (!is_inner && !options.serial && (!integer_zerop(body.assumptions) || has_hidden_callees(body)))
        body.footprints = describe_footprints(body);
    outlined_runners runners = outline_runners(body);
    if (runners.plain)
        body.errno_descriptor = describe_errno_use(body);
    if (!transform_inner_bodies(holder, &body))
        return false;
    lower_body(body, runners, holder->is_called);
    return true;
}

static void transform_bodies(vec<const annotation *> &marks) {
    normalize_function();
    for (unsigned i = marks.length(); lang_GNU_CXX() && i--;)
        if (!settle_exceptions(marks[i]))
            marks.ordered_remove(i);
    for (const annotation *mark : marks)
        compute_stepping_variables(mark);
    cgraph_node *node = cgraph_node::get(current_function_decl);
    host holder;
    holder.is_called = node->callers || node->address_taken || node->has_aliases_p();
    if (holder.is_called && any_stream())
        keep_footprints_of_function();
    holder.analysis = analyze_calls(marks);
    for (const annotation *mark : marks)
        if (!transform_body(&holder, mark, false) && seen_error())
            break;
    free_analysis(holder.analysis);
}

static void transform_function() {
    auto_vec<const annotation *> marks;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            const annotation *mark = marker_annotation(gsi_stmt(at), MARKER_BODY);
            if (mark && mark->kind == ANNOTATION_LOOP)
                marks.safe_push(mark);
        }
    /* An outer mark comes before those inside it.  */
    marks.qsort([](const void *a, const void *b) {
        return int((*static_cast<const annotation *const *>(a))->id - (*static_cast<const annotation *const *>(b))->id);
    });
    if (!marks.is_empty())
        transform_bodies(marks);
    remove_markers(ANNOTATION_LOOP);
    repair_function();
    if (!holds_markers(cgraph_node::get(current_function_decl))) {
        finish_landing_pads();
        repair_function();
    }
}

/* The regions that libgomp keeps must find their data where ours do: on the host. */
static void join_libgomp() {
    tree asks = build_function_type_list(integer_type_node, NULL_TREE), statements = NULL_TREE;
    append_to_statement_list(build_call_to(runtime_function(RUNTIME_SIZE_POOL_BY),
                                           {address_of(libgomp_function("omp_get_max_threads", asks))}),
                             &statements);
    if (takes_target_regions()) {
        tree set = libgomp_function("omp_set_default_device",
                                    build_function_type_list(void_type_node, integer_type_node, NULL_TREE));
        append_to_statement_list(
            build_call_to(set, {build_call_to(libgomp_function("omp_get_initial_device", asks), {})}), &statements);
    }
    cgraph_build_static_cdtor('I', statements, DEFAULT_INIT_PRIORITY);
}

void lower_marked_loops() {
    auto_vec<cgraph_node *> hosts;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (holds_markers(node))
            hosts.safe_push(node);
    location_t saved = input_location;
    for (unsigned i = hosts.length(); i--;) { /* in the order of the source */
        push_cfun(DECL_STRUCT_FUNCTION(hosts[i]->decl));
        transform_function();
        pop_cfun();
    }
    if (any_loop_is_lowered() && options.gpu && !seen_error()) {
        need_interposer(RUNTIME_NEEDS_DRIVER);
        cgraph_build_static_cdtor('I', build_call_to(runtime_function(RUNTIME_DEVICE_PREPARE), {}),
                                  DEFAULT_INIT_PRIORITY);
    }
    if (options.openmp && !options.serial && any_annotation() && !seen_error())
        join_libgomp();
    input_location = saved;
}

/* The second pass */

static void transform_iteration(loop_plan *loop) {
    plan_iteration(loop);
    if (dump_file)
        dump_iteration_plan(dump_file, loop);
    bool is_right = check_iteration(loop);
    if (is_right) {
        plan_inspection_of_doubts(loop);
        attach_open_pairs(loop);
        note_open_clashes(loop->nest->mark, find_open_clashes(loop));
    }
    delete loop->found;
    loop->found = NULL;
    is_right = is_right && lower_updates(loop) && lower_iteration(loop);
    if (is_right && options.report)
        report_loop(loop);
    if (is_right && loop->tuning.runner && is_reachable(loop))
        tuner->add_forms(loop);
    discard_spares(loop);
}

/* The iteration is never compiled.  The kernel must not depend on -g, nor on the host's atomic instructions.  */
static void finish_iteration(loop_plan *loop) {
    tree iteration = loop->kernel.iteration->decl;
    DECL_NAME(iteration) = get_identifier(loop->kernel.function_name); /* for "In function ..." */
    trial_step step(loop->nest->mark);
    push_cfun(loop->kernel.iteration);
    int tracks_variables = flag_var_tracking_assignments, inlines_atomics = flag_inline_atomics;
    flag_var_tracking_assignments = flag_inline_atomics = false;
    transform_iteration(loop);
    flag_var_tracking_assignments = tracks_variables;
    flag_inline_atomics = inlines_atomics;
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    pop_cfun();
    cgraph_node::get(iteration)->remove();
}

void finish_marked_loops() {
    /* The inner ones come last, when the outer ones have found their own faults.  */
    for (bool inner : {false, true})
        for (loop_plan *loop : all_loops())
            if (loop->is_inner == inner && !(inner && seen_error()))
                finish_iteration(loop);
    end_trial();
    for (loop_plan *loop : all_loops())
        if (loop->member)
            cgraph_node::get(loop->member)->remove();
    if ((options.gpu || !any_loop_is_distributed()) && !seen_error())
        fuse_adjacent_loops();
    if (options.gpu && !seen_error())
        kernels->finish_file();
    forget_loops();
}
