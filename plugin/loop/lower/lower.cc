#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "loop/plan/backends.h"
#include "loop/lower/lower.h"
#include "emit/tuning.h"

void lower_body(const loop_body &body, const outlined_runners &runners, bool is_called) {
    gcc_assert(body.bad_assignments.is_empty());
    loop_plan *loop = new loop_plan();
    loop->nest = body.nest;
    loop->is_inner = body.is_inner;
    loop->vouched = new shared_calls(body.nest->mark);
    loop->updates.inspector = runners.inspector;
    loop->updates.deferrer = runners.deferrer;
    if (runners.plain && is_tunable(runners.plain))
        loop->tuning.runner = runners.plain;
    loop->tuning.spare = runners.tunable;
    for (const copied_variable &copied : body.copies)
        if (copied.kind != copied_variable::IN_CONTEXT)
            loop->tuning.copy_offsets.safe_push(int_byte_position(copied.field));
    outline_iteration(body, loop);
    if (options.gpu ? body.is_inner || is_called : runners.plain && is_called)
        loop->member = outline_member(body, loop);
    if (runners.plain || options.gpu) {
        loop->descriptor = build_loop_descriptor(body, runners.plain);
        replace_loop(body, loop->descriptor);
    }
    add_loop(loop);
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

static bool write_own_kernel(loop_plan *loop) {
    make_updates_atomic(loop);
    for (note_kind kind : {NOTE_EXTENT, NOTE_DEEP_ROWS, NOTE_LENGTH, NOTE_STORAGE, NOTE_UNSEEN, NOTE_LOADED})
        remove_notes(kind);
    simplify_iteration();
    share_out_inner_loops(loop);
    choose_passing(&loop->kernel);
    loop->step = kernels->write_step(loop->kernel);
    if (!loop->step)
        return false;
    auto_vec<const written_step *> steps;
    steps.safe_push(loop->step);
    attach_kernel(loop, kernels->write_kernel(steps, vNULL));
    kernels->add_mapping(loop);
    return true;
}

bool lower_iteration(loop_plan *loop) {
    gcc_assert(!loop->found); /* the iteration is about to change */
    if (loop->needs_kernel())
        return write_own_kernel(loop);
    if (loop->has_ranges)
        attach_kernel(loop, {});
    return true;
}
