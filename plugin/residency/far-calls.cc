#include "gcc-compat.h"

#include <value-prof.h>

#include "emit/ssa.h"
#include "emit/twin-symbols.h"
#include "loop/loop.h"
#include "residency/callees.h"
#include "residency/far-calls.h"
#include "residency/guards.h"

static const char ORIGINAL[] = ".spar_original", RESIDENT[] = ".spar_resident";

/* That one call through a pointer is tested for.  */
static const unsigned MOST_TARGETS = 16;

static hash_set<tree> resident_twins;

bool calls_resident_twin(const gimple *statement) {
    return is_gimple_call(statement) && gimple_call_fndecl(statement) &&
           resident_twins.contains(gimple_call_fndecl(statement));
}

static bool may_have_twins(tree function) {
    return TREE_PUBLIC(function) && !DECL_IN_SYSTEM_HEADER(function) && !DECL_ARTIFICIAL(function) &&
           !fndecl_built_in_p(function) && !stdarg_p(TREE_TYPE(function)) && !DECL_WEAK(function);
}

/* No guard could follow the callee's loops, and come before the store of its result.  */
static bool can_be_tested(const gcall *call) {
    tree target = gimple_store_p(call) ? get_base_address(gimple_call_lhs(call)) : NULL_TREE;
    return !gimple_call_internal_p(call) && !gimple_call_chain(call) && !stmt_ends_bb_p(const_cast<gcall *>(call)) &&
           !(gimple_call_flags(call) & (ECF_CONST | ECF_PURE | ECF_RETURNS_TWICE)) && !is_library_call(call) &&
           (!target || (DECL_P(target) && !may_be_aliased(target)));
}

static bool test_for(gcall *call, cgraph_node *target) {
    if (target->has_gimple_body_p() && !DECL_EXTERNAL(target->decl)) {
        if (DECL_WEAK(target->decl) || !can_guard(target))
            return false;
        gimple_ic(call, cgraph_node::get(own_definition(target)), profile_probability::even());
        return true;
    }
    if (!DECL_EXTERNAL(target->decl) || target->definition || !may_have_twins(target->decl))
        return false;
    tree version = weak_twin(target->decl, RESIDENT, FUNCTION_DECL);
    cgraph_node *original = cgraph_node::get(weak_twin(target->decl, ORIGINAL, FUNCTION_DECL));
    gcall *direct = gimple_ic(call, original, profile_probability::unlikely());
    gimple_call_set_fndecl(direct, version);
    update_stmt(direct);
    resident_twins.add(version);
    return true;
}

static bool test_call(gcall *call, const vec<cgraph_node *> &taken) {
    if (tree callee = gimple_call_fndecl(call)) {
        cgraph_node *target = cgraph_node::get(callee);
        return target && target->get_availability() <= AVAIL_INTERPOSABLE && test_for(call, target);
    }
    unsigned tests = 0;
    for (cgraph_node *target : taken)
        if (tests < MOST_TARGETS && types_compatible_p(TREE_TYPE(target->decl), gimple_call_fntype(call)))
            tests += test_for(call, target);
    return tests > 0;
}

void test_far_calls() {
    auto_vec<cgraph_node *> taken, callers;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        if (node->address_taken && !DECL_ARTIFICIAL(node->decl))
            taken.safe_push(node);
        if (can_guard(node) && (!DECL_ARTIFICIAL(node->decl) || is_called_with_data(node)))
            callers.safe_push(node);
    }
    for (cgraph_node *caller : callers) {
        push_cfun(caller->get_fun());
        bool has_changed = false;
        free_dominance_info(CDI_DOMINATORS);
        for (gimple *statement : statements_of(cfun))
            if (is_gimple_call(statement) && can_be_tested(as_a<gcall *>(statement)))
                has_changed |= test_call(as_a<gcall *>(statement), taken);
        if (has_changed) {
            repair_ssa();
            cgraph_edge::rebuild_edges();
        }
        free_dominance_info(CDI_DOMINATORS);
        pop_cfun();
    }
}

void export_version(cgraph_node *function, cgraph_node *version) {
    tree original = copy_node(function->decl);
    DECL_STRUCT_FUNCTION(original) = NULL;
    DECL_INITIAL(original) = DECL_ARGUMENTS(original) = DECL_RESULT(original) = NULL_TREE;
    DECL_NAME(original) = clone_function_name(function->decl, "original");
    SET_DECL_ASSEMBLER_NAME(original, DECL_NAME(original));
    SET_DECL_RTL(original, NULL);
    DECL_STATIC_CONSTRUCTOR(original) = DECL_STATIC_DESTRUCTOR(original) = false;
    DECL_IGNORED_P(original) = true;
    cgraph_node::create_alias(original, function->decl)->resolve_alias(function);
    name_as_twin(original, function->decl, ORIGINAL);
    name_as_twin(version->decl, function->decl, RESIDENT);
}
