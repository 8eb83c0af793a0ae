/* The dependence test and the update plan answer for every pair of accesses that they see, but for two plain stores of which
   one's place depends on data.  */
#include "gcc-compat.h"

#include "loop/check/open-clashes.h"

static bool calls_other_bodies() {
    for (gimple *statement : statements_of(cfun)) {
        gcall *call = dyn_cast<gcall *>(statement);
        if (!call)
            continue;
        call_description description(call);
        if (description.kind == CALL_BODY || description.kind == CALL_INDIRECT || description.loop_body)
            return true;
    }
    return false;
}

open_clashes find_open_clashes(const loop_plan *loop) {
    if (!loop->is_flat || !loop->dependences.is_complete || find_clause(loop->nest->mark, CLAUSE_SHARED) ||
        calls_other_bodies())
        return OPEN_ALL;
    open_clashes open = OPEN_NOTHING;
    for (const touch &made : loop->dependences.touches) {
        if (made.has(SPAR_TOUCH_NEW_ROW))
            return OPEN_ALL;
        if (made.has(SPAR_TOUCH_WRITES) && made.has(SPAR_TOUCH_BY_DATA) && !made.update)
            open = OPEN_STORES;
    }
    return open;
}
