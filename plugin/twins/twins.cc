#include "gcc-compat.h"

#include "emit/abi.h"
#include "emit/checks.h"
#include "emit/ssa.h"
#include "spar/abi-check.h"
#include "twins/survey.h"
#include "twins/twins.h"
#include "cxx/classes.h"

/* What the loops reach */

static reached_function *reach(survey *all, cgraph_node *node) {
    if (reached_function *known = all->find(node->decl))
        return known;
    reached_function *function = new reached_function;
    function->node = node;
    all->functions.safe_push(function);
    all->by_decl.put(node->decl, function);
    return function;
}

static bool may_be_called_by(cgraph_node *node, const gcall *call) {
    tree function = node->decl, type = gimple_call_fntype(call);
    return node->address_taken && !DECL_ARTIFICIAL(function) && !DECL_EXTERNAL(function) &&
           gimple_in_ssa_p(DECL_STRUCT_FUNCTION(function)) && !copy_forbidden(DECL_STRUCT_FUNCTION(function)) &&
           useless_type_conversion_p(TREE_TYPE(type), TREE_TYPE(TREE_TYPE(function))) &&
           (stdarg_p(type) || list_length(DECL_ARGUMENTS(function)) == int(gimple_call_num_args(call)));
}

static void reach_callees(survey *all, reached_function *caller) {
    for (gimple *statement : statements_of(DECL_STRUCT_FUNCTION(caller->node->decl))) {
        gcall *call = dyn_cast<gcall *>(statement);
        if (!call || gimple_call_internal_p(call))
            continue;
        cgraph_node *node = followed_callee(call);
        if (node) {
            caller->callees.safe_push(reach(all, node));
            caller->callees.last()->callers.safe_push(call);
        } else if (!gimple_call_fndecl(call)) {
            FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
                if (may_be_called_by(node, call) && !caller->callees.contains(reach(all, node))) {
                    caller->callees.safe_push(reach(all, node));
                    caller->callees.last()->is_called_indirectly = true;
                }
        }
    }
}

/* A loop that runs inside another makes its accesses for both.  `holder` is a function, or a descriptor that it uses. */
static void reach_inner_loops(survey *all, reached_function *caller, symtab_node *holder,
                              hash_set<symtab_node *> *seen) {
    ipa_ref *use;
    for (unsigned i = 0; holder->iterate_reference(i, use); i++) {
        tree decl = use->referred->decl;
        reached_function *function = all->find(decl);
        if (function && function->is_root)
            caller->callees.safe_push(function);
        else if (VAR_P(decl) && DECL_ARTIFICIAL(decl) && !seen->add(use->referred))
            reach_inner_loops(all, caller, use->referred, seen);
    }
}

static bool is_alive(const checked_loop &loop) {
    varpool_node *slot = varpool_node::get(loop.slot);
    return slot && slot->definition;
}

static void take_survey(survey *all) {
    for (const checked_loop &loop : checked_loops())
        for (tree function : loop.functions)
            if (cgraph_node *node = cgraph_node::get(function))
                if (node->has_gimple_body_p())
                    reach(all, node)->is_root = true;
    for (unsigned i = 0; i < all->functions.length(); i++)
        reach_callees(all, all->functions[i]);
    for (reached_function *function : all->functions) {
        hash_set<symtab_node *> seen;
        reach_inner_loops(all, function, function->node, &seen);
        survey_hooks(all, function);
    }
}

namespace {

/* Some functions, and all that they call. */
struct closure : auto_vec<reached_function *> {
    hash_set<reached_function *> members;

    void add(reached_function *function) {
        if (!function || members.add(function))
            return;
        safe_push(function);
        for (reached_function *callee : function->callees)
            add(callee);
    }

    bool any(bool reached_function::*flag) const {
        for (const reached_function *function : *this)
            if (function->*flag)
                return true;
        return false;
    }
};

} // namespace

/* The twins */

static const char TWIN[] = "spar twin";

