/* The function that runs a box of iterations on the pool.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "emit/checks.h"
#include "emit/tuning.h"
#include "loop/lower/body-copy.h"
#include "loop/lower/lower.h"
#include "loop/plan/backends.h"

namespace {

enum runner_kind { PLAIN, WITH_ERRNO, INSPECTOR, DEFERRER, TUNABLE };

tree counter_in(tree box, unsigned level) {
    return object_at(box, uint64_type_node, level * sizeof(uint64_t));
}

/* The runner counts in the index's own type, which is what lets GCC see subscripts as affine, and vectorise.  */
struct running_level {
    tree start, stop, current;
    basic_block top, done;
    basic_block test; /* null unless that comes before each trip */
};

tree goes_on(const loop_level &level, const running_level &running) {
    return compare(level.may_wrap ? NE_EXPR : level.downwards ? GT_EXPR : LT_EXPR, running.current, running.stop);
}

/* The box is never empty, but the first test tells GCC that an unsigned index does not wrap.  */
void open_level(body_copy &runner, const loop_level &level, running_level *running, bool tests_first) {
    running->top = new_block();
    running->done = new_block();
    emit_assign(runner.block, running->current, running->start);
    running->test = tests_first ? new_block() : NULL;
    if (tests_first) {
        emit_goto(runner.block, running->test);
        runner.block = running->test;
    }
    emit_branch(runner.block, goes_on(level, *running), running->top, running->done);
    runner.block = running->top;
}

void close_level(body_copy &runner, const loop_level &level, const running_level &running) {
    tree type = TREE_TYPE(running.current);
    bool is_narrow = TYPE_PRECISION(type) < TYPE_PRECISION(integer_type_node) || TREE_CODE(type) == ENUMERAL_TYPE;
    tree next = is_narrow ? index_after(level, running.current, integer_one_node)
                          : build2(PLUS_EXPR, type, running.current, fold_convert(type, level.step));
    emit_assign(runner.block, running.current, next);
    if (running.test)
        emit_goto(runner.block, running.test);
    else
        emit_branch(runner.block, goes_on(level, running), running.top, running.done);
    runner.block = running.done;
}

/* Leaves the function open.  */
outline *begin_runner(const loop_body &body, runner_kind kind) {
    static const char *const suffixes[] = {"loop", "errno_loop", "inspector", "deferring", "tunable"};
    const loop_nest *nest = body.nest;
    outline *copy = begin_outline(current_function_decl, suffixes[kind], void_type_node,
                                  {{"context", build_pointer_type(body.context_type)},
                                   {"begin", ptr_type_node},
                                   {"end", ptr_type_node},
                                   {"record", ptr_type_node}});
    body_copy runner(body, copy);
    outline_filter(copy, nest->is_uncaught ? PASSES_ALL : PASSES_NONE);
    tree context = object_at(outline_argument(copy, 0), body.context_type);
    for (const capture &captured : body.captures)
        runner.receive(captured, member_of(context, captured.field));
    for (const copied_variable &copied : body.copies)
        runner.receive(copied, member_of(context, copied.field));

    running_level running[SPAR_LOOP_DIMENSIONS];
    for (unsigned d = 0; d < nest->depth; d++) {
        const loop_level &level = nest->levels[d];
        tree first = runner.local(level.first);
        running[d].start =
            emit_value(runner.block, index_after(level, first, counter_in(outline_argument(copy, 1), d)));
        running[d].stop = emit_value(runner.block, index_after(level, first, counter_in(outline_argument(copy, 2), d)));
        running[d].current = new_variable(TREE_TYPE(level.index), kind == TUNABLE ? LEVEL_NAME : NULL);
    }
    for (unsigned d = 0; d < nest->depth; d++)
        open_level(runner, nest->levels[d], &running[d], kind == TUNABLE);
    for (unsigned d = 0; d < nest->depth; d++)
        emit_assign(runner.block, runner.local(nest->levels[d].index), running[d].current);
    if (kind == INSPECTOR)
        emit_statement(runner.block, build_note(NOTE_ITERATION, {}));
    if (kind == PLAIN)
        note_iteration_start(runner.block);
    runner.emit_body();
    for (unsigned d = nest->depth; d--;)
        close_level(runner, nest->levels[d], running[d]);
    for (unsigned i = 0; i < body.last_values.length(); i++)
        runner.emit_result(i, outline_argument(copy, 3));
    for (const copied_variable &copied : body.copies)
        if (copied.kind == copied_variable::IN_CONTEXT)
            emit_assign(runner.block, member_of(context, copied.field), runner.local(copied.variable));
    emit_return(runner.block);
    remove_notes(NOTE_EXTENT);
    remove_notes(NOTE_DEEP_ROWS);
    return copy;
}

tree outline_spare(const loop_body &body, runner_kind kind) {
    tree function = finish_unused_outline(begin_runner(body, kind));
    tune_runner(function, true);
    return function;
}

bool keeps_errno(const errno_plan &use) {
    return use.is_watched || use.is_read_first || use.is_assigned;
}

tree outline_plain_runner(const loop_body &body) {
    tree function = finish_outline(begin_runner(body, PLAIN));
    tune_runner(function, keeps_errno(body.errno_use));
    return function;
}

} // namespace

/* Under `serial` an inspector is still tried, since every back end makes the same checks.  */
outlined_runners outline_runners(const loop_body &body) {
    outlined_runners runners = {};
    if (body.is_inner)
        return runners;
    if (!options.serial) {
        runners.plain = outline_plain_runner(body);
        runners.deferrer = outline_spare(body, DEFERRER);
        if (is_tunable(runners.plain) && !keeps_errno(body.errno_use))
            runners.tunable = outline_spare(body, TUNABLE);
    }
    runners.inspector = outline_spare(body, INSPECTOR);
    return runners;
}

tree outline_errno_runner(const loop_body &body) {
    outline *copy = begin_runner(body, WITH_ERRNO);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        silence(block);
    tree function = finish_outline(copy);
    tune_runner(function, true);
    return function;
}
