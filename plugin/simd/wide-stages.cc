/* A copy of a replicated part or of a runner, and of what it calls in this file, for wider vectors than the build's own.  */
#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/calls.h"
#include "emit/abi.h"
#include "options.h"
#include "simd/simd.h"
#include "simd/targets.h"
#include "stream/lower/spares.h"

static const unsigned MOST_STATEMENTS = 2000, MOST_BLOCKS_IN_LOOP = 12;

static bool can_be_copied(cgraph_node *node) {
    tree function = node->decl;
    return node->has_gimple_body_p() && node->get_availability() >= AVAIL_AVAILABLE && !DECL_EXTERNAL(function) &&
           tree_versionable_function_p(function) && !DECL_STRUCT_FUNCTION(function)->stdarg &&
           !DECL_STATIC_CHAIN(function) && !DECL_DISREGARD_INLINE_LIMITS(function) && !may_round_otherwise(function) &&
           !lookup_attribute("target", DECL_ATTRIBUTES(function)) &&
           !lookup_attribute("target_clones", DECL_ATTRIBUTES(function)) &&
           !lookup_attribute("optimize", DECL_ATTRIBUTES(function));
}

/* A C++ iterator is still in memory here, but will be in a register.  */
static bool stores_data(gimple *statement) {
    if (!gimple_store_p(statement) || gimple_clobber_p(statement))
        return false;
    tree base = get_base_address(gimple_get_lhs(statement));
    return !(lang_GNU_CXX() && DECL_P(base) && pointer_in_iterator(base));
}

/* Whether a call would be left after inlining.  In a callee, a built-in or one that never returns is often optimised away.  */
static bool leaves_call(gimple *statement, hash_set<tree> *visited) {
    if (!is_gimple_call(statement) || !gimple_vdef(statement))
        return false;
    tree callee = gimple_call_fndecl(statement);
    function *body = body_of(callee);
    if (!body || visited->add(callee))
        return !body;
    for (gimple *inner : statements_of(body))
        if (is_gimple_call(inner) && !(gimple_call_flags(inner) & ECF_NORETURN) &&
            !gimple_call_builtin_p(inner, BUILT_IN_NORMAL) && !gimple_call_internal_p(inner) &&
            leaves_call(inner, visited))
            return true;
    return false;
}

/* One that has a single way out, stores, and calls nothing from elsewhere.  */
static bool may_be_vectorised(class loop *candidate) {
    if (candidate->inner || candidate->num_nodes > MOST_BLOCKS_IN_LOOP)
        return false;
    bool stores = false, calls = false;
    unsigned exits = 0;
    hash_set<tree> visited;
    basic_block *blocks = get_loop_body(candidate);
    for (unsigned i = 0; i < candidate->num_nodes; i++) {
        for (edge step : successors(blocks[i]))
            exits += !flow_bb_inside_loop_p(candidate, step->dest);
        for_each_statement(blocks[i], [&](gimple *statement) {
            stores |= stores_data(statement);
            calls |= leaves_call(statement, &visited);
        });
    }
    free(blocks);
    return stores && !calls && exits == 1;
}

static bool has_vector_loop(tree function) {
    push_cfun(DECL_STRUCT_FUNCTION(function));
    loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
    bool is_found = false;
    for (class loop *candidate : *get_loops(cfun))
        is_found |= candidate && loop_outer(candidate) && may_be_vectorised(candidate);
    loop_optimizer_finalize();
    free_dominance_info(CDI_DOMINATORS);
    pop_cfun();
    return is_found;
}

/* The part comes first.  */
static bool find_callees(tree part, vec<tree> *functions) {
    unsigned statements = 0;
    functions->safe_push(part);
    for (unsigned i = 0; i < functions->length() && statements <= MOST_STATEMENTS; i++) {
        statements += statements_of(DECL_STRUCT_FUNCTION((*functions)[i])).length();
        for (cgraph_edge *call = cgraph_node::get((*functions)[i])->callees; call; call = call->next_callee)
            if (can_be_copied(call->callee) && !functions->contains(call->callee->decl))
                functions->safe_push(call->callee->decl);
    }
    return statements <= MOST_STATEMENTS;
}

