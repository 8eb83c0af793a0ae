/* Lists the variables that a part needs on another rank, and how far their pointers reach. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "mpi/handles.h"
#include "mpi/obstacles.h"
#include "mpi/lengths.h"
#include "mpi/types.h"
#include "mpi/offload/offload.h"
#include "emit/landing-pads.h"

static const unsigned DEEPEST_INVARIANT = 8;

namespace {

struct packer {
    stream_plan *plan;
    unsigned part;
    inspection *look;
    remote_part *own;
    auto_vec<basic_block> entrances, exits;
    auto_vec<const use *> crossings, writes;
};

/* Accepts the variables whose values the root rank has when the item enters the part. */
struct known_on_root : variable_finder {
    packer *state;
    const block_facts *stage;
    mutable bool uses_frame = false;
    formula address_of(tree variable, formula_table *table) const override;
};

} // namespace

static bool is_live_in_any(stream_plan *plan, tree decl, const vec<basic_block> &blocks) {
    for (basic_block block : blocks)
        if (is_live_at(plan->live, decl, block))
            return true;
    return false;
}

static bool is_assigned_before(const packer *state, tree decl, const block_facts *stage) {
    bool is_assigned = false;
    for (basic_block block : state->plan->parts[state->part]->blocks)
        for_each_statement(block, [&](gimple *statement) {
            is_assigned |=
                gimple_get_lhs(statement) == decl &&
                (block == stage->block ? !is_gimple_call(statement) : leads_to(state->plan, block, stage->block));
        });
    return is_assigned;
}

static bool is_first(const packer *state, const block_facts *stage) {
    return state->entrances.contains(stage->block) && EDGE_COUNT(stage->block->preds) == 1;
}

static bool is_in_context(const packer *state, const stream_variable *variable) {
    return variable->role == ROLE_OUTER && !(variable->is_register && variable->owner < state->part);
}

formula known_on_root::address_of(tree decl, formula_table *table) const {
    const stream_variable *variable = variable_of(state->plan, decl);
    if (!variable || !state->plan->offload->scope.variables.get(decl) || variable->role == ROLE_COPY ||
        variable->role == ROLE_BUFFER)
        return UNKNOWN_FORMULA;
    if (variable->is_register ? is_assigned_before(state, decl, stage) : !is_first(state, stage))
        return UNKNOWN_FORMULA;
    uses_frame |= !is_in_context(state, variable);
    return table->constant(0); /* the variable has no place yet */
}

static live_value *live_value_for(packer *state, const stream_variable *variable) {
    for (live_value *live : state->own->live_values)
        if (live->variable == variable)
            return live;
    live_value *live = new live_value;
    live->variable = variable;
    state->own->live_values.safe_push(live);
    return live;
}

/* Names */

static void note_members(packer *state, tree operand) {
    if (TREE_CODE(operand) == ADDR_EXPR)
        operand = TREE_OPERAND(operand, 0);
    tree member = NULL_TREE;
    for (; handled_component_p(operand); operand = TREE_OPERAND(operand, 0))
        member = TREE_CODE(operand) == COMPONENT_REF ? TREE_OPERAND(operand, 1) : NULL_TREE;
    tree base = get_base_address(operand);
    const stream_variable *variable = base && DECL_P(base) ? variable_of(state->plan, base) : NULL;
    if (!variable || !state->plan->offload->scope.variables.get(base))
        return;
    live_value *live = live_value_for(state, variable);
    if (member && base == operand)
        live->members.safe_push(member);
    else
        live->is_whole = true;
}

