/* A copy of a replicated part, and of what it calls in this file, for wider vectors than the build's own.  */
#include "gcc-compat.h"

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

/* One that has a single way out, stores, and calls nothing from elsewhere.  */
static bool may_be_vectorised(class loop *candidate) {
    if (candidate->inner || candidate->num_nodes > MOST_BLOCKS_IN_LOOP)
        return false;
    bool stores = false, calls = false;
    unsigned exits = 0;
    basic_block *blocks = get_loop_body(candidate);
    for (unsigned i = 0; i < candidate->num_nodes; i++) {
        for (edge step : successors(blocks[i]))
            exits += !flow_bb_inside_loop_p(candidate, step->dest);
        for_each_statement(blocks[i], [&](gimple *statement) {
            tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
            stores |= gimple_store_p(statement) && !gimple_clobber_p(statement);
            calls |= is_gimple_call(statement) && !(callee && gimple_has_body_p(callee)) && gimple_vdef(statement);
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

static void add_wide_copy(const wide_part &each) {
    auto_vec<const instruction_set *> sets;
    auto_vec<tree> functions;
    varpool_node *slot = varpool_node::get(each.slot);
    list_instruction_sets(each.part, &sets);
    if (sets.is_empty() || is_built_for(*sets[0]) || !slot || !slot->definition || !find_callees(each.part, &functions))
        return;
    bool may_gain = false;
    for (unsigned i = 1; i < functions.length(); i++)
        may_gain = may_gain || has_vector_loop(functions[i]);
    tree wide = may_gain ? clone_for(each.part, *sets[0]) : NULL_TREE;
    if (!wide)
        return;
    hash_map<tree, tree> copies;
    for (unsigned i = 1; i < functions.length(); i++)
        copies.put(functions[i], clone_callee_for(functions[i], each.part, *sets[0]));
    redirect_calls(wide, &copies);
    for (unsigned i = 1; i < functions.length(); i++)
        if (tree copy = *copies.get(functions[i]))
            redirect_calls(copy, &copies);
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
