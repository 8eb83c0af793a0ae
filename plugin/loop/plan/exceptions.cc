/* Nothing undoes a marked loop's later iterations, so a handler must not get to see their work.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "emit/exceptions.h"
#include "loop/plan/exceptions.h"
#include "loop/plan/nest.h"
#include "syntax/markers.h"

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

static void unmark(const annotation *mark) {
    for (gimple *statement : statements_of(cfun))
        for (marker_kind kind : {MARKER_BEGIN, MARKER_BODY, MARKER_NEXT, MARKER_END, MARKER_UNWINDS})
            if (gimple_bb(statement) && marker_annotation(statement, kind) == mark) {
                gimple_stmt_iterator at = gsi_for_stmt(statement);
                gsi_remove(&at, true);
            }
}

bool settle_exceptions(const annotation *mark) {
    loop_exceptions found = find_exceptions_of_loop(mark);
    if (mark->openmp) { /* none may leave a region */
        flatten_exceptions_of_loop(mark, true, iteration_number(nest_of(mark)));
        return true;
    }
    bool is_fatal = !found.may_be_caught && is_whole_program();
    if (found.kind == THROWS ? is_fatal : found.kind != MAY_THROW || !found.may_be_caught) {
        flatten_exceptions_of_loop(mark, found.kind == THROWS, iteration_number(nest_of(mark)));
        return true;
    }
    auto_diagnostic_group group;
    if (warning_at(found.location, 0, "the marked loop runs in order, because an exception from here may leave it"))
        inform(mark->location, "catch it in the body, declare %qD %<noexcept%>, or make the loop a stream",
               current_function_decl);
    unmark(mark);
    return false;
}
