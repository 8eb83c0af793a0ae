#include "gcc-compat.h"

#include "cxx/numbers.h"
#include "loop/report.h"
#include "options.h"
#include "emit/reductions.h"

static const char *movement(const loop_plan *loop, const kernel_argument &argument) {
    bool is_needed = argument.source == SPAR_FROM_ROWS, is_atomic = false;
    for (const described_access &access : loop->accesses) {
        if (access.argument != loop->index_of(argument) || (access.flags & SPAR_FETCH))
            continue;
        is_needed |= (access.flags & SPAR_READ) || !(access.flags & SPAR_CERTAIN);
        is_atomic |= (access.flags & SPAR_ATOMIC) && (access.flags & SPAR_WRITE);
    }
    if (is_distributed(loop->nest->mark))
        return argument.writes ? ", whose blocks stay on the ranks that write them until the host needs them"
                               : ", of which each rank gets what it reads and lacks";
    if (!options.gpu || loop->is_inner)
        return "";
    if (is_atomic)
        return ", which goes to the device and back in each run, since other threads may use its atomic objects";
    if (!argument.writes)
        return ", which goes to the device unless it is there, and never comes back";
    return is_needed
               ? ", which goes to the device unless it is there, and comes back when the host needs it"
               : ", which goes to the device only if the stores leave gaps, and comes back when the host needs it";
}

/* What no check can show; spar-suggest looks for these words.  */
static void report_promises(const loop_plan *loop) {
    const kernel_plan &plan = loop->kernel;
    for (const clause &given : loop->nest->mark->clauses) {
        tree type = given.kind == CLAUSE_REDUCE ? TREE_TYPE(given.member) : NULL_TREE;
        type = type && POINTER_TYPE_P(type) ? TREE_TYPE(type) : type;
        if (type && FLOAT_TYPE_P(scalar_type_of(type)) && !is_idempotent(given.operation))
            inform(plan.location, "it rests on your word that %qE may round differently", given.member);
    }
    hash_set<tree> reported;
    for (const touch &made : loop->dependences.touches) {
        tree root = plan.arguments[made.argument].parameter;
        if (made.has(SPAR_TOUCH_WRITES) && made.has(SPAR_TOUCH_BY_DATA) && !made.update &&
            !made.has(SPAR_TOUCH_INSPECTED) && is_programs_memory(plan.arguments[made.argument]) && !reported.add(root))
            inform(plan.location,
                   "it rests on your word that iterations store to different places in %qD, or equal values", root);
    }
}

void report_loop(const loop_plan *loop) {
    auto_diagnostic_group group;
    const kernel_plan &plan = loop->kernel;
    inform(plan.location, "marked loop of %u level(s), for %s", plan.dimensions,
           options.serial   ? "the calling thread"
           : loop->is_inner ? options.gpu ? "the items of a work-group" : "the worker that runs the loop around it"
           : options.gpu    ? "an OpenCL device"
                            : "the pool");
    if (is_distributed(loop->nest->mark))
        inform(plan.location, "its outer range is split over the ranks");
    if (plan.members)
        inform(plan.location, "each iteration is a work-group of %u items, with %u array(s) in local memory",
               plan.members, unsigned(plan.common_objects.elements()));
    for (const kernel_argument &argument : plan.arguments)
        if ((argument.reads || argument.writes) && is_programs_memory(argument))
            inform(plan.location, "it %s %qD%s",
                   !argument.writes ? "reads"
                   : argument.reads ? "reads and writes"
                                    : "writes",
                   argument.parameter, movement(loop, argument));
    const unsigned MOST_LISTED_PAIRS = 6;
    unsigned pairs = 0;
    for (const open_pair &pair : loop->dependences.open_pairs) {
        tree first = plan.arguments[argument_of_group(pair.first_group)].parameter,
             second = plan.arguments[argument_of_group(pair.second_group)].parameter;
        if (options.serial || loop->is_inner || pair.scope > 0)
            continue;
        if (pair.first_group == pair.second_group)
            inform(plan.location, "each run first checks that its iterations stay apart in %qD", first);
        else if (first != second && ++pairs <= MOST_LISTED_PAIRS)
            inform(plan.location, "each run first checks whether %qD and %qD overlap", first, second);
    }
    if (pairs > MOST_LISTED_PAIRS)
        inform(plan.location, "and so for %u more pairs", pairs - MOST_LISTED_PAIRS);
    for (const update_group *group : loop->updates.groups)
        if (!options.serial && !loop->is_inner && group->argument < 0)
            inform(plan.location, "iterations may meet in %qD, so %s", group->root,
                   loop->updates.is_logged ? "if they do, the pool works out the terms, and they are added in order"
                   : group->kind == UPDATE_ORDERED
                       ? "each run first inspects their places, and goes in order if they do"
                   : group->kind == UPDATE_LAST_STORE ? "the store of the last is kept"
                   : options.gpu                      ? "its updates are atomic, or on the pool go to copies"
                                                      : "its updates go to copies, or are atomic");
    report_promises(loop);
    bool waits = options.gpu && !loop->is_inner;
    for (const kernel_storage &storage : plan.storage)
        if (storage.copy >= 0)
            inform(plan.location, "it reduces %qD%s", plan.arguments[storage.argument].parameter,
                   waits ? ", whose partial results come back at once" : "");
    if (waits && (loop->has_results || !loop->assertions.is_empty()))
        inform(plan.location, "the host waits for it, to learn %s",
               loop->has_results ? "the last values of its variables" : "whether an assertion failed");
}
