/* -fspar-report for streams: the parts, whose each variable is, and the calls that the checks took on trust. */
#include "gcc-compat.h"

#include "stream/plan/offload.h"
#include "stream/report.h"
#include "stream/plan/addresses.h"

static location_t first_location(const stream_plan *plan, unsigned part) {
    for (const block_facts *facts : plan->stages)
        if (facts->part == part)
            return gimple_location(facts->stage_call);
    for (basic_block block : plan->parts[part]->blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gimple_has_location(gsi_stmt(at)) && !is_marker(gsi_stmt(at)) && !gimple_clobber_p(gsi_stmt(at)))
                return gimple_location(gsi_stmt(at));
    return plan->mark->location;
}

static void report_part(const stream_plan *plan, unsigned number) {
    const stream_part *part = plan->parts[number];
    location_t place = first_location(plan, number);
    const char *name = name_of_part(plan, number),
               *leaves = number != SOURCE && part->jumps ? "; may end the loop" : "";
    if (number == SOURCE)
        inform(place, "part 1, %s: on the calling thread", name);
    else if (part->is_serial)
        inform(place, "part %u, %s: serial, %s%s", number + 1, name, is_unordered(plan) ? "unordered" : "in order",
               leaves);
    else if (part->replicas)
        inform(place, "part %u, %s: replicated, at most %u at once%s", number + 1, name, part->replicas, leaves);
    else
        inform(place, "part %u, %s: replicated%s", number + 1, name, leaves);
    if (plan->offload && !part->is_serial)
        remote_parts->report_part(plan, number, place);
}

/* Members of one struct may belong to different parts.  Returns whether the loop writes the variable at all. */
static bool report_writers(stream_plan *plan, tree decl) {
    auto_vec<const use *> reported;
    for (const use &made : plan->uses) {
        unsigned part = made.where->part;
        if (!is_write(made) || root_of(made.base) != variable_object(decl) || part == epilogue_of(plan))
            continue;
        const char *name = name_of_memory(plan, made);
        bool is_new = true;
        for (const use *known : reported)
            is_new &= known->where->part != part || strcmp(name_of_memory(plan, *known), name) != 0;
        if (!is_new)
            continue;
        reported.safe_push(&made);
        if (made.base->kind == OBJECT_ELEMENT)
            inform(DECL_SOURCE_LOCATION(decl), "%qs has an element for each item, written by %s", name,
                   describe_part(plan, part));
        else
            inform(DECL_SOURCE_LOCATION(decl), "%qs belongs to %s", name, describe_part(plan, part));
    }
    return !reported.is_empty();
}

static void report_outer(stream_plan *plan, const stream_variable *variable, tree decl) {
    location_t place = DECL_SOURCE_LOCATION(decl);
    if (variable->given && variable->given->kind == CLAUSE_SHARED)
        inform(place, "%qD is shared, unchecked", decl);
    else if (variable->given)
        inform(place, "%qD needs no copies: one serial part uses it", decl);
    else if (variable->owner != NO_PART)
        inform(place, "%qD belongs to %s", decl, describe_part(plan, variable->owner));
    else if (!report_writers(plan, decl))
        inform(place, "%qD is state, seen by all parts", decl);
}

static void report_variable(stream_plan *plan, const stream_variable *variable) {
    tree decl = variable->given ? variable->given->variable : variable->decl;
    location_t place = DECL_SOURCE_LOCATION(decl);
    if (DECL_ARTIFICIAL(decl) || !DECL_NAME(decl) || DECL_IN_SYSTEM_HEADER(decl))
        return;
    switch (variable->role) {
    case ROLE_OUTER:
        return report_outer(plan, variable, decl);
    case ROLE_ITEM:
        return inform(place, "%qD is the item%'s own", decl);
    case ROLE_SURVIVOR:
        return inform(place, "%qD is the item%'s own, and its last value survives the loop", decl);
    case ROLE_BUFFER:
        return inform(place, "the elements of %qD are the item%'s own", decl);
    case ROLE_COPY:
        if (variable->is_folded)
            return inform(place, "%qD has a copy for each item, and the sink folds those in order", decl);
        return inform(place, "%qD has a copy for each worker", decl);
    }
}

