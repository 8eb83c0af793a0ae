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

/* What runs as a kernel or on ranks has no library to call, and no memory to allocate. */
static bool needs_undoing(const annotation *mark, const loop_exceptions &found) {
    if (found.kind == NEVER_THROWS || found.handler == NO_HANDLER)
        return false;
    return !needs_ranges(mark) || found.kind == THROWS || (found.kind == MAY_THROW && found.handler == HANDLER_IN_FILE);
}

bool settle_exceptions(const annotation *mark) {
    loop_exceptions found = find_exceptions_of_loop(mark);
    bool is_kept = mark->openmp || !needs_undoing(mark, found);
    if (is_kept)
        keep_as_marked_loop(mark);
    if (mark->openmp) { /* none may leave a region */
        flatten_exceptions_of_loop(mark, true, iteration_number(nest_of(mark)));
        return true;
    }
    if (is_kept) {
        bool is_uncaught = found.kind != NEVER_THROWS && found.handler == NO_HANDLER;
        /* The link tells libspar whether a function in another file throws. */
        bool is_fatal = is_uncaught && (found.kind == THROWS || (found.kind != MAY_THROW && !needs_ranges(mark)));
        nest_of(mark)->is_uncaught = is_uncaught && !found.has_inner_handler;
        flatten_exceptions_of_loop(mark, is_fatal, iteration_number(nest_of(mark)));
        return true;
    }
    if (mark->enclosing) { /* that one is parallel, or says why not */
        unmark_loop(mark);
        return false;
    }
    if (turn_into_stream(mark))
        return false;
    auto_diagnostic_group group;
    if (warning_at(found.location, 0, "the marked loop runs in order, because an exception from here may leave it"))
        inform(mark->location, "catch it in the body, or declare %qD %<noexcept%>", current_function_decl);
    return false;
}
