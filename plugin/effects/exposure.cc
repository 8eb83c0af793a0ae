#include "gcc-compat.h"

#include "effects/exposure.h"
#include "effects/region.h"

flow_range::flow_range(function *body) {
    starts.safe_push(gsi_start_bb(single_succ(ENTRY_BLOCK_PTR_FOR_FN(body))));
}

/* The loop whose iteration `range` is fills nothing for a read on its way out. */
static void find_filling_loops(const flow_range &range, const gimple *read, const vec<gimple *> &writes,
                               bitmap headers) {
    for (gimple *write : writes)
        for (class loop *around = gimple_bb(write)->loop_father; around && loop_outer(around);
             around = loop_outer(around))
            if (around->header && (!read || !flow_bb_inside_loop_p(around, gimple_bb(read))) &&
                !(range.stop && flow_bb_inside_loop_p(around, range.stop)))
                bitmap_set_bit(headers, around->header->index);
}

bool is_exposed(const flow_range &range, const gimple *read, const vec<gimple *> &writes) {
    auto_bitmap closed;
    find_filling_loops(range, read, writes, closed);
    if (range.stop)
        bitmap_set_bit(closed, range.stop->index);
    auto_vec<gimple_stmt_iterator> pending;
    for (gimple_stmt_iterator start : range.starts)
        pending.safe_push(start);
    while (!pending.is_empty()) {
        gimple_stmt_iterator at = pending.pop();
        while (!gsi_end_p(at) && gsi_stmt(at) != read && !writes.contains(gsi_stmt(at)))
            gsi_next(&at);
        if (!gsi_end_p(at)) {
            if (gsi_stmt(at) == read)
                return true;
            continue;
        }
        for (edge step : successors(gsi_bb(at))) {
            if (step->dest->index == EXIT_BLOCK && !read)
                return true;
            if (step->dest->index != EXIT_BLOCK && bitmap_set_bit(closed, step->dest->index))
                pending.safe_push(gsi_start_bb(step->dest));
        }
    }
    return false;
}

bool may_precede(gimple *first, const gimple *second) {
    flow_range onwards;
    onwards.starts.safe_push(gsi_for_stmt(first));
    return is_exposed(onwards, second, vNULL);
}
