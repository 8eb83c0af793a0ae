/* The errors for variables that iterations cannot share. */
#include "gcc-compat.h"

#include "loop/check/check.h"

static void report_assignment(const bad_assignment &bad) {
    location_t location = gimple_location(bad.statement);
    switch (bad.kind) {
    case bad_assignment::TO_INDEX:
        error_at(location, "the body of a marked loop cannot change its index %qD; change a copy", bad.variable);
        break;
    case bad_assignment::TO_RANGE:
        error_at(location, "the body of a marked loop cannot change %qD, which the range of the loop depends on",
                 bad.variable);
        break;
    case bad_assignment::CARRIED:
        error_at(location,
                 "%qD carries a value from one iteration of a marked loop to the next; assign it before each use, or, "
                 "for a sum, minimum or the like, name it in a %<reduce%> clause",
                 bad.variable);
        break;
    }
}

bool check_assignments(const loop_body &body) {
    for (const bad_assignment &bad : body.bad_assignments)
        report_assignment(bad);
    return body.bad_assignments.is_empty();
}

bool check_globals(const loop_plan *loop) {
    for (const obstacle &named : loop->thread_locals)
        error_at(named.location,
                 "%qD belongs to one thread, and a marked loop runs on many; copy it into a local variable "
                 "before the loop",
                 named.decl);
    for (const obstacle &named : loop->hidden_privates)
        error_at(named.location,
                 "each iteration of the marked loop has its own %qD, which this function cannot see; pass it "
                 "as an argument",
                 named.decl);
    return loop->thread_locals.is_empty() && loop->hidden_privates.is_empty();
}
