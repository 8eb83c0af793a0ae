#include "gcc-compat.h"

#include "mpi/mpi.h"
#include "mpi/obstacles.h"
#include "mpi/offload/offload.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "stream/plan/offload.h"
#include "stream/plan/prepare.h"

static bool is_outside(stream_plan *plan, const use &made) {
    object *root = root_of(made.base);
    return root->kind != OBJECT_LIBRARY && !is_per_item(plan, root) && !is_thread_local(made) &&
           !(made.reference && is_gimple_reg(made.reference)) &&
           !is_snapshot(&plan->offload->scope, made.statement, made.reference);
}

void find_crossings(stream_plan *plan, unsigned part, vec<const use *> *result) {
    for (const use &own : plan->uses) {
        if (own.where->part != part || !is_outside(plan, own))
            continue;
        for (const use &other : plan->uses) {
            HOST_WIDE_INT distance;
            if (other.where->part == part || other.where->part == epilogue_of(plan) ||
                (!is_write(own) && !is_write(other)) || root_of(own.base) != root_of(other.base) ||
                may_share(own.base, own.bytes, other.base, other.bytes, false, &distance) == SHARING_NONE)
                continue;
            result->safe_push(&own);
            break;
        }
    }
}

static tree global_behind(const use &made) {
    const object *root = root_of(made.base);
    return root->kind == OBJECT_VARIABLE && VAR_P(root->decl) && is_global_var(root->decl) ? root->decl : NULL_TREE;
}

static void scan_part(stream_plan *plan, unsigned part, remote_part *result) {
    auto_vec<gimple *> statements;
    for (basic_block block : plan->parts[part]->blocks)
        for_each_statement(block, [&](gimple *statement) { statements.safe_push(statement); });
    scan_statements(statements, &plan->offload->scope, &result->facts);
    if (plan->parts[part]->unwinds)
        add_uses(&result->facts, SPAR_NEEDS_JUMP_TARGET, SPAR_USE_NEEDED, plan->mark->location);
    if (parks_exceptions(plan, part))
        add_uses(&result->facts, SPAR_PASSES_EXCEPTIONS, SPAR_USE_NEEDED, plan->mark->location);
    if (plan->shape->handlers.is_in_loop || plan->shape->handlers.outside != NO_HANDLER)
        add_uses(&result->facts, SPAR_HAS_HANDLER, SPAR_USE_NEEDED, plan->mark->location);
    for (const use &made : plan->uses) {
        if (made.where->part != part || !is_write(made) || !is_outside(plan, made))
            continue;
        result->writes_outside = true;
        if (tree global = global_behind(made))
            add_uses(&result->facts, symbol_key(global), SPAR_USE_CHECKED, made.location);
    }
}

/* What the variables that the part names need besides themselves. */
static void name_needs(stream_plan *plan, unsigned part, fact_list *facts) {
    for (const stream_variable *variable : plan->variables) {
        if (!bitmap_bit_p(variable->parts, part))
            continue;
        const clause *given = variable->role == ROLE_COPY ? variable->given : NULL;
        if (!given || given->kind != CLAUSE_SCRATCH)
            name_type_needs(TREE_TYPE(variable->decl), facts);
        if (!given)
            continue;
        for (tree function : {given->merge, given->init, given->fini})
            if (function)
                name_symbol(function, facts, given->location);
        auto_vec<tree> names;
        list_names(given->initial, &names);
        for (tree decl : names)
            if (is_global_var(decl))
                name_symbol(decl, facts, given->location);
    }
    for (const block_facts *stage : plan->stages)
        for (unsigned i = 0; stage->part == part && i < gimple_call_num_args(stage->stage_call); i++)
            if (tree parameter = parameter_of(stage->function, i).decl)
                name_type_needs(TREE_TYPE(parameter), facts);
}

static void refuse_shared_uses(stream_plan *plan, unsigned part, inspection *look) {
    hash_set<object *> refused;
    for (const use &made : plan->uses)
        if (made.where->part == part && made.is_exempt && !made.fatal.statement &&
            root_of(made.base)->kind != OBJECT_LIBRARY && !refused.add(root_of(made.base)))
            refuse_shared(look, name_of_memory(plan, made), "shared", made.location);
}

/* A rank has one copy of a global, which cannot be each item's in turn. */
static bool check_globals(stream_plan *plan, unsigned part, usage *used, remote_part *own) {
    auto_vec<const use *> crossings;
    find_crossings(plan, part, &crossings);
    for (const use *made : crossings) {
        tree global = global_behind(*made);
        if (global)
            add_uses(&own->facts, symbol_key(global), SPAR_USE_CROSSING, made->location);
        if (!global || !(uses_in(used, symbol_key(global)) & SPAR_USE_NAMED))
            continue;
        warning_at(statement_location(plan, *made), 0,
                   "%s stays on rank 0, since it names %qD, of which other parts use the same elements; pass it the "
                   "item%'s own elements instead, or make it %<local%>",
                   describe_part(plan, part), global);
        return false;
    }
    return true;
}