static void note_statement(packer *state, gimple *statement, const block_facts *facts) {
    bool is_stage_call = statement == facts->stage_call;
    part_scope &scope = state->plan->offload->scope;
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    if (names.is_empty() || is_marker(statement))
        return;
    tree hidden = NULL_TREE;
    for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
        tree operand = gimple_op(statement, i);
        if (is_snapshot(&scope, statement, operand))
            hidden = get_base_address(operand);
        else if (operand)
            note_members(state, TREE_CODE(operand) == TREE_LIST ? TREE_VALUE(operand) : operand);
    }
    if (hidden && TREE_CODE(hidden) == MEM_REF)
        hidden = TREE_OPERAND(hidden, 0);
    for (const mention &named : names) {
        if (!scope.variables.get(named.variable) || named.variable == hidden)
            continue;
        live_value *live = live_value_for(state, variable_of(state->plan, named.variable));
        if (named.kind != MENTION_READ)
            live->flags |= SPAR_LIVE_WRITTEN;
        live->is_argument |= is_stage_call || is_in_statement_stage(facts);
        live->is_used_by_statements |= is_in_statement_stage(facts);
        live->is_used_by_glue |= !is_stage_call && named.kind != MENTION_ASSIGN;
    }
}

/* Pointers */

static bool is_items_array(packer *state, gcall *call, tree pointer) {
    addresses values;
    state->plan->analysis->statement = call;
    value_of(state->plan->analysis, pointer, &values);
    for (const address &value : values)
        if (!value.base->site || !gimple_alloca_call_p(value.base->site) || !is_per_item(state->plan, value.base))
            return false;
    return !values.is_empty();
}

static unsigned constness_of(const_tree pointer_type) {
    return TYPE_READONLY(strip_array_types(TREE_TYPE(pointer_type))) ? SPAR_SLOT_CONST : 0;
}

/* The stage may cast its parameter back to the larger struct. */
static bool is_base_of(const_tree pointer_type, const_tree other) {
    tree base = TREE_TYPE(pointer_type), whole = TREE_TYPE(other);
    return RECORD_OR_UNION_TYPE_P(base) && RECORD_OR_UNION_TYPE_P(whole) &&
           int_size_in_bytes(whole) > int_size_in_bytes(base);
}

/* A length that an earlier stage of the part works out is unknown on the root rank. */
static pointer_view view_of_argument(packer *state, const block_facts *stage, unsigned index, bool *uses_frame) {
    gcall *call = stage->stage_call;
    tree argument = gimple_call_arg(call, index), count = argument_length(call, index);
    declared_parameter declared = parameter_of(gimple_call_fndecl(call), index);
    tree type =
        declared.decl && POINTER_TYPE_P(TREE_TYPE(declared.decl)) ? TREE_TYPE(declared.decl) : TREE_TYPE(argument);
    if (!count && is_base_of(type, TREE_TYPE(argument)))
        type = TREE_TYPE(argument);
    pointer_view view = {
        .type = type, .count = NULL_TREE, .flags = SPAR_SLOT_VIEW | constness_of(type), .takes_rest = false};
    known_on_root finder;
    finder.state = state;
    finder.stage = stage;
    formula_table table;
    if (count && length_formula(&table, count, &finder) != UNKNOWN_FORMULA) {
        view.count = count;
        *uses_frame |= finder.uses_frame;
        if (!declared.is_stated || !is_first(state, stage))
            view.flags |= SPAR_SLOT_AT_MOST;
    } else if (kind_of_pointer(type, true) == SPAR_SLOT_POINTER && is_plain(counted_element(type))) {
        view.takes_rest = count || is_items_array(state, call, argument);
    }
    return view;
}

static bool has_length(const pointer_view &view) {
    return view.count || view.takes_rest;
}

static void aim_at(packer *state, const block_facts *stage) {
    state->look->stage = stage->function;
    state->look->location = gimple_location(stage->stage_call);
}

template <typename visitor> static void for_each_passing(packer *state, tree decl, visitor visit) {
    for (const block_facts *stage : state->plan->stages)
        for (unsigned i = 0; stage->part == state->part && i < gimple_call_num_args(stage->stage_call); i++)
            if (gimple_call_arg(stage->stage_call, i) == decl)
                visit(stage, i);
}

