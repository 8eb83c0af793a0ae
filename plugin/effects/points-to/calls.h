/* What the files that work out the effects of calls share. */
#ifndef SPAR_EFFECTS_POINTS_TO_CALLS_H
#define SPAR_EFFECTS_POINTS_TO_CALLS_H

#include "effects/calls.h"
#include "effects/points-to/pointers.h"

inline void add_flags(function_analysis *analysis, unsigned flags) {
    if (analysis->recorded)
        analysis->recorded->flags |= flags;
}

inline void add_trusted(function_analysis *analysis, tree callee) {
    if (analysis->recorded && callee && !analysis->recorded->trusted.contains(callee))
        analysis->recorded->trusted.safe_push(callee);
}

inline void add_created(function_analysis *analysis, object_kind kind, vec<address> *result) {
    add_address(result, start_of(created_object(kind, analysis->statement)));
}

/* library-calls.cc */
void apply_description(function_analysis *analysis, gcall *call, const call_description &description);

/* prototype-calls.cc.  Narrows the description as it goes. */
void apply_prototype(function_analysis *analysis, gcall *call, call_description *description);
/* Whether the callee may be the program's own, in another file, so that the link settles what it does. */
bool is_believed(const call_description &description);

/* inner-pointers.cc: records the accesses through the pointers in an object of `type` at `places`. */
struct inner_use {
    tree callee;
    bool writes;
    bool takes_older; /* also through pointers that the item or call in hand has not stored */
};

void use_inner_pointers(function_analysis *analysis, const vec<address> &places, tree type, const inner_use &use);

/* std-calls.cc */
void apply_std_call(function_analysis *analysis, gcall *call, const call_description &description);

/* seen-calls.cc: false if `callee` has no body.  For a callback, `any_argument` is what each parameter may be. */
bool apply_body(function_analysis *analysis, gcall *call, tree callee, unsigned skipped_arguments,
                const vec<address> *any_argument = NULL);

/* The same for a callback of which each parameter has its own values; for a struct, its places. */
bool apply_callback_body(function_analysis *analysis, gcall *call, tree callee, const vec<const vec<address> *> &given);

#endif