/* A twin is seldom run, so it gets the quick optimisers of -Og, and they aim at size. */
static tree light_optimization(tree function) {
    gcc_options chosen = global_options, given = global_options_set;
    cl_optimization_restore(&chosen, &given, opts_for_fn(function));
    if (!chosen.x_optimize)
        return DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function);
    chosen.x_optimize = chosen.x_optimize_debug = 1;
    for (int *flag : {&chosen.x_flag_expensive_optimizations,
                      &chosen.x_flag_gcse,
                      &chosen.x_flag_rerun_cse_after_loop,
                      &chosen.x_flag_cse_follow_jumps,
                      &chosen.x_flag_schedule_insns,
                      &chosen.x_flag_schedule_insns_after_reload,
                      &chosen.x_flag_if_conversion,
                      &chosen.x_flag_if_conversion2,
                      &chosen.x_flag_move_loop_invariants,
                      &chosen.x_flag_dse,
                      &chosen.x_flag_crossjumping,
                      &chosen.x_flag_peephole2,
                      &chosen.x_flag_ree,
                      &chosen.x_flag_caller_saves,
                      &chosen.x_flag_lra_remat,
                      &chosen.x_flag_shrink_wrap,
                      &chosen.x_flag_forward_propagate,
                      &chosen.x_flag_cprop_registers,
                      &chosen.x_flag_tree_pta,
                      &chosen.x_flag_inline_functions,
                      &chosen.x_flag_inline_small_functions,
                      &chosen.x_flag_inline_functions_called_once,
                      &chosen.x_flag_unroll_loops,
                      &chosen.x_flag_ipa_modref,
                      &chosen.x_flag_ipa_cp,
                      &chosen.x_flag_ipa_sra,
                      &chosen.x_flag_ipa_icf_functions,
                      &chosen.x_flag_var_tracking,
                      &chosen.x_flag_var_tracking_assignments})
        *flag = false;
    return build_optimization_node(&chosen, &given);
}

static tree twin_attributes(tree function) {
    tree attributes = NULL_TREE;
    for (const char *name : {"target", "no_sanitize", "no_stack_protector", "stack_protect"})
        if (tree attribute = lookup_attribute(name, DECL_ATTRIBUTES(function)))
            attributes = tree_cons(TREE_PURPOSE(attribute), TREE_VALUE(attribute), attributes);
    for (const char *name : {"noipa", "noinline", "no_icf", "cold", "no_profile_instrument_function", TWIN})
        attributes = tree_cons(get_identifier(name), NULL_TREE, attributes);
    return attributes;
}

/* The function's own attributes may forbid a clone, and a generated one has no debug information to refer to. */
static tree clone_function(cgraph_node *node) {
    tree function = node->decl, attributes = DECL_ATTRIBUTES(function);
    bool is_ignored = DECL_IGNORED_P(function);
    DECL_ATTRIBUTES(function) = twin_attributes(function);
    DECL_IGNORED_P(function) = true;
    cgraph_node *clone = node->create_version_clone_with_body(vNULL, NULL, NULL, NULL, NULL, "checked");
    DECL_ATTRIBUTES(function) = attributes;
    DECL_IGNORED_P(function) = is_ignored;
    gcc_assert(clone);

    tree twin = clone->decl;
    TREE_READONLY(twin) = DECL_PURE_P(twin) = DECL_LOOPING_CONST_OR_PURE_P(twin) = DECL_IS_MALLOC(twin) = false;
    DECL_DECLARED_INLINE_P(twin) = DECL_DISREGARD_INLINE_LIMITS(twin) = false;
    DECL_UNINLINABLE(twin) = DECL_ARTIFICIAL(twin) = true;
    add_attribute(twin, "noclone");
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(twin) = light_optimization(function);
    clone->frequency = NODE_FREQUENCY_UNLIKELY_EXECUTED;
    return twin;
}

/* One more caller would keep GCC from inlining a static function where it has only one, or from specialising it. */
static bool needs_twin(reached_function *function) {
    closure reached;
    reached.add(function);
    bool is_local = function->node->can_remove_if_no_direct_calls_and_refs_p() && !function->node->address_taken;
    return reached.any(&reached_function::has_hooks) || function->is_called_indirectly ||
           (is_local && !function->is_root && opt_for_fn(function->node->decl, optimize));
}

static void make_twins(survey *all, reached_function *function, vec<reached_function *> *made) {
    if (function->twin || !needs_twin(function))
        return;
    function->twin = clone_function(function->node);
    all->by_decl.put(function->twin, function);
    made->safe_push(function);
    for (reached_function *callee : function->callees)
        make_twins(all, callee, made);
}