/* A use without a length is taken to stay within one that has a length.  Returns whether any length is the item's. */
static bool find_views(packer *state, live_value *live, name_key key) {
    tree decl = live->variable->decl;
    bool uses_frame = false, any_has_length = false, is_written = uses_in(state->look->used, key) & SPAR_USE_WRITTEN;
    for_each_passing(state, decl, [&](const block_facts *stage, unsigned index) {
        pointer_view view = view_of_argument(state, stage, index, &uses_frame);
        any_has_length |= has_length(view);
        is_written |= !(view.flags & SPAR_SLOT_CONST);
    });
    for_each_passing(state, decl, [&](const block_facts *stage, unsigned index) {
        pointer_view view = view_of_argument(state, stage, index, &uses_frame);
        if (any_has_length && !has_length(view))
            return;
        tree parameter = parameter_of(stage->function, index).decl;
        aim_at(state, stage);
        inspect_pointer(state->look, view.type, parameter ? parameter : decl, key, has_length(view));
        live->views.safe_push(view);
    });
    if (live->is_used_by_statements && !any_has_length)
        inspect_pointer(state->look, TREE_TYPE(decl), decl, key, false);
    if (live->is_used_by_glue && !any_has_length && kind_of_pointer(TREE_TYPE(decl), false) != SPAR_SLOT_STUCK)
        live->views.safe_push({.type = TREE_TYPE(decl),
                               .count = NULL_TREE,
                               .flags = SPAR_SLOT_VIEW | SPAR_SLOT_CONST,
                               .takes_rest = false});
    for (pointer_view &view : live->views)
        if (is_written)
            view.flags &= ~SPAR_SLOT_CONST;
    return uses_frame;
}

/* State */

static bool is_unwritten(stream_plan *plan, const gimple *load) {
    for (const use &read : plan->uses)
        for (unsigned i = 0; read.statement == load && i < plan->uses.length(); i++) {
            const use &other = plan->uses[i];
            HOST_WIDE_INT distance;
            if (is_per_item(plan, root_of(read.base)) ||
                (is_write(other) && other.where->part != epilogue_of(plan) &&
                 may_share(read.base, read.bytes, other.base, other.bytes, false, &distance) != SHARING_NONE))
                return false;
        }
    return true;
}

static bool is_invariant(stream_plan *plan, const stream_variable *variable, gimple *reader, unsigned depth = 0) {
    if (variable->role == ROLE_OUTER)
        return !variable->is_register || !variable->is_assigned;
    if (variable->role != ROLE_ITEM || !variable->is_register || depth == DEEPEST_INVARIANT)
        return false;
    gimple *definition = definition_at(plan->analysis, variable->decl, reader);
    if (!definition || !is_gimple_assign(definition) || !is_unwritten(plan, definition))
        return false;
    auto_vec<mention> names;
    collect_mentions(definition, &names);
    for (const mention &named : names)
        if (named.kind != MENTION_ASSIGN &&
            !is_invariant(plan, variable_of(plan, named.variable), definition, depth + 1))
            return false;
    return true;
}

static gimple *first_reader(const packer *state, tree decl) {
    for (basic_block block : state->plan->parts[state->part]->blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            auto_vec<mention> names;
            collect_mentions(gsi_stmt(at), &names);
            for (const mention &named : names)
                if (named.variable == decl)
                    return gsi_stmt(at);
        }
    gcc_unreachable();
}

/* The first of `uses` that touches what the variable may lead to, or null. */
static const use *use_behind(packer *state, tree decl, const vec<const use *> &uses) {
    hash_set<object *> reachable;
    collect_reachable(state->plan->analysis, decl, first_reader(state, decl), &reachable);
    for (const use *made : uses)
        if (is_within(made->base, &reachable))
            return made;
    return NULL;
}

static bool holds_others_pointers(const live_value *live) {
    tree type = TREE_TYPE(live->variable->decl);
    for (const pointer_view &view : live->views) {
        if (view.count && !is_plain(counted_element(view.type)))
            return true;
        type = TREE_TYPE(view.type);
    }
    bool has_array = TREE_CODE(type) == ARRAY_TYPE && !is_plain(type);
    for_each_reachable_struct(type, [&](tree record) {
        for_each_field(record, [&](tree field) {
            tree member = TREE_TYPE(field);
            has_array |= (TREE_CODE(member) == ARRAY_TYPE || member_length(field)) && !is_plain(TREE_TYPE(member));
        });
    });
    return has_array;
}

static bool may_touch(const use &made, hash_set<object *> *objects) {
    for (object *each : *objects)
        if (may_be_one_block(made.base, each))
            return true;
    return false;
}