/* Each rank makes its workers' values from the context, in which only numbers keep their meaning. */
static bool copies_may_travel(stream_plan *plan, unsigned part) {
    for (const stream_variable *variable : plan->variables) {
        auto_vec<tree> names;
        if (variable->given && bitmap_bit_p(variable->parts, part))
            list_names(variable->given->initial, &names);
        for (tree decl : names) {
            if (is_global_var(decl) || (is_gimple_reg(decl) && is_plain(TREE_TYPE(decl))))
                continue;
            warning_at(variable->given->location, 0,
                       "%s stays on rank 0, since the value of %qD depends on %qD, which is no number; make that a "
                       "global, or the stage %<local%>",
                       describe_part(plan, part), variable->decl, decl);
            return false;
        }
    }
    return true;
}

/* Exceptions travel only towards the root. */
static bool exceptions_may_travel(stream_plan *plan, unsigned part, location_t place) {
    for (basic_block block : plan->parts[part]->blocks) {
        if (!takes_exception(plan, block))
            continue;
        warning_at(place, 0,
                   "%s stays on rank 0, since an exception from earlier in the item may pass through it; end the "
                   "%<try%> before it, or make it %<local%>",
                   describe_part(plan, part));
        return false;
    }
    return true;
}

static void plan_remote_part(stream_plan *plan, unsigned part, remote_part *own) {
    const block_facts *first = NULL;
    for (const block_facts *stage : plan->stages)
        if (!first && stage->part == part)
            first = stage;
    name_needs(plan, part, &own->facts);
    fact_list settled; /* a copy that does not grow */
    settled.facts.safe_splice(own->facts.facts);
    usage used;
    add_to_usage(&used, settled);
    spread_usage(&used);
    inspection look(&used, first->function, gimple_location(first->stage_call));
    own->travels = statements_may_travel(plan, part) && copies_may_travel(plan, part) &&
                   exceptions_may_travel(plan, part, look.location);
    if (own->travels)
        refuse_shared_uses(plan, part, &look);
    if (!look.has_obstacle && own->travels)
        own->travels = check_globals(plan, part, &used, own);
    if (!look.has_obstacle && own->travels)
        list_live_values(plan, part, &look);
    if (own->travels)
        inspect_globals(&look);
    own->travels &= !look.has_obstacle;
}

static void note_sent_variables(stream_plan *plan) {
    for (const remote_part *part : plan->offload->parts)
        for (const live_value *live : part->live_values)
            variable_of(plan, live->variable->decl)->is_sent |= part->travels;
}

static bool plan_offload(stream_plan *plan) {
    offload_plan *offload = plan->offload = new offload_plan;
    give_keys(plan, &offload->scope);
    for (const snapshot &taken : plan->snapshots)
        offload->scope.snapshots.safe_push({taken.reader, taken.reference});
    for (unsigned part = 0; part < epilogue_of(plan); part++) {
        offload->parts.safe_push(new remote_part);
        scan_part(plan, part, offload->parts[part]);
        if (may_travel(plan->parts[part]))
            plan_remote_part(plan, part, offload->parts[part]);
    }
    note_sent_variables(plan);
    return true;
}

static void report_part(const stream_plan *plan, unsigned number, location_t place) {
    const remote_part *own = plan->offload->parts[number];
    inform(place, "part %u %s", number + 1, own->travels ? "runs on all ranks" : "stays on rank 0");
    for (const live_value *live : own->live_values) {
        tree decl = live->variable->decl;
        if (!own->travels || DECL_ARTIFICIAL(decl) || live->variable->role == ROLE_COPY)
            continue;
        inform(place, "%qD is sent %s", decl,
               live->flags & (SPAR_LIVE_STATE | SPAR_LIVE_SAMPLED) ? "once for each run"
               : live->flags & SPAR_LIVE_UNSET                     ? "back with each item"
                                                                   : "with each item");
    }
}

static void free_offload(offload_plan *offload) {
    delete offload;
}

void register_stream_offloader() {
    static const stream_offloader table = {.prepare = hoist_arguments,
                                           .glue_may_travel = glue_may_travel,
                                           .check = plan_offload,
                                           .report_part = report_part,
                                           .describe = describe_offload,
                                           .release = free_offload};
    remote_parts = &table;
}
