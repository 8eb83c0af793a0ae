#include "gcc-compat.h"

#include "effects/inlined.h"

tree callee_inlined_as(tree block) {
    tree callee = inlined_function_outer_scope_p(block) ? block_ultimate_origin(block) : NULL_TREE;
    return callee && TREE_CODE(callee) == FUNCTION_DECL ? callee : NULL_TREE;
}

location_t user_location(const gimple *statement) {
    location_t location = gimple_location(statement);
    bool has_header = false;
    for (tree scope = gimple_block(statement); scope && TREE_CODE(scope) == BLOCK; scope = BLOCK_SUPERCONTEXT(scope)) {
        tree callee = callee_inlined_as(scope);
        has_header |= callee && DECL_IN_SYSTEM_HEADER(callee);
        if (callee && (in_system_header_at(location) || RESERVED_LOCATION_P(LOCATION_LOCUS(location))))
            location = BLOCK_SOURCE_LOCATION(scope);
    }
    /* With its block, GCC would list every call on the way. */
    return has_header ? LOCATION_LOCUS(location) : location;
}
