/* Says whose each variable that a stream names is: first from the code alone, then knowing the parts. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"
#include "stream/plan/plan.h"
#include "stream/plan/prepare.h"
#include "stream/plan/addresses.h"
#include "emit/landing-pads.h"

void count_mentions(function_analysis *analysis, basic_block block, hash_map<tree, mention_counts> *counts) {
    auto_vec<mention> names;
    for_each_statement(block, [&](gimple *statement) { collect_mentions(statement, &names); });
    for (const mention &named : names) {
        mention_counts &count = counts->get_or_insert(named.variable);
        count.all++;
        count.addresses += named.kind == MENTION_ADDRESS;
    }
    for_each_statement(block, [&](gimple *statement) {
        for (const effect &made : effects_of(analysis, statement).accesses)
            if (tree decl = variable_used(made))
                counts->get_or_insert(decl).unnamed += !statement_names(statement, decl);
    });
}

stream_variable *add_variable(stream_plan *plan, tree decl) {
    if (stream_variable *known = variable_of(plan, decl))
        return known;
    stream_variable *variable = new stream_variable;
    variable->decl = decl;
    variable->is_register = is_gimple_reg(decl);
    plan->variables.safe_push(variable);
    plan->by_decl.put(decl, variable);
    return variable;
}

static void add_clause_variable(stream_plan *plan, const clause &given) {
    tree pointer = variable_length_pointer(given.variable);
    stream_variable *variable = add_variable(plan, pointer ? pointer : given.variable);
    variable->given = &given;
    variable->has_elements = copies_elements(given);
    if (given.kind == CLAUSE_PRIVATE)
        variable->role = variable->has_elements ? ROLE_BUFFER : ROLE_ITEM;
    if (given.kind == CLAUSE_SCRATCH || given.kind == CLAUSE_REDUCE)
        variable->role = ROLE_COPY;
}

static bool is_carried(stream_plan *plan, tree decl) {
    return is_live_at(plan->live, decl, plan->begin) || (plan->next && is_live_at(plan->live, decl, plan->next));
}

/* The variables that some statement reaches without naming them, and that so cannot move to the item's frame. */
static void find_aliased(stream_plan *plan, hash_set<tree> *aliased) {
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            for (const effect &made : effects_of(plan->analysis, statement).accesses) {
                tree decl = variable_used(made);
                if (!decl || is_by_name(made))
                    continue;
                if (!statement_names(statement, decl) || (is_global_var(decl) && callee_names(statement, decl)))
                    aliased->add(decl);
            }
        });
}

static bool is_plain_object(tree decl) {
    return TREE_CODE(TREE_TYPE(decl)) != ARRAY_TYPE && !TREE_THIS_VOLATILE(decl) && !TYPE_ATOMIC(TREE_TYPE(decl)) &&
           !(VAR_P(decl) && DECL_THREAD_LOCAL_P(decl));
}

void list_variables(stream_plan *plan, hash_map<tree, mention_counts> *in_function) {
    plan->live = new liveness(plan->blocks, plan->next);
    for (tree decl : plan->live->variables)
        add_variable(plan, decl);
    for (const clause &given : plan->mark->clauses)
        if (given.variable && !is_about_function(given))
            add_clause_variable(plan, given);
    auto_vec<tree> in_clauses;
    for (const clause &given : plan->mark->clauses)
        list_names(given.initial, &in_clauses);
    for (tree decl : in_clauses)
        if (is_host_variable(decl))
            add_variable(plan, decl);
    hash_map<tree, mention_counts> inside;
    auto_vec<mention> names;
    for (basic_block block : plan->blocks->blocks) {
        count_mentions(plan->analysis, block, &inside);
        for_each_statement(block, [&](gimple *statement) { collect_mentions(statement, &names); });
    }
    for (const mention &named : names)
        variable_of(plan, named.variable)->is_assigned |= named.kind == MENTION_ASSIGN;
    hash_set<tree> aliased;
    find_aliased(plan, &aliased);

    for (stream_variable *variable : plan->variables) {
        tree decl = variable->decl;
        mention_counts here = inside.get_or_insert(decl), everywhere = in_function->get_or_insert(decl);
        variable->is_named_outside = is_global_var(decl) || TREE_CODE(decl) == RESULT_DECL || everywhere.all > here.all;
        if (variable->given || in_clauses.contains(decl))
            continue;
        bool is_temporary = VAR_P(decl) && DECL_ARTIFICIAL(decl) && !variable->is_named_outside;
        bool has_alias = aliased.contains(decl) && (is_global_var(decl) || everywhere.addresses > here.addresses);
        /* A pointer that the loop makes may be used after it. */
        has_alias |= here.addresses && everywhere.unnamed > here.unnamed && !is_global_var(decl);
        if (is_temporary || plan->mark->locals->contains(decl) || decl == exception_in(current_function_decl))
            variable->role = ROLE_ITEM;
        else if (variable->is_assigned && !is_carried(plan, decl) && is_plain_object(decl) &&
                 !TREE_ADDRESSABLE(TREE_TYPE(decl)) && !has_alias)
            variable->role = is_live_after(plan->blocks, decl) ? ROLE_SURVIVOR : ROLE_ITEM;
    }
}

