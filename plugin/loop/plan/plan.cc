#include "gcc-compat.h"

#include "loop/plan/backends.h"
#include "loop/plan/plan.h"
#include "loop/plan/registry.h"

const kernel_writer *kernels;
const loop_distributor *distributor;
const loop_tuner *tuner;

static void summarise(loop_plan *loop, const vec<memory_access> &accesses) {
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
static bool gains_from_ranges(const loop_plan *loop) {
    return !loop->is_inner && loop->is_flat && any_loop_is_distributed() &&
           distributor->has_plain_ranges(loop->found->all);
}

void plan_iteration(loop_plan *loop) {
    inline_all_calls(loop);
    if (loop->needs_ranges() && !loop->is_flat)
        return;
    if (loop->needs_ranges())
        replace_host_calls(loop);
    pass_globals_as_arguments(loop);
    pass_invariant_loads_as_arguments(loop);
    if (loop->needs_ranges())
        pass_rows_as_arguments(loop);

    loop->found = new iteration_accesses(loop->formulas, loop->parameters);
    summarise(loop, loop->found->all);
    plan_updates(loop);
    if (loop->needs_ranges())
        size_variable_length_arrays(loop, loop->found->reader);
    loop->has_ranges = loop->needs_ranges() || gains_from_ranges(loop);
    if (loop->has_ranges)
        describe_accesses(loop);
    find_touches(loop, &loop->dependences);
}
