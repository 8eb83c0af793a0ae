#include "gcc-compat.h"

#include "effects/calls.h"
#include "stream/plan/offload.h"
#include "stream/plan/plan.h"
#include "stream/plan/addresses.h"
#include "stream/plan/terms.h"
#include "stream/plan/forks.h"

const stream_offloader *remote_parts;

stream_plan::~stream_plan() {
    delete addresses;
    delete live;
    delete blocks;
    if (offload)
        remote_parts->release(offload);
}

static bool writes_shared(stream_plan *plan, unsigned part) {
    for (const use &made : plan->uses)
        if (made.where->part == part && made.is_exempt && !made.fatal.statement && is_write(made) &&
            !is_file(plan, made))
            return true;
    return false;
}

/* What the part changes must be the item's own, or be put back: not a shared object, or a copy that a function ends. */
static bool may_be_abandoned(stream_plan *plan, unsigned part) {
    if (writes_shared(plan, part))
        return false;
    for (const stream_variable *variable : plan->variables)
        if (variable->role == ROLE_COPY && bitmap_bit_p(variable->parts, part) &&
            (variable->given->fini || variable->given->merge))
            return false;
    return !plan->parts[part]->is_serial;
}

void plan_stream(stream_plan *plan, hash_map<tree, mention_counts> *mentions) {
    list_variables(plan, mentions);
    collect_uses(plan);
    assign_parts(plan);
    gcc_assert(plan->parts.length() >= 3 && plan->parts[SOURCE]->is_serial); /* the source, the sink and the epilogue */
    settle_variables(plan);
    for (stream_variable *variable : plan->variables)
        plan_fold(plan, variable);
    for (use &made : plan->uses)
        made.is_own = is_per_item(plan, root_of(made.base));
    find_printing_parts(plan);
    plan_iostreams(plan);
    find_fatal_paths(plan);
    plan->children_stay_out = children_stay_out(plan);
    for (unsigned part = 0; part < plan->parts.length(); part++)
        plan->parts[part]->may_be_abandoned = may_be_abandoned(plan, part);
    for (unsigned part = SOURCE; part < sink_of(plan); part++)
        plan->leaves_trace |= writes_shared(plan, part);
    plan->reason_for_order = find_reason_for_order(plan);
}
