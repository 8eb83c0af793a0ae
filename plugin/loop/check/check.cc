/* The order of the checks.  The first that fails ends them, since its fault would mislead the later ones. */
#include "gcc-compat.h"

#include "loop/plan/backends.h"
#include "loop/check/check.h"

static bool check_distribute_clause(const loop_body &body) {
    const annotation *mark = body.nest->mark;
    const clause *distribute = find_clause(mark, CLAUSE_DISTRIBUTE);
    if (distribute && body.is_inner) {
        error_at(distribute->location, "only an outermost marked loop can have %<distribute%>; move the clause there");
        return false;
    }
    return !is_distributed(mark) || distributor->check_clauses(mark);
}

bool check_body(function_analysis *analysis, const loop_body &body) {
    if (!check_distribute_clause(body) || !check_range_calls(analysis, body.nest))
        return false;
    /* An inner loop's calls were checked with the loop around it.  */
    if (!body.is_inner && !check_body_calls(analysis, body))
        return false;
    return check_assignments(body);
}

static bool check_size(const loop_plan *loop) {
    if (loop->is_flat || !loop->needs_ranges())
        return true;
    error_at(loop->kernel.location,
             "with its calls inlined, this loop has more than %d statements, which is too many for "
             "a kernel or for %<distribute%>; split it",
             MOST_INLINED_STATEMENTS);
    return false;
}

static bool check_rows(const loop_plan *loop) {
    for (const obstacle &store : loop->changed_rows)
        error_at(store.location,
                 "a distributed loop or an OpenCL kernel cannot change the pointers in %qD that it follows; change "
                 "them in another loop",
                 store.decl);
    return loop->changed_rows.is_empty();
}

static bool check_array_lengths(const loop_plan *loop) {
    for (const obstacle &array : loop->varying_arrays)
        error_at(array.location,
                 "in an OpenCL kernel or a distributed loop, a variable-length array must have the same length in "
                 "every iteration; declare it with the largest");
    return loop->varying_arrays.is_empty();
}

bool check_iteration(loop_plan *loop) {
    bool is_split = is_distributed(loop->nest->mark);
    if (!check_size(loop))
        return false;
    if (loop->needs_kernel() && !kernels->check(loop->kernel))
        return false;
    if (!check_globals(loop))
        return false;
    if (is_split && !distributor->check_statements(loop))
        return false;
    iteration_accesses &found = *loop->found;
    if (!check_rows(loop) || !check_dependences(loop) || !check_reductions(loop, found.all))
        return false;
    if (is_split && !distributor->check_owners(loop, found.all))
        return false;
    if (!check_array_lengths(loop) || !check_extents(loop))
        return false;
    if (loop->needs_kernel())
        find_shared_arguments(loop);
    return true;
}
