/* The second pass: checks each loop's iteration in SSA form, has its kernel written, and throws it away.  */
#include "gcc-compat.h"

#include "emit/code.h"
#include "loop/loop.h"
#include "loop/lowered.h"
#include "options.h"

static vec<lowered_loop *> unfinished;

void finish_later(lowered_loop *loop) { unfinished.safe_push(loop); }

static bool check_no_inner_marks() {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (!is_gimple_call(statement) || gimple_call_fndecl(statement) != runtime_function(RUNTIME_LOOP_RUN))
                continue;
            sorry_at(gimple_location(statement),
                     "a marked loop that another marked loop calls is not supported yet on the "
                     "%<gpu%> back end; remove one of the marks");
            return false;
        }
    return true;
}

static void choose_passing(kernel_plan *plan) {
    for (kernel_argument &argument : plan->arguments) {
        tree value = ssa_default_def(cfun, argument.parameter);
        if (value && !has_zero_uses(value))
            argument.passing = POINTER_TYPE_P(TREE_TYPE(value)) ? SPAR_PASS_POINTER : SPAR_PASS_SCALAR;
    }
}

static void report(const lowered_loop *loop, const vec<memory_access> &accesses) {
    auto_diagnostic_group group;
    const kernel_plan &plan = loop->plan;
    inform(plan.location, "marked loop of %u level(s), for %s", plan.dimensions,
           options.serial ? "the calling thread"
           : options.gpu  ? "an OpenCL device"
                          : "the pool");
    for (const kernel_argument &argument : plan.arguments) {
        bool reads = false, writes = false;
        for (const memory_access &access : accesses) {
            reads |= access.root == argument.parameter && access.reads;
            writes |= access.root == argument.parameter && access.writes;
        }
        if ((reads || writes) && argument.source != SPAR_FROM_RESULTS)
            inform(plan.location, "it %s %qD",
                   !writes ? "reads"
                   : reads ? "reads and writes"
                           : "writes",
                   argument.parameter);
    }
}

static bool check_accesses(lowered_loop *loop) {
    value_reader reader(loop->formulas, loop->parameters);
    auto_vec<memory_access> accesses;
    find_accesses(reader, &accesses);
    if (!check_dependences(loop, reader, accesses) || (options.gpu && !describe_accesses(loop, accesses))) return false;
    if (options.report) report(loop, accesses);
    return true;
}

/* Returns whether it has written a kernel.  */
static bool finish_loop(lowered_loop *loop) {
    if (!inline_all_calls(loop)) return false;
    if (options.gpu && (!check_no_inner_marks() || !check_kernel(loop->plan))) return false;
    if (!pass_globals_as_arguments(loop)) return false;
    pass_invariant_loads_as_arguments(loop);
    if (dump_file) dump_function_to_file(current_function_decl, dump_file, dump_flags);
    if (!check_accesses(loop) || !options.gpu) return false;
    choose_passing(&loop->plan);
    written_kernel kernel;
    if (!write_kernel(loop->plan, &kernel)) return false;
    attach_kernel(loop, kernel);
    return true;
}

void finish_marked_loops() {
    bool any_kernel = false;
    /* The iteration is never compiled, and the kernel must not depend on -g.  */
    int tracks_variables = flag_var_tracking_assignments;
    for (lowered_loop *loop : unfinished) {
        tree iteration = loop->plan.iteration->decl;
        DECL_NAME(iteration) = get_identifier(loop->plan.function_name); /* for "In function ..." */
        push_cfun(loop->plan.iteration);
        flag_var_tracking_assignments = false;
        any_kernel |= finish_loop(loop);
        flag_var_tracking_assignments = tracks_variables;
        free_dominance_info(CDI_DOMINATORS);
        free_dominance_info(CDI_POST_DOMINATORS);
        pop_cfun();
        cgraph_node::get(iteration)->remove();
        delete loop;
    }
    unfinished.release();
    if (any_kernel && !seen_error()) finish_kernel_file();
}
