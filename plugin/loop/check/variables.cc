/* The errors for variables that iterations cannot share. */
#include "gcc-compat.h"

#include "effects/updates.h"
#include "loop/check/check.h"
#include "syntax/offers.h"
#include "openmp/trials.h"

/* The operator that `reduce` would need for the variable, or ERROR_MARK if the body does more than update it.  */
static tree_code total_operator(const loop_body &body, tree variable) {
    update_list updates;
    for (gimple *statement : statements_of(cfun)) {
        if (!region_has(&body.blocks, gimple_bb(statement)) || is_marker(statement))
            continue;
        if (is_global_var(variable) && is_gimple_call(statement) && callee_names(statement, variable))
            return ERROR_MARK;
        auto_vec<mention> mentions;
        collect_mentions(statement, &mentions);
        for (const mention &named : mentions)
            if (named.variable == variable && named.kind == MENTION_ASSIGN)
                updates.add_write(cfun, statement);
            else if (named.variable == variable)
                updates.add_read(statement);
    }
    return updates.operation();
}

static void report_carried(const loop_body &body, const bad_assignment &bad) {
    auto_diagnostic_group group;
    clause wanted = clause_about(CLAUSE_REDUCE, bad.variable);
    wanted.operation = total_operator(body, bad.variable);
    const annotation *mark = body.nest->mark;
    note_race(mark, bad.variable);
    if (wanted.operation != ERROR_MARK) {
        error_at(gimple_location(bad.statement),
                 "%qD carries a value from one iteration of %s to the next; such a total needs %qs", bad.variable,
                 loop_words(mark), clause_word_for(mark, CLAUSE_REDUCE));
        return offer_clause(body.nest->mark, wanted, NULL);
    }
    error_at(gimple_location(bad.statement),
             "%qD carries a value from one iteration of %s to the next; "
             "assign it before each use, or work it out from the index",
             bad.variable, loop_words(mark));
    if (!bad.is_named_outside && VAR_P(bad.variable) && !is_global_var(bad.variable))
        offer_clause(body.nest->mark, clause_about(CLAUSE_PRIVATE, bad.variable),
                     "if each iteration that uses it has assigned it");
}

static void report_assignment(const loop_body &body, const bad_assignment &bad) {
    location_t location = bad.statement ? gimple_location(bad.statement) : UNKNOWN_LOCATION;
    switch (bad.kind) {
    case bad_assignment::TO_INDEX:
        error_at(location, "the body of a marked loop cannot change its index %qD; change a copy", bad.variable);
        break;
    case bad_assignment::TO_RANGE:
        error_at(location, "the body of a marked loop cannot change %qD, which the range of the loop depends on",
                 bad.variable);
        break;
    case bad_assignment::CARRIED:
        report_carried(body, bad);
        break;
    case bad_assignment::MISSING:
        report_copies_without_value(*clause_naming(body.nest->mark, bad.variable), UNKNOWN_LOCATION);
        break;
    }
}

bool check_assignments(const loop_body &body) {
    for (const bad_assignment &bad : body.bad_assignments)
        report_assignment(body, bad);
    return body.bad_assignments.is_empty();
}

bool check_globals(const loop_plan *loop) {
    for (const obstacle &named : loop->thread_locals)
        error_at(named.location,
                 "%qD belongs to one thread, and a marked loop runs on many; pass its value in a local variable, or, "
                 "if it is working space, name the function that uses it in %<shared%> and run on the pool",
                 named.decl);
    for (const obstacle &named : loop->hidden_privates)
        error_at(named.location,
                 "each iteration of the marked loop has its own %qD, which this function cannot see; pass it "
                 "as an argument",
                 named.decl);
    return loop->thread_locals.is_empty() && loop->hidden_privates.is_empty();
}
