#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "emit/code.h"
#include "emit/landing-pads.h"
#include "emit/waiting-calls.h"
#include "except.h"
#include "options.h"
#include "roots.h"

/* On a function that makes such a call itself. */
static const char WAITS[] = "spar waits";

/* RUNTIME_CALL_COUNT if the function is none of those. */
static runtime_call wait_before(tree function) {
    if (!function || !DECL_NAME(function) || !DECL_EXTERNAL(function))
        return RUNTIME_CALL_COUNT;
    if (id_equal(DECL_NAME(function), "__cxa_guard_acquire"))
        return RUNTIME_ITEM_BEFORE_FIRST_USE;
    bool exits = TREE_THIS_VOLATILE(function) && is_one_of(called_name(function), "exit err errx verr verrx") &&
                 is_in_libc_table(function);
    return exits ? RUNTIME_ITEM_BEFORE_EXIT : RUNTIME_CALL_COUNT;
}

/* While the file is parsed */

/* The `noexcept` operator looks at these functions' flags, so they keep them to the end of the file. */
static auto_vec<tree> nothrow_functions;

static void let_functions_throw(void *, void *) {
    while (!nothrow_functions.is_empty())
        TREE_NOTHROW(nothrow_functions.pop()) = false;
}

static tree let_call_throw(tree *place, int *, void *is_found) {
    tree callee = TREE_CODE(*place) == CALL_EXPR ? get_callee_fndecl(*place) : NULL_TREE;
    if (wait_before(callee) == RUNTIME_CALL_COUNT)
        return NULL_TREE;
    if (TREE_NOTHROW(callee) && !nothrow_functions.contains(callee))
        nothrow_functions.safe_push(keep(callee));
    TREE_NOTHROW(*place) = false;
    *static_cast<bool *>(is_found) = true;
    return NULL_TREE;
}

/* The front end has just found out whether the function can throw.  Its callers will go by that. */
static void prepare_function(void *data, void *) {
    tree function = static_cast<tree>(data);
    bool waits = false;
    if (flag_exceptions && !is_from_std(function) && !is_declared_noexcept(function))
        walk_tree_without_duplicates(&DECL_SAVED_TREE(function), let_call_throw, &waits);
    if (!waits)
        return;
    TREE_NOTHROW(function) = false;
    add_attribute(function, WAITS);
    if (pch_file) /* it does not save the list */
        let_functions_throw(NULL, NULL);
}

/* For the analyses */

/* A function in a cycle is only known not to wait once the search is over. */
static hash_map<tree, bool> known;

static bool may_wait_in(tree function, hash_set<tree> *visited);

static bool may_wait(const gcall *call, hash_set<tree> *visited) {
    tree callee = gimple_call_fndecl(call);
    return !gimple_call_internal_p(call) && (!callee || may_wait_in(callee, visited));
}

/* The unwinding starts again from __cxa_end_catch, after a `catch (...)` has stopped it. */
static bool search_function(tree function, hash_set<tree> *visited) {
    if (is_in_libc_table(function) || fndecl_built_in_p(function))
        return wait_before(function) != RUNTIME_CALL_COUNT || libc_flags(function) & (CALL_RUNS_ONCE | CALL_UNWINDS) ||
               id_equal(DECL_NAME(function), "__cxa_end_catch");
    if (const std_function *model = find_std_function(function)) {
        for (tree callback : model->callbacks)
            if (may_wait_in(callback, visited))
                return true;
        return model->calls_unknown || model->flags & STD_RUNS_ONCE;
    }
    struct function *body = body_of(function);
    if (!body)
        return true;
    for (gimple *statement : statements_of(body))
        if (is_gimple_call(statement) && may_wait(as_a<gcall *>(statement), visited))
            return true;
    return false;
}

static bool may_wait_in(tree function, hash_set<tree> *visited) {
    if (const bool *answer = known.get(function))
        return *answer;
    if (TREE_NOTHROW(function) || visited->add(function) || !search_function(function, visited))
        return false;
    known.put(function, true);
    return true;
}

bool may_wait(const gcall *call) {
    hash_set<tree> visited;
    if (may_wait(call, &visited))
        return true;
    for (tree function : visited)
        known.put(function, false);
    return false;
}

/* After the kernels have been made */

/* The reference is weak, since a program with no annotation has no libspar. */
static void insert_wait(gcall *call, runtime_call which) {
    tree wait = runtime_function(which);
    DECL_WEAK(wait) = true;
    basic_block block = gimple_bb(call);
    gimple_stmt_iterator before = gsi_for_stmt(call);
    gsi_prev(&before);
    tree address = build_fold_addr_expr(wait);
    gcond *is_linked = gimple_build_cond(NE_EXPR, address, build_zero_cst(TREE_TYPE(address)), NULL_TREE, NULL_TREE);
    basic_block taken = insert_cond_bb(block, gsi_stmt(before), is_linked, profile_probability::even());
    gcall *added = gimple_build_call(wait, 0);
    gimple_set_location(added, gimple_location(call));
    gimple_stmt_iterator at = gsi_start_bb(taken);
    gsi_insert_after(&at, added, GSI_NEW_STMT);
    edge thrown = share_landing_pad(added, lookup_stmt_eh_lp(call));
    if (!thrown)
        return;
    thrown->probability = profile_probability::never();
    edge original = find_edge(gimple_bb(call), thrown->dest);
    for (gphi_iterator phi = gsi_start_phis(thrown->dest); !gsi_end_p(phi); gsi_next(&phi))
        add_phi_arg(phi.phi(), PHI_ARG_DEF_FROM_EDGE(phi.phi(), original), thrown, UNKNOWN_LOCATION);
}

namespace {

class waits_pass : public gimple_opt_pass {
  public:
    waits_pass()
        : gimple_opt_pass({GIMPLE_PASS, "*spar_waits", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_ssa, 0, 0, 0, 0}, g) {}

    bool gate(function *code) final override {
        return has_attribute(code->decl, WAITS) && !MAIN_NAME_P(DECL_NAME(code->decl));
    }

    unsigned execute(function *code) final override {
        free_dominance_info(CDI_DOMINATORS);
        for (gimple *statement : statements_of(code)) {
            runtime_call which = wait_before(is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE);
            if (which != RUNTIME_CALL_COUNT && stmt_could_throw_p(code, statement))
                insert_wait(as_a<gcall *>(statement), which);
        }
        mark_virtual_operands_for_renaming(code);
        cgraph_edge::rebuild_edges();
        return TODO_update_ssa_only_virtuals;
    }
};

} // namespace

void register_waiting_calls(const char *plugin) {
    if (!lang_GNU_CXX() || options.serial)
        return;
    register_callback(plugin, PLUGIN_PRE_GENERICIZE, prepare_function, NULL);
    register_callback(plugin, PLUGIN_OVERRIDE_GATE, let_functions_throw, NULL);
    register_pass_info before_inlining = {new waits_pass, "local-fnsummary", 1, PASS_POS_INSERT_BEFORE};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, NULL, &before_inlining);
}
