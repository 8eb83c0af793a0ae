/* Diagnostics for what a kernel cannot hold.  */
#include "gcc-compat.h"

#include "opencl/writer.h"

namespace opencl {

static void note_call_chain(const writer &w) {
    tree block = w.statement ? gimple_block(w.statement) : NULL_TREE;
    for (; block && TREE_CODE(block) == BLOCK; block = BLOCK_SUPERCONTEXT(block)) {
        tree callee = inlined_function_outer_scope_p(block) ? block_ultimate_origin(block) : NULL_TREE;
        if (callee && TREE_CODE(callee) == FUNCTION_DECL && !DECL_ARTIFICIAL(callee))
            inform(LOCATION_LOCUS(BLOCK_SOURCE_LOCATION(block)), "in %qD, called here", callee);
    }
    inform(w.plan.location, "in this marked loop; %<-fspar-backend=threads%> would run it on the host");
}

/* One source line turns into many statements, so a line is reported once.  */
static bool first_on_its_line(writer &w, location_t location) {
    for (location_t earlier : w.refused_at)
        if (LOCATION_LINE(earlier) == LOCATION_LINE(location) && LOCATION_FILE(earlier) == LOCATION_FILE(location))
            return false;
    w.refused_at.safe_push(location);
    return true;
}

const char *impossible(writer &w, const char *what) {
    location_t location = w.statement ? LOCATION_LOCUS(gimple_location(w.statement)) : UNKNOWN_LOCATION;
    if (location == UNKNOWN_LOCATION)
        location = w.plan.location;
    w.first_refusal = w.failed ? w.first_refusal : what;
    w.failed = true;
    if (!w.is_quiet && first_on_its_line(w, location)) {
        auto_diagnostic_group group;
        error_at(location, "an OpenCL kernel cannot %s", what);
        note_call_chain(w);
    }
    return "0";
}

const char *impossible_pointer(writer &w, const char *what) {
    return w.checking ? "0" : impossible(w, what);
}

} // namespace opencl
