/* Upward-exposed reads: those that may come before any of the writes that would give them their value. */
#ifndef SPAR_EFFECTS_EXPOSURE_H
#define SPAR_EFFECTS_EXPOSURE_H

/* A stretch of one function's control flow. */
struct flow_range {
    auto_vec<gimple_stmt_iterator> starts;
    basic_block stop = NULL; /* control is not followed into this block */

    flow_range() = default;
    explicit flow_range(function *body); /* all of it */
};

/* Whether control may reach `read` without passing one of `writes`; a null `read` is the function's exit.  A loop that
   holds a write and not the read is taken to run, as one that fills an array does. */
bool is_exposed(const flow_range &range, const gimple *read, const vec<gimple *> &writes);

bool may_precede(gimple *first, const gimple *second);

#endif
