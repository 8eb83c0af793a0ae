/* Nothing undoes a marked loop's later iterations, so a handler must not get to see their work.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "emit/exceptions.h"
#include "loop/plan/exceptions.h"
#include "loop/plan/nest.h"
#include "syntax/markers.h"
#include "loop/plan/as-stream.h"
#include "effects/region.h"
#include "options.h"

/* The number of the iteration in hand.  */
static tree iteration_number(const loop_nest *nest) {
    tree number = build_zero_cst(uint64_type_node);
    for (unsigned d = 0; d < nest->depth; d++) {
        const loop_level &level = nest->levels[d];
        tree index = fold_convert(uint64_type_node, level.index), first = fold_convert(uint64_type_node, level.first);
        tree distance =
            fold_build2(MINUS_EXPR, uint64_type_node, level.downwards ? first : index, level.downwards ? index : first);
        tree step = build_int_cstu(uint64_type_node, wi::abs(wi::to_wide(level.step)).to_uhwi());
        number = fold_build2(PLUS_EXPR, uint64_type_node,
                             d ? fold_build2(MULT_EXPR, uint64_type_node, number, level.count) : number,
                             fold_build2(TRUNC_DIV_EXPR, uint64_type_node, distance, step));
    }
    return number;
}

/* Otherwise it stays a marked loop.  What runs as a kernel or on ranks has no library to call, and no memory to allocate. */
static bool needs_undoing(const annotation *mark, const loop_exceptions &found) {
    if (mark->openmp || found.kind == NEVER_THROWS || found.handler == NO_HANDLER)
        return false;
    if (needs_ranges(mark))
        return found.kind == THROWS || (found.kind == MAY_THROW && found.handler == HANDLER_IN_FILE);
    return !found.is_from_other_files || found.shows_progress;
}

static after_throw what_follows(const annotation *mark, const loop_exceptions &found) {
    if (mark->openmp) /* none may leave a region */
        return ENDS_PROCESS;
    if (found.kind == NEVER_THROWS)
        return RUNS_OTHERS;
    if (found.handler != NO_HANDLER)
        return needs_ranges(mark) ? RUNS_OTHERS : SKIPS_LATER;
    return found.kind == THROWS || (!found.is_from_other_files && !needs_ranges(mark)) ? ENDS_PROCESS : RUNS_OTHERS;
}

static void keep_marked(const annotation *mark, const loop_exceptions &found) {
    loop_nest *nest = nest_of(mark);
    after_throw what = what_follows(mark, found);
    nest->is_uncaught =
        !mark->openmp && found.kind != NEVER_THROWS && found.handler == NO_HANDLER && !found.has_inner_handler;
    nest->may_meet_handler = what == SKIPS_LATER;
    keep_as_marked_loop(mark);
    flatten_exceptions_of_loop(mark, what, iteration_number(nest));
}

bool settle_exceptions(const annotation *mark) {
    loop_exceptions found = find_exceptions_of_loop(mark);
    if (!needs_undoing(mark, found)) {
        if (!mark->openmp && !mark->enclosing && !needs_ranges(mark) && turn_into_stream_for_containers(mark))
            return false;
        keep_marked(mark, found);
        return true;
    }
    /* A loop around it is parallel, or says why not.  To undo a brief iteration costs more than to run it. */
    if (mark->enclosing || found.is_brief)
        unmark_loop(mark);
    if (mark->enclosing || (!found.is_brief && turn_into_stream(mark)))
        return false;
    auto_diagnostic_group group;
    if (warning_at(found.location, 0, "the marked loop runs in order, because an exception from here may leave it"))
        inform(mark->location, "catch it in the body, or declare %qD %<noexcept%>", current_function_decl);
    return false;
}