/* The one serial part in `parts`, the epilogue aside; NO_PART if there is none; false if they are several. */
static bool find_sole_part(const stream_plan *plan, const_bitmap parts, unsigned *sole) {
    *sole = NO_PART;
    for (unsigned part = 0; part < epilogue_of(plan); part++) {
        if (!bitmap_bit_p(parts, part))
            continue;
        if (*sole != NO_PART || !plan->parts[part]->is_serial)
            return false;
        *sole = part;
    }
    return true;
}

static void note_parts(stream_plan *plan) {
    for (basic_block block : plan->blocks->blocks) {
        auto_vec<mention> names;
        for_each_statement(block, [&](gimple *statement) {
            if (!is_marker(statement))
                collect_mentions(statement, &names);
        });
        for (edge step : successors(block))
            if (step->flags & EDGE_EH && variable_of(plan, exception_in(current_function_decl)))
                names.safe_push({.variable = exception_in(current_function_decl), .kind = MENTION_ASSIGN});
        for (const mention &named : names) {
            stream_variable *variable = variable_of(plan, named.variable);
            bitmap_set_bit(variable->parts, facts_of(plan, block)->part);
            if (named.kind == MENTION_ASSIGN)
                bitmap_set_bit(variable->assigners, facts_of(plan, block)->part);
        }
    }
    /* A part may also reach a variable through a pointer that an earlier one has made. */
    for (const use &made : plan->uses) {
        const object *root = root_of(made.base);
        tree decl = root->kind == OBJECT_COPY ? root->decl : variable_used(made);
        stream_variable *variable = decl ? variable_of(plan, decl) : NULL;
        if (variable && variable->role != ROLE_OUTER)
            bitmap_set_bit(variable->parts, made.where->part);
    }
}

static tree first_value_of(stream_plan *plan, tree decl) {
    gimple *definition = definition_at(plan->analysis, decl, marker_in(plan->begin));
    bool is_constant = definition && is_gimple_assign(definition) && gimple_assign_rhs_code(definition) == INTEGER_CST;
    return is_constant ? gimple_assign_rhs1(definition) : NULL_TREE;
}

static void settle(stream_plan *plan, stream_variable *variable) {
    unsigned sole;
    if (variable->is_register && (variable->role == ROLE_SURVIVOR || variable->role == ROLE_OUTER)) {
        if (find_sole_part(plan, variable->assigners, &sole))
            variable->role = ROLE_OUTER, variable->owner = sole;
        if (variable->role == ROLE_OUTER)
            variable->first_value = first_value_of(plan, variable->decl);
    } else if (variable->role == ROLE_SURVIVOR ||
               (variable->role == ROLE_COPY && variable->given->kind == CLAUSE_REDUCE)) {
        if (find_sole_part(plan, variable->parts, &sole))
            variable->role = ROLE_OUTER;
    }
}

static void find_lasting_arrays(stream_plan *plan) {
    hash_set<gimple *> used_elsewhere;
    for (const use &made : plan->uses) {
        gimple *site = root_of(made.base)->site;
        block_facts *origin = site ? facts_of(plan, gimple_bb(site)) : NULL;
        if (origin && origin->part != made.where->part)
            used_elsewhere.add(site);
    }
    for (basic_block block : plan->blocks->blocks)
        for_each_statement(block, [&](gimple *statement) {
            if (gimple_alloca_call_p(statement) && facts_of(plan, block)->part != epilogue_of(plan) &&
                (used_elsewhere.contains(statement) || !is_in_inner_loop(plan, block)))
                plan->lasting_arrays.safe_push(as_a<gcall *>(statement));
        });
}

void settle_variables(stream_plan *plan) {
    note_parts(plan);
    find_lasting_arrays(plan);
    for (stream_variable *variable : plan->variables)
        settle(plan, variable);
}
