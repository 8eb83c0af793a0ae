/* Follows an effect down through the calls, to the statement that makes it. */
#ifndef SPAR_EFFECTS_POINTS_TO_PATHS_H
#define SPAR_EFFECTS_POINTS_TO_PATHS_H

#include "effects/exposure.h"
#include "effects/points-to/effects.h"

/* The path ends early at a call through a pointer, or of a callback. */
struct access_path {
    const effect &made;
    auto_vec<gimple *> statements; /* made.statement first; each of the others is in the callee of the one before */
    auto_vec<function *> bodies;   /* that hold them; the first is the current function */
    tree reference;                /* the last statement's operand that makes the access; null if a callee does */

    explicit access_path(const effect &made);

    gimple *innermost() const {
        return statements[statements.length() - 1];
    }
    function *innermost_body() const {
        return bodies[bodies.length() - 1];
    }

    /* The bit-field that is accessed, or null. */
    tree bit_field() const;
};

/* is_exposed, at every depth of the calls that the read and the writes have in common. */
bool is_exposed(const flow_range &range, const access_path &read, const vec<const access_path *> &writes);

/* Whether one of the calls on the way may return without having made the access. */
bool is_conditional(const access_path &path);

#endif