static void finish_twin(survey *all, tree twin) {
    push_cfun(DECL_STRUCT_FUNCTION(twin));
    for (gimple *statement : statements_of(cfun))
        if (is_gimple_debug(statement))
            remove_statement(statement);
    add_hooks(all);
    for (gimple *statement : statements_of(cfun))
        gimple_set_no_warning(statement, true); /* the function itself gets them */
    cgraph_edge::rebuild_edges();
    if (dump_file)
        dump_function_to_file(twin, dump_file, dump_flags);
    pop_cfun();
}

/* The tables */

static tree size_number(size_t value) {
    return build_int_cst(size_type_node, value);
}

static tree describe_sites(const survey *all) {
    pretty_printer text;
    for (tree line : all->sites) {
        pp_string(&text, IDENTIFIER_POINTER(line));
        pp_character(&text, '\n');
    }
    return pointer_to_string(pp_formatted_text(&text));
}

static void describe_twins(const survey *all, const checked_loop &loop, const closure &reached, tree sites) {
    auto_vec<tree> pairs;
    for (const reached_function *function : reached)
        if (function->twin && (function->is_root || function->is_called_indirectly))
            pairs.safe_push(abi_constant<spar_twin>({
                {&spar_twin::function, pointer_to_function(function->node->decl)},
                {&spar_twin::twin, pointer_to_function(function->twin)},
            }));
    bool has_shared = find_clause(loop.mark, CLAUSE_SHARED);
    bool synchronizes =
        reached.any(&reached_function::releases) || (has_shared && reached.any(&reached_function::may_lock));
    tree twins = define_constant(
        "spar_twins", abi_constant<spar_twins>({
                          {&spar_twins::pairs, pointer_to_structs("spar_pairs", pairs)},
                          {&spar_twins::pair_count, size_number(pairs.length())},
                          {&spar_twins::sites, sites},
                          {&spar_twins::site_count, size_number(all->sites.length())},
                          {&spar_twins::synchronizes, size_number(synchronizes)},
                          {&spar_twins::follows_reads, size_number(reached.any(&reached_function::has_open_reads))},
                          {&spar_twins::has_shared, size_number(has_shared)},
                          {&spar_twins::state, pointer_to_variable(define_null_pointer("spar_state"))},
                      }));
    DECL_INITIAL(loop.slot) = pointer_to_variable(twins);
    varpool_node::get(loop.slot)->create_reference(varpool_node::get(twins), IPA_REF_ADDR);
}

static void find_closure(survey *all, const checked_loop &loop, closure *reached) {
    for (tree function : loop.functions)
        if (is_alive(loop))
            reached->add(all->find(function));
}

static bool has_twins(survey *all, const checked_loop &loop) {
    for (tree function : loop.functions)
        if (is_alive(loop) && all->find(function) && all->find(function)->twin)
            return true;
    return false;
}

void add_twins() {
    survey all;
    take_survey(&all);
    auto_vec<reached_function *> made;
    for (const checked_loop &loop : checked_loops()) {
        closure reached;
        find_closure(&all, loop, &reached);
        if (loop.open == OPEN_NOTHING || !reached.any(&reached_function::writes))
            continue;
        for (reached_function *function : reached)
            function->has_open_reads |= loop.open == OPEN_ALL;
        for (reached_function *function : reached)
            if (function->is_root || function->is_called_indirectly)
                make_twins(&all, function, &made);
    }
    for (const reached_function *function : made)
        finish_twin(&all, function->twin);
    remove_iteration_starts();
    tree sites = describe_sites(&all);
    for (const checked_loop &loop : checked_loops()) {
        closure reached;
        find_closure(&all, loop, &reached);
        if (has_twins(&all, loop))
            describe_twins(&all, loop, reached, sites);
    }
}

/* What is inlined into a twin would be warned of, wrongly, as it is hardly optimised. */
void skip_warnings_in_twins(void *gate, void *) {
    if (cfun && current_pass->name && is_one_of(current_pass->name, "uninit waccess wrestrict") &&
        lookup_attribute(TWIN, DECL_ATTRIBUTES(cfun->decl)))
        *static_cast<bool *>(gate) = false;
}