/* In `parse(text + offsets[i])`, all of `text` may have to travel.  If nobody writes it, it goes once. */
static void classify_items_pointer(packer *state, live_value *live) {
    tree decl = live->variable->decl;
    hash_set<object *> targets;
    collect_targets(state->plan->analysis, decl, first_reader(state, decl), &targets);
    bool is_outer = !targets.is_empty();
    for (object *target : targets)
        is_outer &= !is_per_item(state->plan, root_of(target));
    if (!is_outer || use_behind(state, decl, state->crossings))
        return;
    bool is_written = false;
    for (const use &made : state->plan->uses) {
        if (!is_write(made) || made.where->part == epilogue_of(state->plan) || !may_touch(made, &targets))
            continue;
        if (made.where->part != state->part)
            return;
        is_written = true;
    }
    for (pointer_view &view : live->views)
        view.flags |= SPAR_SLOT_STEADY;
    if (!is_written && !live->views.is_empty())
        live->flags |= SPAR_LIVE_UNWRITTEN;
}

/* Memory that all items see goes once, unless other parts use what this one does: then each item takes a copy. */
static void classify(packer *state, live_value *live, bool length_uses_frame) {
    const stream_variable *variable = live->variable;
    gimple *reader = first_reader(state, variable->decl);
    bool in_context = is_in_context(state, variable);
    name_key key = *state->plan->offload->scope.variables.get(variable->decl);
    if (!in_context && !is_invariant(state->plan, variable, reader))
        return classify_items_pointer(state, live);
    if (uses_in(state->look->used, key) & SPAR_USE_ATOMIC && !state->look->has_obstacle)
        refuse_shared(state->look, DECL_ARTIFICIAL(variable->decl) ? "this memory" : name_of(variable->decl),
                      "_Atomic, or used as if it were", state->look->used->entries.get(key)->location);
    if (use_behind(state, variable->decl, state->writes)) /* through another pointer, perhaps */
        for (pointer_view &view : live->views)
            view.flags &= ~SPAR_SLOT_CONST;
    const use *crossing = use_behind(state, variable->decl, state->crossings);
    if (!crossing) {
        live->flags |= in_context && !length_uses_frame ? SPAR_LIVE_STATE : SPAR_LIVE_SAMPLED;
        for (pointer_view &view : live->views)
            view.flags |= SPAR_SLOT_STEADY;
    }
    if (!crossing || !holds_others_pointers(live) || !state->own->travels)
        return;
    warning_at(
        statement_location(state->plan, *crossing), 0,
        "%s stays on rank 0, since it is given all of %qs, whose pointers other parts change; pass it the item%'s "
        "own element instead, or make it %<local%>",
        describe_part(state->plan, state->part), name_of_memory(state->plan, *crossing));
    state->own->travels = false;
}

/* Variables */

static void pack_result(packer *state, const live_value *live, name_key key) {
    tree decl = live->variable->decl, named = decl;
    for (const block_facts *stage : state->plan->stages)
        if (stage->part == state->part && gimple_call_lhs(stage->stage_call) == decl) {
            aim_at(state, stage);
            named = stage->function;
        }
    inspection *look = state->look;
    look->is_output = true;
    inspect_pointer(look, TREE_TYPE(decl), named, key, false);
    look->is_output = false;
}

/* False if the part has no need of it from the root rank, and the root rank none from the part. */
static bool pack_register(packer *state, live_value *live) {
    const stream_variable *variable = live->variable;
    name_key key = *state->plan->offload->scope.variables.get(variable->decl);
    bool is_input = is_live_in_any(state->plan, variable->decl, state->entrances) || variable->role == ROLE_SURVIVOR;
    bool is_output = live->flags & SPAR_LIVE_WRITTEN &&
                     (is_live_in_any(state->plan, variable->decl, state->exits) || variable->role == ROLE_SURVIVOR);
    if (!is_output)
        live->flags &= ~SPAR_LIVE_WRITTEN;
    if (!is_input)
        live->flags |= SPAR_LIVE_UNSET;
    if (!POINTER_TYPE_P(TREE_TYPE(variable->decl)))
        return is_output || (is_input && !is_in_context(state, variable));
    if (is_output)
        pack_result(state, live, key);
    if (is_input)
        classify(state, live, find_views(state, live, key));
    return is_input || is_output;
}