static void redirect_calls(tree copy, hash_map<tree, tree> *copies) {
    push_cfun(DECL_STRUCT_FUNCTION(copy));
    for (gimple *statement : statements_of(cfun)) {
        tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
        if (callee && copies->get(callee) && *copies->get(callee))
            gimple_call_set_fndecl(statement, *copies->get(callee));
    }
    cgraph_edge::rebuild_edges();
    pop_cfun();
}

/* `wide` is the copy of the first function.  */
static void copy_callees(tree wide, const vec<tree> &functions, const instruction_set &set) {
    hash_map<tree, tree> copies;
    for (unsigned i = 1; i < functions.length(); i++)
        copies.put(functions[i], clone_callee_for(functions[i], functions[0], set));
    redirect_calls(wide, &copies);
    for (unsigned i = 1; i < functions.length(); i++)
        if (tree copy = *copies.get(functions[i]))
            redirect_calls(copy, &copies);
}

static bool may_gain(const vec<tree> &functions) {
    for (unsigned i = 1; i < functions.length(); i++)
        if (has_vector_loop(functions[i]))
            return true;
    return false;
}

static bool has_loop(tree function) {
    return number_of_loops(DECL_STRUCT_FUNCTION(function)) > 1;
}

/* Keeps those that lead to a loop of their own, or that such a one calls.  The others have little of an iteration's time.  */
static void drop_brief_callees(vec<tree> *functions) {
    hash_set<tree> kept;
    for (unsigned i = 1; i < functions->length(); i++) {
        auto_vec<tree> reached;
        find_callees((*functions)[i], &reached);
        bool leads_to_loop = false;
        for (tree each : reached)
            leads_to_loop |= has_loop(each);
        for (unsigned k = 0; leads_to_loop && k < reached.length(); k++)
            kept.add(reached[k]);
    }
    for (unsigned i = functions->length(); --i;)
        if (!kept.contains((*functions)[i]))
            functions->ordered_remove(i);
}

static bool has_recursion(const vec<tree> &functions) {
    for (tree function : functions) {
        auto_vec<tree> reached;
        find_callees(function, &reached);
        for (cgraph_edge *call = cgraph_node::get(function)->callers; call; call = call->next_caller)
            if (reached.contains(call->caller->decl))
                return true;
    }
    return false;
}

void widen_callees(tree wide, tree runner, const instruction_set &set, bool is_flat) {
    auto_vec<tree> functions;
    if (!find_callees(runner, &functions) || (is_flat && !has_recursion(functions)) || !may_gain(functions))
        return;
    drop_brief_callees(&functions);
    copy_callees(wide, functions, set);
    /* The body itself is then optimised as in the other forms.  */
    for (cgraph_edge *call = cgraph_node::get(wide)->callees; call; call = call->next_callee)
        if (DECL_FUNCTION_SPECIFIC_TARGET(call->callee->decl) == DECL_FUNCTION_SPECIFIC_TARGET(wide))
            DECL_UNINLINABLE(call->callee->decl) = true;
}

static void add_wide_copy(const wide_part &each) {
    auto_vec<const instruction_set *> sets;
    auto_vec<tree> functions;
    varpool_node *slot = varpool_node::get(each.slot);
    list_instruction_sets(each.part, &sets);
    if (sets.is_empty() || is_built_for(*sets[0]) || !slot || !slot->definition || !find_callees(each.part, &functions))
        return;
    tree wide = may_gain(functions) ? clone_for(each.part, *sets[0]) : NULL_TREE;
    if (!wide)
        return;
    copy_callees(wide, functions, *sets[0]);
    DECL_INITIAL(each.slot) = pointer_to_function(wide);
    slot->create_reference(cgraph_node::get(wide), IPA_REF_ADDR);
    cgraph_node::get(wide)->mark_address_taken();
    if (options.report)
        inform(each.location, "the stage%'s own loops are also built for AVX2");
}

void add_wide_stages() {
    for (const wide_part &each : wide_parts())
        add_wide_copy(each);
}
