#include "gcc-compat.h"

#include "loop/plan/backends.h"
#include "loop/plan/plan.h"
#include "loop/plan/registry.h"
#include "effects/calls.h"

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

bool touches_only_arguments(gcall *call) {
    if (gimple_call_internal_p(call) || (gimple_call_flags(call) & ECF_CONST))
        return true;
    call_description description(call);
    if (description.kind != CALL_KNOWN || (description.flags & ~CALL_SETS_ERRNO) || description.result.is_fresh)
        return false;
    for (const state_use &state : description.states)
        if (!state.is_variable)
            return false;
    for (const argument_use &use : description.arguments)
        if (use.reads_inner || use.frees || use.frees_inner || use.is_called || use.file)
            return false;
    return true;
}

static bool has_plain_ranges(const vec<memory_access> &accesses) {
    for (const memory_access &access : accesses)
        if (!access.root || access.address == UNKNOWN_FORMULA || access.size == UNKNOWN_FORMULA)
            return false;
    for (gimple *statement : statements_of(cfun))
        if (is_a<gasm *>(statement) || (is_gimple_call(statement) && !touches_only_arguments(as_a<gcall *>(statement))))
            return false;
    return true;
}

static bool may_be_fused_on_pool(const loop_plan *loop) {
    for (const loop_plan *other : all_loops())
        if (other != loop && other->tuning.runner && !strcmp(other->kernel.function_name, loop->kernel.function_name))
            return loop->tuning.runner && loop->updates.groups.is_empty();
    return false;
}

/* Beside a distributed loop, one that says what it touches brings only that back from the ranks.  */
static bool gains_from_ranges(const loop_plan *loop) {
    return !loop->is_inner && loop->is_flat && (any_loop_is_distributed() || may_be_fused_on_pool(loop)) &&
           has_plain_ranges(loop->found->all);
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
    if (!loop->needs_ranges() && !loop->found->unbounded.is_empty()) {
        loop->has_ranges = false;
        loop->found->unbounded.truncate(0);
    }
    find_touches(loop, &loop->dependences);
}
