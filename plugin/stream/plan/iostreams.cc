/* What libspar must know of a stream's use of C++'s streams. */
#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "emit/landing-pads.h"
#include "spar/abi-stream.h"
#include "stream/plan/plan.h"

/* As in `out << setw(8) << stage(x)`.  A width that is set ahead is known only to that thread. */
static bool leaves_width_to_other_part(stream_plan *plan, const use &made) {
    gcall *call = dyn_cast<gcall *>(made.statement);
    if (!call || stream_operation_of(call) != STREAM_SETS_WIDTH || made.where->part >= sink_of(plan))
        return false;
    gimple_stmt_iterator at = gsi_for_stmt(call);
    for (gsi_next(&at);; at = gsi_start_bb(normal_edge(gsi_bb(at))->dest)) {
        for (; !gsi_end_p(at); gsi_next(&at))
            if (is_gimple_call(gsi_stmt(at)) && stream_operation_of(as_a<gcall *>(gsi_stmt(at))) == STREAM_INSERTS)
                return false;
        edge next = normal_edge(gsi_bb(at));
        if (!next || !(next->flags & EDGE_FALLTHRU) || !is_inside_item(plan, next) ||
            facts_of(plan, next->dest)->part != made.where->part)
            return true;
    }
}

void plan_iostreams(stream_plan *plan) {
    for (const use &made : plan->uses) {
        if (!made.is_on_stream || (is_per_item(plan, root_of(made.base)) && root_of(made.base)->kind != OBJECT_RESULT))
            continue;
        plan->iostream_flags |= SPAR_USES_IOSTREAMS;
        if (made.where->part != epilogue_of(plan) &&
            (made.print == FORMATTING_PRINT || leaves_width_to_other_part(plan, made)))
            plan->iostream_flags |= SPAR_FORMATS_OUTPUT;
    }
    if (plan->parts[sink_of(plan)]->flags & EFFECT_UNSEEN)
        plan->iostream_flags |= SPAR_FORMATS_OUTPUT;
}
