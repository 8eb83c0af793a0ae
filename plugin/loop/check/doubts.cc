/* Open pairs that only the data can decide, as in `a[i] = a[from[i]]` and `if (is_red[i]) a[i] = a[i - 1]`.  A loop that has no
   updates lends them its inspector, which a run calls if the formulas leave it in doubt.  */
#include "gcc-compat.h"

#include "loop/check/check.h"

bool data_decide(const dependence_plan &plan, const open_pair &pair) {
    int flags = pair.objects == SPAR_OBJECTS_SAME      ? SPAR_TOUCH_BY_DATA | SPAR_TOUCH_GUARDED
                : pair.objects == SPAR_OBJECTS_UNKNOWN ? SPAR_TOUCH_BY_DATA
                                                       : 0;
    for (const touch &each : plan.touches)
        if ((each.group() == pair.first_group || each.group() == pair.second_group) && each.access &&
            each.flags & flags)
            return true;
    return false;
}

static void find_doubtful_groups(const dependence_plan &plan, bitmap groups) {
    for (const open_pair &pair : plan.open_pairs)
        if (pair.scope == 0 && data_decide(plan, pair)) {
            bitmap_set_bit(groups, pair.first_group);
            bitmap_set_bit(groups, pair.second_group);
        }
    for (const touch &each : plan.touches)
        if (each.has(SPAR_TOUCH_IN_ROW) || each.update)
            bitmap_clear_bit(groups, each.group());
}

void plan_inspection_of_doubts(loop_plan *loop) {
    update_plan &plan = loop->updates;
    auto_bitmap groups;
    find_doubtful_groups(loop->dependences, groups);
    if (!plan.groups.is_empty() || !plan.inspector || !loop->descriptor || loop->is_inner || bitmap_empty_p(groups))
        return;
    std::unique_ptr<update_group> group(new update_group());
    for (bool writes : {true, false})
        for (const memory_access &access : loop->found->all) {
            if (!access.root || access.writes != writes ||
                !bitmap_bit_p(groups, group_of_argument(loop->index_of(loop->argument_for(access.root)))))
                continue;
            if (!access.reference && access.size == UNKNOWN_FORMULA)
                return;
            group->accesses.safe_push(access);
        }
    for (const touch &each : loop->dependences.touches)
        if (each.access && !each.access->root && each.has(SPAR_TOUCH_BY_DATA) && bitmap_bit_p(groups, each.group()))
            group->accesses.safe_push(*each.access);
    if (group->accesses.is_empty() || !group->accesses[0].writes)
        return;
    group->kind = UPDATE_ORDERED;
    group->root = group->accesses[0].root;
    plan.groups.safe_push(group.release());
    plan.is_for_doubts = true;
    plan.roots.truncate(0);
    find_owners(loop, loop->found->all, &plan.roots);
    finish_update_plan(loop);
    for (touch &each : loop->dependences.touches)
        if (each.access && plan.groups[0]->holds(*each.access))
            each.flags |= SPAR_TOUCH_INSPECTED;
}
