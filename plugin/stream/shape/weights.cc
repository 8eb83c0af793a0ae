#include "gcc-compat.h"

#include "effects/atomics.h"
#include "effects/calls.h"
#include "stream/shape/shape.h"
#include "effects/calls/std.h"
#include "effects/points-to/pointers.h"

static unsigned weight_of_function(tree function) {
    static hash_map<tree, unsigned> known;
    if (const unsigned *found = known.get(function))
        return *found;
    known.put(function, HEAVY); /* if it calls itself */
    struct function *body = cgraph_node::get(function)->ultimate_alias_target()->get_fun();
    unsigned weight = 0;
    for (gimple *statement : statements_of(body))
        weight = MIN(HEAVY, weight + (bb_loop_depth(gimple_bb(statement)) ? HEAVY : weight_of(statement)));
    known.put(function, weight);
    return weight;
}

static unsigned weight_of_model(const call_description &description) {
    const unsigned BRIEF = 3, ON_ELEMENTS = 10;
    const std_function &model = *description.model;
    if (model.flags & STD_IS_HEAVY || model.calls_unknown)
        return HEAVY;
    if (!model.uses.is_empty() && model.uses[0] == STD_DESTROYS)
        return 0;
    if (description.flags & CALL_PRINTS)
        return BRIEF;
    unsigned weight =
        !model.uses.is_empty() && model.uses[0] <= STD_STEPS && model.uses[0] != STD_READS ? BRIEF : ON_ELEMENTS;
    for (tree callback : model.callbacks)
        weight += summary_of(callback) ? weight_of_function(callback) : HEAVY;
    return MIN(weight, HEAVY);
}

/* Printing is worth doing in a stage that exists, but not worth a stage. */
unsigned weight_of(gimple *statement) {
    const unsigned BRIEF_CALL = 3, BUILTIN = 10, LIBRARY_CALL = 40;
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call || gimple_call_internal_p(call) || is_marker(call))
        return is_gimple_assign(statement) && !gimple_clobber_p(statement);
    call_description description(call);
    if (description.model)
        return weight_of_model(description);
    if (description.callee && is_member_of_atomic(description.callee))
        return BUILTIN;
    if (description.kind == CALL_BODY)
        return weight_of_function(description.callee);
    if (description.kind != CALL_KNOWN || description.loop_body)
        return HEAVY;
    if (description.flags & (CALL_PRINTS | CALL_HEAP | CALL_EXITS | CALL_ABORTS) ||
        (gimple_call_flags(call) & ECF_CONST && !gimple_call_num_args(call)))
        return BRIEF_CALL;
    return gimple_call_builtin_p(call, BUILT_IN_NORMAL) ? BUILTIN : LIBRARY_CALL;
}

bool is_work(stream_plan *plan, const block_facts *node) {
    bool is_heavy = is_in_inner_loop(plan, node->block);
    for_each_statement(node->block, [&](gimple *statement) { is_heavy |= weight_of(statement) >= HEAVY / 4; });
    return node->in_body && is_heavy;
}
