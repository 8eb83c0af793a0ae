/* Which updates need no inspector, and the error for those that need one and cannot have it.  */
#include "gcc-compat.h"

#include "effects/updates.h"
#include "loop/check/check.h"
#include "loop/check/conflicts.h"
#include "loop/plan/vectors.h"

/* Of a larger group, a proof is not worth seeking.  */
static const unsigned MOST_TOUCHES = 8;

static bool is_in(const update_group &group, const touch &made) {
    return made.access && group.holds(*made.access);
}

/* Returns false if some access has none, because a run cannot know its pointer.  Equal accesses share one.  */
static bool find_touches_of(const loop_plan *loop, const update_group &group, vec<const touch *> *touches) {
    for (const touch &each : loop->dependences.touches)
        if (is_in(group, each))
            touches->safe_push(&each);
    for (const memory_access &access : group.accesses) {
        bool has_touch = false;
        for (const touch *each : *touches)
            has_touch |= each->access->statement == access.statement ||
                         (access.reference && are_computed_alike(each->access->reference, access.reference));
        if (!has_touch)
            return false;
    }
    return true;
}

static bool goes_along_row(const loop_plan *loop, const touch &made) {
    bool has_trip = false;
    auto_bitmap seen;
    walk_formula(loop->formulas, made.offset, seen, [&](formula each) {
        has_trip |= loop->formulas[each].operation == SPAR_TRIP;
        return true;
    });
    return has_trip;
}

/* Whether it has every counter, and only sums and products of them.  */
static bool follows_counters(const loop_plan *loop, formula slot) {
    unsigned counters = 0;
    bool is_plain = true;
    auto_bitmap seen;
    walk_formula(loop->formulas, slot, seen, [&](formula each) {
        if (!loop->formulas.varies(each))
            return false;
        int operation = loop->formulas[each].operation;
        if (operation == SPAR_COUNTER)
            counters |= 1u << loop->formulas[each].a;
        else
            is_plain &= operation == SPAR_ADD || operation == SPAR_SUBTRACT || operation == SPAR_MULTIPLY ||
                        operation == SPAR_WRAP;
        return true;
    });
    return is_plain && counters == (1u << loop->nest->depth) - 1;
}

/* Two vectors share no element, so it does not matter where an iteration goes in its own.  A run in which
   iterations share a vector then goes in order, so updates that commute do not take that risk.  */
static bool stay_in_own_vector(const loop_plan *loop, const update_group &group, const vec<const touch *> &touches,
                               conflict_finder *finder) {
    for (const touch *each : touches) {
        auto_vec<gimple *> loads;
        if (!each->has(SPAR_TOUCH_IN_ROW) || each->has(SPAR_TOUCH_NEW_ROW) || each->argument != touches[0]->argument ||
            each->slot != touches[0]->slot || !find_vectors_behind(*each->access, &loads))
            return false;
    }
    if (!follows_counters(loop, touches[0]->slot))
        return false;
    return group.kind == UPDATE_COMMUTES ? finder->has_own_rows(*touches[0]) : !finder->shows_shared_row(*touches[0]);
}

/* The dependence test may prove `counts[256 * i + byte]++` apart.  It decides `row[i][j] += x` and `c[i / n][i % n] += x`
   for a run without going through the iterations, and remembers the answer.  */
