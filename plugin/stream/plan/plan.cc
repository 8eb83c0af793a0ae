#include "gcc-compat.h"

#include "stream/plan/offload.h"
#include "stream/plan/plan.h"

const stream_offloader *remote_parts;

stream_plan::~stream_plan() {
    delete live;
    delete blocks;
    if (offload)
        remote_parts->release(offload);
}

void plan_stream(stream_plan *plan, hash_map<tree, mention_counts> *mentions) {
    list_variables(plan, mentions);
    collect_uses(plan);
    assign_parts(plan);
    gcc_assert(plan->parts.length() >= 3 && plan->parts[SOURCE]->is_serial); /* the source, the sink and the epilogue */
    settle_variables(plan);
}
