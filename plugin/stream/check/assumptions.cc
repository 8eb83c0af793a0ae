/* Tells the link how the stream is cut, and which of its memory is the item's own. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "effects/summaries/summaries.h"
#include "stream/check/check.h"
#include "stream/plan/addresses.h"

static bool is_in_element(const object *thing) {
    while (thing->kind == OBJECT_POINTEE)
        thing = thing->parent;
    return thing->kind == OBJECT_ELEMENT && thing->key;
}

static bool assigns_element(stream_plan *plan, gimple *statement) {
    const vec<address> *values = plan->analysis->values.get(statement);
    if (!values)
        return false;
    for (const address &value : *values)
        if (!is_in_element(value.base))
            return false;
    return true;
}

/* An object file must not depend on the locale's quotes. */
static const char *name_for_link(const stream_plan *plan, unsigned part) {
    const char *name = name_of_part(plan, part);
    return plan->parts[part]->stages.is_empty() ? name : ggc_strdup(ACONCAT(("the stage '", name, "'", NULL)));
}

void record_assumptions(stream_plan *plan) {
    region_outline outline;
    outline.mark = plan->mark;
    outline.is_automatic = plan->shape->is_automatic;
    for (unsigned part = 0; part < epilogue_of(plan); part++)
        outline.parts.safe_push({.name = name_for_link(plan, part),
                                 .is_serial = plan->parts[part]->is_serial,
                                 .is_unvouched = plan->parts[part]->is_unvouched});
    for (basic_block block : plan->blocks->blocks) {
        unsigned part = facts_of(plan, block)->part;
        outline.parts_by_block.put(block, part == epilogue_of(plan) ? RUNS_ALONE : part + 1);
        for_each_statement(block, [&](gimple *statement) {
            if (assigns_element(plan, statement))
                outline.elements.add(statement);
        });
    }
    for (const stream_variable *variable : plan->variables)
        if (variable->role != ROLE_OUTER)
            add_own_variable(&outline, variable->decl, variable->has_elements);
    for (const refill &copies : plan->shape->refills)
        for (gimple *statement : copies.stand_ins)
            outline.stand_ins.add(statement);
    outline.guesses.safe_splice(plan->shape->guesses);
    outline.replaced.safe_splice(plan->shape->replaced);
    for (const snapshot &taken : plan->snapshots)
        outline.snapshots.add(taken.reader);
    plan->assumptions = summarize_region(outline);
    for (excerpt *stretch : plan->addresses->excerpts)
        stretch->write();
}