static bool suits_dependence_test(loop_plan *loop, const update_group &group, conflict_finder *finder) {
    auto_vec<const touch *> touches;
    bool has_all = find_touches_of(loop, group, &touches), have_roots = true;
    /* An access with a root has no touch only where an equal one has.  */
    for (const memory_access &access : group.accesses)
        have_roots &= access.root && loop->argument_for(access.root).source != SPAR_FROM_ROWS;
    if ((has_all || have_roots) && finder->are_all_apart(touches))
        return true;
    if (!has_all)
        return false;
    if (stay_in_own_vector(loop, group, touches, finder))
        return true;
    bool has_rows = false, are_plain_rows = true, are_exact = true;
    for (const touch *each : touches) {
        has_rows |= each->has(SPAR_TOUCH_IN_ROW) || each->argument != touches[0]->argument;
        are_plain_rows &= each->has(SPAR_TOUCH_IN_ROW) && !each->has(SPAR_TOUCH_BY_DATA) &&
                          !each->has(SPAR_TOUCH_NEW_ROW) &&
                          (group.kind == UPDATE_ORDERED || goes_along_row(loop, *each));
        are_exact &= !each->has(SPAR_TOUCH_BY_DATA) && !each->has(SPAR_TOUCH_GUARDED);
    }
    if (has_rows || touches.length() > MOST_TOUCHES)
        return are_plain_rows;
    bool are_apart = true, can_decide = are_exact && group.kind == UPDATE_ORDERED;
    for (const touch *store : touches)
        for (const touch *other : touches) {
            if (!store->has(SPAR_TOUCH_WRITES))
                continue;
            are_apart = are_apart && finder->are_apart(*store, *other);
            can_decide = can_decide && !finder->has_witness(*store, *other, AT_ONE_PLACE) &&
                         !finder->has_witness(*store, *other, ELSEWHERE);
        }
    return are_apart || can_decide;
}

/* Touches in rows go altogether, since the runtime compares each of those with all the others.  */
static void take_touches(dependence_plan *plan, const update_group &group, int number) {
    for (unsigned i = plan->touches.length(); i--;) {
        touch &each = plan->touches[i];
        if (!is_in(group, each))
            continue;
        each.update = number;
        each.is_atomic_in_kernel = group.kind == UPDATE_COMMUTES;
        if (each.has(SPAR_TOUCH_IN_ROW) && (each.is_atomic_in_kernel || plan->scopes.length() == 1))
            plan->touches.ordered_remove(i);
    }
}

void divide_updates(loop_plan *loop) {
    update_plan &plan = loop->updates;
    if (!plan.groups.is_empty()) {
        conflict_finder finder(loop, loop->dependences.scopes[0]);
        for (unsigned i = plan.groups.length(); i--;)
            if (plan.groups[i]->argument < 0 && suits_dependence_test(loop, *plan.groups[i], &finder)) {
                delete plan.groups[i];
                plan.groups.ordered_remove(i);
            }
    }
    finish_update_plan(loop);
    /* One inspection covers all the ordered groups, so their arrays may overlap.  */
    const int ordered = 1;
    int number = ordered;
    for (const update_group *group : plan.groups)
        if (group->argument < 0)
            take_touches(&loop->dependences, *group, group->kind == UPDATE_ORDERED ? ordered : ++number);
    for (const update_group *group : plan.harmless)
        take_touches(&loop->dependences, *group, ++number);
}

static bool only_accumulates(const update_group &group) {
    update_list updates;
    for (const memory_access &access : group.accesses)
        if (access.writes)
            updates.add_write(cfun, access.statement);
        else
            updates.add_read(access.statement);
    return updates.operation() != ERROR_MARK;
}

/* No clause could mend any other group, so its loop runs in order instead.  */
bool check_uninspected_updates(loop_plan *loop, location_t obstacle) {
    for (const update_group *group : loop->updates.groups) {
        if (group->kind != UPDATE_ORDERED || group->argument >= 0 || group->hidden_call || !group->accesses[0].root ||
            !only_accumulates(*group))
            continue;
        auto_diagnostic_group messages;
        error_at(loop->location_of(group->accesses[0].statement),
                 "several iterations of a marked loop may update one part of %qD, and which parts cannot be known "
                 "before the loop runs",
                 group->root);
        if (obstacle != UNKNOWN_LOCATION)
            inform(obstacle, "they depend on this, which cannot be done ahead of the loop");
        bool has_offered = offer_copies(loop, group->root, loop->updates.all);
        inform(loop->kernel.location, "%s",
               has_offered ? "or work the places out into an array, in an earlier loop"
                           : "work the places out into an array in an earlier loop, or update an array that a reduce "
                             "clause names");
        return false;
    }
    return true;
}
