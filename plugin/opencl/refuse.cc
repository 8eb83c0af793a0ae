/* Diagnostics for what a kernel cannot hold.  */
#include "gcc-compat.h"

#include "opencl/writer.h"
#include "cxx/classes.h"
#include "effects/calls.h"
#include "effects/inlined.h"

namespace opencl {

/* The outermost call of the C++ library that the statement lies in; or null.  */
static tree library_block(const writer &w) {
    tree found = NULL_TREE, block = w.statement ? gimple_block(w.statement) : NULL_TREE;
    for (; block && TREE_CODE(block) == BLOCK; block = BLOCK_SUPERCONTEXT(block)) {
        tree callee = callee_inlined_as(block);
        if (callee && !is_from_std(callee))
            break;
        found = callee ? block : found;
    }
    return found;
}

static void note_call_chain(const writer &w) {
    tree block = w.statement ? gimple_block(w.statement) : NULL_TREE;
    for (; block && TREE_CODE(block) == BLOCK; block = BLOCK_SUPERCONTEXT(block)) {
        tree callee = callee_inlined_as(block);
        if (callee && !DECL_ARTIFICIAL(callee) && !in_system_header_at(BLOCK_SOURCE_LOCATION(block)) &&
            !is_from_std(callee))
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
    tree callee = w.statement && is_gimple_call(w.statement) ? gimple_call_fndecl(w.statement) : NULL_TREE;
    if (tree block = library_block(w)) {
        location = LOCATION_LOCUS(BLOCK_SOURCE_LOCATION(block));
        callee = callee_inlined_as(block);
    }
    if (callee && is_from_std(callee))
        what = format("call %s, which allocates memory or needs the C++ library", shown_name(callee));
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
