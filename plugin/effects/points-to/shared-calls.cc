#include "gcc-compat.h"

#include "effects/points-to/shared-calls.h"
#include "effects/points-to/pointers.h"

shared_calls::shared_calls(const annotation *mark) : mark(mark) {
    for (const clause &given : mark->clauses) {
        const summary *seen = is_about_function(given) ? summary_of(given.variable) : NULL;
        if (!seen)
            continue;
        for (const effect &made : seen->visible.accesses) {
            location_t position = LOCATION_LOCUS(made.location);
            if (RESERVED_LOCATION_P(position))
                continue;
            object *root = root_of(made.base);
            if (root->kind == OBJECT_VARIABLE && TREE_CODE(root->decl) == PARM_DECL) {
                on_arguments.add(position);
            } else {
                on_state.add(position);
                state.add(root);
            }
        }
    }
}

bool shared_calls::covers(location_t statement) {
    location_t position = LOCATION_LOCUS(statement);
    return !RESERVED_LOCATION_P(position) && on_state.contains(position) && !on_arguments.contains(position);
}

bool shared_calls::covers(const effect &made) {
    object *root = root_of(made.base);
    if (root->kind == OBJECT_LIBRARY && made.callee && is_shared_function(mark, made.callee))
        return true;
    if (covers(made.location))
        return true;
    /* A helper may serve both an argument and the function's own state. */
    return state.contains(root) && on_state.contains(LOCATION_LOCUS(made.location));
}