static void report_unseen(stream_plan *plan) {
    hash_set<tree> reported;
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            for (tree callee : effects_of(plan->analysis, statement).trusted)
                if (!reported.add(callee))
                    inform(gimple_location(statement),
                           DECL_IN_SYSTEM_HEADER(callee) ? "%qD has no body here: judged by its prototype"
                                                         : "%qD has no body here: checked when the program is linked",
                           callee);
        });
}

static void report_address_checks(stream_plan *plan) {
    hash_set<tree> reported;
    for (const shared_access *access : plan->addresses->accesses) {
        const char *name = name_of_memory(plan, *access->uses[0]);
        if (access->claims_everything && !reported.add(get_identifier(name)))
            inform(access->made.location,
                   "items run in order, since this loop may come to any part of %qs; move it into a function, or if "
                   "the items stay apart there, add %<shared%>",
                   name);
        if (!access->made.writes || (!access->is_claimed && access->compared < 0) || reported.add(get_identifier(name)))
            continue;
        if (access->is_claimed)
            inform(access->made.location,
                   "each item claims its place in %qs, and waits for earlier items with the same", name);
        else
            inform(access->made.location, "each run checks that the items stay apart in %qs", name);
    }
}

/* The first line of each stretch that one part runs. */
static void report_lines(stream_plan *plan) {
    unsigned last_part = NO_PART;
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            const block_facts *facts = facts_of(plan, block);
            location_t location = gimple_location(statement);
            if (!gimple_has_location(statement) || is_marker(statement) || gimple_clobber_p(statement) ||
                is_gimple_debug(statement) || !facts->in_body || !facts->continues ||
                LOCATION_LOCUS(location) == LOCATION_LOCUS(plan->mark->location))
                return;
            if (facts->part != last_part)
                inform(location, "from here, part %u", facts->part + 1);
            last_part = facts->part;
        });
}

static void report_shape(stream_plan *plan) {
    if (plan->shape->is_automatic)
        report_lines(plan);
    for (const carried_memory &carried : plan->shape->carried)
        inform(carried.location,
               "this work stays in order, since %qs carries a value to the next item; %<scratch%> or %<reduce%> may "
               "free it",
               carried.name);
    for (location_t location : plan->shape->moved)
        inform(location, "this moves into the source");
    hash_set<tree> reported;
    for (const copied_memory &copied : plan->shape->copied)
        if (!reported.add(get_identifier(copied.name)))
            inform(copied.location,
                   copied.is_guessed ? "the source copies %qs for each item, if the link finds that it refills that"
                   : copied.is_filled_by_source ? "the source copies %qs for each item"
                                                : "each item fills its own %qs",
                   copied.name);
}

void report_stream(stream_plan *plan) {
    auto_diagnostic_group group;
    inform(plan->mark->location, "stream of %u parts", epilogue_of(plan));
    for (unsigned part = 0; part < epilogue_of(plan); part++)
        report_part(plan, part);
    for (const stream_variable *variable : plan->variables)
        report_variable(plan, variable);
    report_shape(plan);
    report_address_checks(plan);
    for (const awaited_turn &turn : plan->awaited)
        inform(gimple_location(turn.statement),
               turn.is_for_failures
                   ? "an item waits for its turn here if a caller has a handler, which could see the change to %qs"
                   : "an item waits for its turn here, since a jump could not undo the change to %qs",
               turn.memory);
    report_unseen(plan);
    for (unsigned part = SOURCE; part < epilogue_of(plan); part++)
        if (plan->parts[part]->flags & EFFECT_CHANGES_FILES)
            return inform(plan->mark->location,
                          "it rests on your word that no iteration uses a file that another writes");
}
