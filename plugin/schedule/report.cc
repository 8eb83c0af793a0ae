/* What -fspar-report says of a schedule.  */
#include "gcc-compat.h"

#include "effects/inlined.h"
#include "schedule/schedule.h"

location_t location_of(const nest_loop *loop) {
    gimple *test = gsi_stmt(gsi_last_bb(loop->original->header));
    return test && gimple_has_location(test) ? user_location(test) : DECL_SOURCE_LOCATION(current_function_decl);
}

static void report_routes(lane_region *lanes) {
    for_each_place(lanes->nest, lanes->head, [&](const memory_use *access) {
        const route &way = lanes->route_of(access);
        const char *treatment =
            way.kind == ROUTE_SCATTERED                       ? (way.index     ? "is a gather"
                                                                 : way.spacing ? "picks its elements from whole vectors"
                                                                               : "is made lane by lane")
            : way.kind == ROUTE_ACCUMULATOR && access->writes ? "waits in a register until its loop ends"
            : way.kind != ROUTE_WINDOW                        ? NULL
            : way.buffer->filled_before == way.buffer->loop   ? "goes through a transposed buffer"
                                                              : "reads from a packed copy, which is used many times";
        if (treatment && gimple_has_location(access->statement))
            inform(user_location(access->statement), "this %s %s", access->writes ? "store" : "load", treatment);
    });
}

void report_hindrance(location_t location, const char *outcome, const hindrance &why_not) {
    if (why_not.location == UNKNOWN_LOCATION)
        inform(location, "%s: %s", outcome, why_not.reason);
    else
        inform(why_not.location, "%s, because this %s", outcome, why_not.reason);
}

void report_schedule(const schedule &plan) {
    for (lane_region *lanes : plan.regions) {
        inform(location_of(lanes->lanes), "this loop runs in vector lanes%s%s",
               lanes->masked.elements() ? ", under masks" : "",
               lanes->tail.is_empty() ? "" : "; what depends on the trip before runs in order after them");
        if (lanes->rows)
            inform(location_of(lanes->rows), "this loop is %stiled with it, and unrolled and jammed",
                   plan.is_distributed ? "distributed, " : "");
        if (lanes->sunk)
            inform(location_of(lanes->sunk), "this loop is interchanged with it");
        report_routes(lanes);
    }
}

void dump_schedule(FILE *file, const schedule &plan) {
    fprintf(file, ";; Schedule: cost %.0f against %.0f as written, %u questions\n", plan.cost, plan.cost_as_written,
            plan.questions.length());
    for (lane_region *lanes : plan.candidates)
        if (lanes->cost)
            fprintf(file,
                    "  %s: lanes in line %d, rows in line %d, cost %.0f, %u windows, %u accumulators, %u nodes in the "
                    "tail\n",
                    plan.regions.contains(lanes) ? "chosen" : "considered", LOCATION_LINE(location_of(lanes->lanes)),
                    lanes->rows ? LOCATION_LINE(location_of(lanes->rows)) : 0, lanes->cost, lanes->windows.length(),
                    lanes->accumulators.length(), lanes->tail.length());
}
