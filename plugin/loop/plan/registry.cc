/* The file's marked loops, and the calls that run them. */
#include "gcc-compat.h"

#include "emit/code.h"
#include "loop/plan/plan.h"
#include "loop/plan/registry.h"

static vec<loop_plan *> loops;
static hash_map<tree, loop_plan *> by_descriptor;

void add_loop(loop_plan *loop) {
    loops.safe_push(loop);
    if (loop->descriptor)
        by_descriptor.put(loop->descriptor, loop);
}

const vec<loop_plan *> &all_loops() {
    return loops;
}

void forget_loops() {
    while (!loops.is_empty())
        delete loops.pop();
    by_descriptor.empty();
}

bool any_loop_is_lowered() {
    return !loops.is_empty();
}

bool any_loop_is_distributed() {
    for (const loop_plan *loop : loops)
        if (is_distributed(loop->nest->mark))
            return true;
    return false;
}

bool loops_leave_data() {
    return options.gpu ? any_loop_is_lowered() : any_loop_is_distributed();
}

bool runs_marked_loop(const gimple *statement) {
    return is_gimple_call(statement) && gimple_call_fndecl(statement) == runtime_function(RUNTIME_LOOP_RUN);
}

loop_plan *loop_run_by(const gimple *statement) {
    if (!runs_marked_loop(statement))
        return NULL;
    loop_plan **known = by_descriptor.get(TREE_OPERAND(gimple_call_arg(statement, 0), 0));
    gcc_assert(known);
    return *known;
}

static const char CALLED_WITH_DATA[] = "spar with data";

void note_called_with_data(tree function) {
    add_attribute(function, CALLED_WITH_DATA);
}

bool is_called_with_data(const cgraph_node *function) {
    return lookup_attribute(CALLED_WITH_DATA, DECL_ATTRIBUTES(function->decl));
}
