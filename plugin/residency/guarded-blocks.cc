#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "emit/ssa.h"
#include "loop/loop.h"
#include "residency/callees.h"
#include "residency/guarded-blocks.h"
#include "residency/guards.h"

namespace {

enum { DEEPEST_ALLOCATOR = 4 };

/* Follows one pointer to all its uses, into callees too.  */
struct pointer_walk {
    function *may_return; /* the allocating function that hands it to its caller, or null */
    hash_set<tree> seen;

    explicit pointer_walk(function *returner) : may_return(returner) {}
    bool escapes(tree pointer);
    bool escapes_in(gimple *statement, tree pointer);
    bool escapes_in_call(gcall *call, tree pointer);
    bool escapes_in_library(gcall *call, tree pointer);
};

bool needs_everything(gimple *statement) {
    auto_vec<guard> guards;
    add_operand_guards(statement, true, &guards);
    if (is_gimple_call(statement) && !seen_callee(statement))
        add_call_guards(as_a<gcall *>(statement), &guards);
    for (const guard &g : guards)
        if (g.call == RUNTIME_HOST_ACCESS_ALL)
            return true;
    return false;
}

bool may_be_argument(const pointer_outcome &outcome, unsigned index) {
    return (outcome.same_as | outcome.inside) & argument_bit(index);
}

bool pointer_walk::escapes_in_library(gcall *call, tree pointer) {
    call_description description(call);
    if (description.kind != CALL_KNOWN)
        return true;
    tree result = gimple_call_lhs(call);
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        if (gimple_call_arg(call, i) != pointer)
            continue;
        if (description.arguments[i].escapes)
            return true;
        for (const argument_use &use : description.arguments)
            if (may_be_argument(use.stored, i))
                return true;
        if (result && may_be_argument(description.result, i) && escapes(result))
            return true;
    }
    return false;
}

bool pointer_walk::escapes_in_call(gcall *call, tree pointer) {
    cgraph_node *callee = seen_callee(call);
    if (!callee)
        return escapes_in_library(call, pointer);
    bool found = false;
    push_cfun(callee->get_fun());
    for (unsigned i = 0; i < gimple_call_num_args(call) && !found; i++) {
        if (gimple_call_arg(call, i) != pointer)
            continue;
        tree parameter = chain_index(i, DECL_ARGUMENTS(callee->decl));
        tree value = parameter && is_gimple_reg(parameter) ? ssa_default_def(cfun, parameter) : NULL_TREE;
        found = value ? escapes(value) : !parameter || !is_gimple_reg(parameter);
    }
    pop_cfun();
    return found;
}

/* Whether an operand is the pointer, or an address in its target.  */
bool is_or_points_into(tree operand, tree pointer) {
    return operand == pointer || (TREE_CODE(operand) == ADDR_EXPR && base_pointer(TREE_OPERAND(operand, 0)) == pointer);
}

bool pointer_walk::escapes_in(gimple *statement, tree pointer) {
    if (is_gimple_debug(statement) || is_a<gcond *>(statement))
        return false;
    if (gphi *phi = dyn_cast<gphi *>(statement))
        return escapes(gimple_phi_result(phi));
    if (needs_everything(statement))
        return true;
    if (is_a<greturn *>(statement))
        return cfun != may_return;
    if (gcall *call = dyn_cast<gcall *>(statement))
        return escapes_in_call(call, pointer);
    if (!is_gimple_assign(statement))
        return true;
    tree target = gimple_assign_lhs(statement);
    for (const statement_access &made : accesses_of(statement))
        if (made.kind == ACCESS_ESCAPE && made.pointer == pointer)
            return !is_distributed_context(get_base_address(target));
    for (const origin_step &step : origins_of(statement))
        if (step.kind != ORIGIN_LOADED && is_or_points_into(step.operand, pointer))
            return !POINTER_TYPE_P(TREE_TYPE(target)) || escapes(target);
    return false;
}

bool pointer_walk::escapes(tree pointer) {
    if (TREE_CODE(pointer) != SSA_NAME)
        return true;
    if (seen.add(pointer))
        return false;
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, pointer)
        if (escapes_in(USE_STMT(use), pointer))
            return true;
    return false;
}

bool allocates(gimple *statement, int depth);

bool is_new_block(tree pointer, int depth) {
    if (!pointer || TREE_CODE(pointer) != SSA_NAME)
        return false;
    gimple *definition = SSA_NAME_DEF_STMT(pointer);
    if (gimple_assign_ssa_name_copy_p(definition))
        return is_new_block(gimple_assign_rhs1(definition), depth);
    return allocates(definition, depth) && !pointer_walk(cfun).escapes(pointer);
}

/* Programs often wrap malloc in a function that checks its result.  */
bool allocates(gimple *statement, int depth) {
    if (!is_gimple_call(statement))
        return false;
    call_description description(as_a<gcall *>(statement));
    if (description.flags & CALL_HEAP)
        return description.result.is_fresh && !description.result.same_as;
    cgraph_node *callee = depth < DEEPEST_ALLOCATOR ? seen_callee(statement) : NULL;
    if (!callee || !POINTER_TYPE_P(TREE_TYPE(TREE_TYPE(callee->decl))))
        return false;
    bool is_always_new = true;
    push_cfun(callee->get_fun());
    for (gimple *each : statements_of(cfun))
        if (greturn *way_out = dyn_cast<greturn *>(each))
            is_always_new &= is_new_block(gimple_return_retval(way_out), depth + 1);
    pop_cfun();
    return is_always_new;
}

} // namespace

bool announce_guarded_blocks(cgraph_node *function) {
    push_cfun(function->get_fun());
    auto_vec<gimple *> found;
    for (gimple *statement : statements_of(cfun))
        if (is_gimple_call(statement) && gimple_call_lhs(statement) && !stmt_ends_bb_p(statement) &&
            allocates(statement, 0) && !pointer_walk(NULL).escapes(gimple_call_lhs(statement)))
            found.safe_push(statement);
    for (gimple *call : found) {
        gimple *number = gimple_build_assign(make_ssa_name(size_type_node), NOP_EXPR, gimple_call_lhs(call));
        insert_after(call, number);
        insert_after(number,
                     gimple_build_call(runtime_function(RUNTIME_HOST_GUARDS_BLOCK), 1, gimple_assign_lhs(number)));
    }
    repair_ssa();
    cgraph_edge::rebuild_edges();
    pop_cfun();
    return !found.is_empty();
}
