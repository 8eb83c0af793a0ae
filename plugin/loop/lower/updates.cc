/* Gives a loop its spar_updates, or throws its spares away.  */
#include "gcc-compat.h"

#include "effects/summaries/note.h"
#include "emit/abi.h"
#include "emit/checks.h"
#include "loop/check/check.h"
#include "loop/lower/lower.h"
#include "loop/lower/spares.h"

static tree keep_if(bool is_used, tree *spare) {
    tree kept = is_used ? *spare : NULL_TREE;
    if (is_used)
        *spare = NULL_TREE;
    return pointer_to_function(kept);
}

static tree describe_callee(const update_group &group) {
    gimple *call = group.accesses[0].statement;
    tree callee = gimple_call_fndecl(call), type = declared_type(as_a<gcall *>(call), callee, group.argument);
    auto empty = [] {
        return abi_constant<spar_byte_range>(
            {{&spar_byte_range::low, abi_number(0)}, {&spar_byte_range::high, abi_number(0)}});
    };
    return abi_constant<spar_callee_reach>({
        {&spar_callee_reach::key, abi_number(key_of_symbol(callee))},
        {&spar_callee_reach::argument, abi_number(group.argument)},
        {&spar_callee_reach::member, abi_number(-1)},
        {&spar_callee_reach::type_size,
         abi_number(POINTER_TYPE_P(type) ? MAX(int_size_in_bytes(TREE_TYPE(type)), 1) : 1)},
        {&spar_callee_reach::read, empty()},
        {&spar_callee_reach::written, empty()},
        {&spar_callee_reach::state, abi_number(0)},
    });
}

/* SPAR_CHECK has no conflict to report in these.  */
static void excuse_from_check(const update_plan &plan) {
    for (const auto *groups : {&plan.groups, &plan.harmless})
        for (const update_group *group : *groups)
            for (const memory_access &access : group->accesses)
                if (group->kind != UPDATE_ORDERED || group->stores_one_value)
                    note_worker_statement(access.statement);
}

bool lower_updates(loop_plan *loop) {
    update_plan &plan = loop->updates;
    excuse_from_check(plan);
    if (plan.groups.is_empty() || !plan.inspector)
        return true;
    auto_vec<tree> updates;
    bool can_defer = plan.has(UPDATE_COMMUTES) || plan.has(UPDATE_LAST_STORE);
    bool defers = can_defer && plan.deferrer && build_deferrer(loop, &updates);
    plan.is_logged = !can_defer && plan.deferrer && loop->descriptor && build_logger(loop);
    bool is_ordered_by_source = plan.has(UPDATE_ORDERED) && !plan.is_for_doubts;
    if (can_defer && plan.deferrer && !defers)
        for (update_group *group : plan.groups)
            group->kind = UPDATE_ORDERED;
    built_inspector inspector = build_inspector(loop);
    if (!inspector.grain && is_ordered_by_source && !check_uninspected_updates(loop, inspector.obstacle))
        return false;
    if (!loop->descriptor)
        return true;

    const update_group *const *first = plan.groups.begin();
    while (!plan.is_inspected(*first))
        first++;
    expanded_location place = expand_location(loop->location_of((*first)->accesses[0].statement));
    int flags = (plan.has(UPDATE_ORDERED) ? SPAR_NEEDS_ORDER : 0) |
                (plan.has(UPDATE_LAST_STORE) ? SPAR_HAS_LAST_STORES : 0) |
                (inspector.grain && inspector.has_sweeps ? SPAR_HAS_SWEEPS : 0);
    if (plan.is_for_doubts)
        flags = SPAR_IS_FOR_DOUBTS;
    auto_vec<tree> callees;
    bool is_only_for_callees = plan.has(UPDATE_ORDERED);
    for (const update_group *group : plan.groups)
        if (group->argument >= 0)
            callees.safe_push(describe_callee(*group));
        else
            is_only_for_callees &= group->kind != UPDATE_ORDERED;
    /* A few bins on the pool, or on a device, need no inspector.  */
    bool inspects = inspector.grain && (flags || is_distributed(loop->nest->mark));
    attach_updates(
        loop, define_constant("spar_updates",
                              abi_constant<spar_updates>({
                                  {&spar_updates::name, pointer_to_string(name_of((*first)->root))},
                                  {&spar_updates::file, pointer_to_string(place.file)},
                                  {&spar_updates::line, abi_number(place.line)},
                                  {&spar_updates::flags, abi_number(flags)},
                                  {&spar_updates::inspect, keep_if(inspects, &plan.inspector)},
                                  {&spar_updates::grain, abi_number(inspector.grain)},
                                  {&spar_updates::inputs, abi_number(inspector.inputs)},
                                  {&spar_updates::defer, keep_if(defers, &plan.deferrer)},
                                  {&spar_updates::log, keep_if(plan.is_logged, &plan.deferrer)},
                                  {&spar_updates::updates, pointer_to_structs("spar_update", updates)},
                                  {&spar_updates::update_count, abi_number(updates.length())},
                                  {&spar_updates::state, pointer_to_variable(define_null_pointer("spar_state"))},
                                  {&spar_updates::callees, pointer_to_structs("spar_callees", callees)},
                                  {&spar_updates::callee_count, abi_number(callees.length())},
                                  {&spar_updates::is_only_for_callees, abi_number(is_only_for_callees)},
                                  {&spar_updates::callee_state, pointer_to_variable(define_null_pointer("spar_state"))},
                              })));
    if (plan.is_for_doubts)
        delete plan.groups.pop();
    return true;
}

void discard_spares(loop_plan *loop) {
    discard_spare(loop->updates.inspector);
    discard_spare(loop->updates.deferrer);
    discard_spare(loop->tuning.spare);
    loop->updates.inspector = loop->updates.deferrer = NULL_TREE;
}
