/* What the files that work out the effects of calls share. */
#ifndef SPAR_EFFECTS_POINTS_TO_CALLS_H
#define SPAR_EFFECTS_POINTS_TO_CALLS_H

#include "effects/libc.h"
#include "effects/points-to/pointers.h"

inline void add_flags(function_analysis *analysis, unsigned flags) {
    if (analysis->recorded)
        analysis->recorded->flags |= flags;
}

inline void add_trusted(function_analysis *analysis, tree callee) {
    if (analysis->recorded && callee && !analysis->recorded->trusted.contains(callee))
        analysis->recorded->trusted.safe_push(callee);
}

inline void set_pointer_result(function_analysis *analysis, const vec<address> &values) {
    set_result(analysis, {0, POINTER_SIZE_UNITS}, values);
}

inline void add_created(function_analysis *analysis, object_kind kind, vec<address> *result) {
    add_address(result, start_of(created_object(kind, analysis->statement)));
}

/* library-calls.cc */
void apply_library(function_analysis *analysis, gcall *call, const libc_function *entry);

/* seen-calls.cc: false if `callee` has no body.  For a callback, `any_argument` is what each parameter may be. */
bool apply_body(function_analysis *analysis, gcall *call, tree callee, unsigned skipped_arguments,
                const vec<address> *any_argument = NULL);

#endif
