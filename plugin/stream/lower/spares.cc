#include "gcc-compat.h"

#include "effects/calls.h"
#include "emit/records.h"
#include "emit/tuning.h"
#include "options.h"
#include "roots.h"
#include "stream/lower/addresses.h"
#include "stream/lower/spares.h"

/* Before it is simplified.  A longer part would be past the budget of a nest. */
static const unsigned MOST_STATEMENTS = 3000;

static vec<part_spare> spares;
static vec<wide_part> wides;

/* Whether all that the statement calls can be inlined, or is a function of its arguments. */
static bool is_self_contained(gimple *statement, hash_set<tree> *visited, unsigned *statements) {
    if (++*statements > MOST_STATEMENTS)
        return false;
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call)
        return true;
    call_description description(call);
    if (description.kind != CALL_BODY)
        return gimple_call_flags(call) & ECF_CONST || gimple_call_builtin_p(call, BUILT_IN_NORMAL);
    if (visited->add(description.callee))
        return true;
    for (gimple *inner : statements_of(cgraph_node::get(description.callee)->ultimate_alias_target()->get_fun()))
        if (!is_gimple_debug(inner) && !is_self_contained(inner, visited, statements))
            return false;
    return true;
}

/* Lanes start an item before the one ahead of it has ended, so none may be needless: it might never end. */
static const char *hindrance_of(stream_plan *plan, unsigned part, tree function) {
    if (find_leaving_parts(plan).possible_leaver != SOURCE)
        return "an item may leave the loop after its first stage has started";
    if (plan->parts[part]->flags & (EFFECT_SETS_ERRNO | EFFECT_READS_ERRNO))
        return "it uses errno";
    for (basic_block block : plan->parts[part]->blocks)
        for (edge step : successors(block))
            if (deferred_file_effects(plan, step))
                return "an item may skip a stage, and then change files";
    if (!plan->lent.is_empty())
        return "it reads a thread-local variable";
    if (plan->addresses->first_claimed_part)
        return "they claim memory";
    for (const stream_variable *variable : plan->variables)
        if (variable->role == ROLE_BUFFER ||
            (variable->role == ROLE_COPY && !variable->is_folded && bitmap_bit_p(variable->parts, part)))
            return "a clause gives them memory of their own";
    hash_set<tree> visited;
    unsigned statements = 0;
    for (gimple *statement : statements_of(DECL_STRUCT_FUNCTION(function)))
        if (!is_gimple_debug(statement) && !is_self_contained(statement, &visited, &statements))
            return "it is long, or calls a function that cannot be inlined";
    return NULL;
}

tree add_part_spare(stream_plan *plan, const stream_layout *layout, unsigned part, tree function) {
    const stream_part *own = plan->parts[part];
    if (own->is_serial || own->replicas || own->stages.is_empty() || !is_tunable(function))
        return null_pointer_node;
    location_t location = plan->mark->location;
    if (const char *reason = hindrance_of(plan, part, function)) {
        if (options.report)
            inform(location, "the stage takes its items one by one: %s", reason);
        return null_pointer_node;
    }
    spares.safe_push({.part = keep(function),
                      .spare = outline_part_spare(plan, layout, part),
                      .slot = keep(define_null_pointer("spar_lanes")),
                      .location = location,
                      .function_name = xstrdup(name_of(current_function_decl))});
    return pointer_to_variable(spares.last().slot);
}

const vec<part_spare> &part_spares() {
    return spares;
}

tree add_wide_part(const stream_plan *plan, unsigned part, tree function) {
    if (plan->parts[part]->stages.is_empty() || !is_tunable(function))
        return null_pointer_node;
    wides.safe_push(
        {.part = keep(function), .slot = keep(define_null_pointer("spar_wide")), .location = plan->mark->location});
    return pointer_to_variable(wides.last().slot);
}

const vec<wide_part> &wide_parts() {
    return wides;
}