static void pack_memory(packer *state, live_value *live) {
    const stream_variable *variable = live->variable;
    tree decl = variable->decl;
    for (const block_facts *stage : state->plan->stages)
        if (stage->part == state->part && first_reader(state, decl) == stage->stage_call)
            aim_at(state, stage);
    inspect_type(state->look, TREE_TYPE(decl), decl, live->is_whole ? NULL : &live->members);
    if (variable->role == ROLE_OUTER)
        return classify(state, live, false);
    if (variable->role == ROLE_ITEM && !TREE_ADDRESSABLE(decl) && !is_live_in_any(state->plan, decl, state->entrances))
        live->flags |= SPAR_LIVE_UNSET;
}

static bool pack(packer *state, live_value *live) {
    const stream_variable *variable = live->variable;
    tree type = TREE_TYPE(variable->decl);
    if (variable->decl == exception_in(current_function_decl))
        return false; /* it travels with the parked exceptions */
    state->look->is_strict = live->is_argument || variable->role == ROLE_COPY;
    if (variable->role == ROLE_BUFFER || variable->role == ROLE_COPY) {
        if (variable->given->kind != CLAUSE_SCRATCH)
            inspect_type(state->look, variable->has_elements ? counted_element(type) : type, variable->given->variable);
        return true;
    }
    if (is_in_context(state, variable))
        live->flags = SPAR_LIVE_IN_CONTEXT;
    if (variable->is_register)
        return pack_register(state, live);
    pack_memory(state, live);
    return true;
}

/* `is_sent` is false for a number in the context, all of which travels. */
static void note_carried_numbers(packer *state, const live_value *live, bool is_sent) {
    const stream_variable *variable = live->variable;
    if ((!is_sent && variable->role != ROLE_OUTER) ||
        (variable->role == ROLE_COPY && variable->given->kind == CLAUSE_SCRATCH))
        return;
    name_key key = *state->plan->offload->scope.variables.get(variable->decl);
    carry_numbers(TREE_TYPE(variable->decl), key, &state->own->facts);
    for (const pointer_view &view : live->views)
        carry_numbers(view.type, 0, &state->own->facts);
}

void list_live_values(stream_plan *plan, unsigned part, inspection *look) {
    packer state = {.plan = plan,
                    .part = part,
                    .look = look,
                    .own = plan->offload->parts[part],
                    .entrances = {},
                    .exits = {},
                    .crossings = {},
                    .writes = {}};
    find_crossings(plan, part, &state.crossings);
    for (const use &made : plan->uses)
        if (made.where->part == part && is_write(made))
            state.writes.safe_push(&made);
    for (basic_block block : plan->parts[part]->blocks) {
        for (edge step : predecessors(block))
            if (facts_of(plan, step->src)->part != part && !state.entrances.contains(block))
                state.entrances.safe_push(block);
        for (edge step : successors(block))
            if (region_has(plan->blocks, step->dest) && facts_of(plan, step->dest)->part != part &&
                step->dest != plan->next)
                state.exits.safe_push(step->dest);
        for_each_statement(block, [&](gimple *statement) { note_statement(&state, statement, facts_of(plan, block)); });
    }
    for (unsigned i = 0; i < state.own->live_values.length();) {
        live_value *live = state.own->live_values[i];
        bool is_sent = pack(&state, live);
        note_carried_numbers(&state, live, is_sent);
        if (is_sent) {
            i++;
        } else {
            delete live;
            state.own->live_values.ordered_remove(i);
        }
    }
    look->is_strict = true;
    for (const snapshot &taken : plan->snapshots)
        if (facts_of(plan, gimple_bb(taken.reader))->part == part) {
            tree reference = taken.reference;
            name_key key = TREE_CODE(reference) == COMPONENT_REF ? member_key(TREE_OPERAND(reference, 1)) : 0;
            inspect_type(look, TREE_TYPE(reference), look->stage);
            carry_numbers(TREE_TYPE(reference), key, &state.own->facts);
        }
}
