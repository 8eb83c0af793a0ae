/* The guards for a statement's own loads and stores, and for the ends of lifetimes.  */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "loop/loop.h"
#include "residency/guards.h"

guard guard_on_everything(gimple *statement, spar_host_use use, const char *cause) {
    return {.call = RUNTIME_HOST_ACCESS_ALL,
            .use = use,
            .address = NULL_TREE,
            .size = NULL_TREE,
            .statement = statement,
            .operand = NULL_TREE,
            .cause = cause,
            .ends_lifetime = false};
}

guard guard_on_range(gimple *statement, spar_host_use use, tree address, tree size) {
    return {.call = RUNTIME_HOST_ACCESS,
            .use = use,
            .address = address,
            .size = fold_convert(sizetype, size),
            .statement = statement,
            .operand = NULL_TREE,
            .cause = NULL,
            .ends_lifetime = false};
}

/* A kernel has the address of whatever it touches.  */
static bool may_be_on_device(tree base, bool own_variables_too) {
    if (TREE_CODE(base) == MEM_REF)
        return true;
    if (!DECL_P(base) || is_loop_context(base) || (VAR_P(base) && DECL_HARD_REGISTER(base)))
        return false;
    if (!is_global_var(base))
        return own_variables_too && TREE_ADDRESSABLE(base);
    return !TREE_READONLY(base) && (TREE_ADDRESSABLE(base) || TREE_PUBLIC(base));
}

/* Whether it has an address and a size of its own.  */
static bool is_whole_bytes(tree reference) {
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
        if (TREE_CODE(reference) == BIT_FIELD_REF || TREE_CODE(reference) == VIEW_CONVERT_EXPR ||
            (TREE_CODE(reference) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(reference, 1))))
            return false;
    return true;
}

static void add_operand(gimple *statement, const statement_access &made, spar_host_use use, bool own_variables_too,
                        vec<guard> *guards) {
    tree reference = made.reference;
    tree size = made.size;
    tree base = get_base_address(reference);
    if (!may_be_on_device(base, own_variables_too))
        return;
    while (!is_whole_bytes(reference)) {
        reference = TREE_OPERAND(reference, 0);
        size = TYPE_SIZE_UNIT(TREE_TYPE(reference));
        if (use == SPAR_HOST_DISCARDS)
            use = SPAR_HOST_WRITES;
    }
    if (!size || (TREE_CODE(size) != INTEGER_CST && TREE_CODE(size) != SSA_NAME)) {
        guards->safe_push(guard_on_everything(statement, SPAR_HOST_WRITES, "an access of unknown size"));
        return;
    }
    if (DECL_P(base))
        TREE_ADDRESSABLE(base) = true;
    guards->safe_push(guard_on_range(statement, use, build_fold_addr_expr(unshare_expr(reference)), size));
    guards->last().ends_lifetime = gimple_clobber_p(statement);
}

/* Why nothing may stay on the device across this statement; or null.  */
static const char *cause_to_guard_everything(gimple *statement) {
    if (is_a<gasm *>(statement))
        return "an asm statement";
    if (is_a<gresx *>(statement))
        return "unwinding";
    return gimple_has_volatile_ops(statement) && !gimple_clobber_p(statement) ? "a volatile access" : NULL;
}

void add_operand_guards(gimple *statement, bool own_variables_too, vec<guard> *guards) {
    if (const char *cause = cause_to_guard_everything(statement)) {
        guards->safe_push(guard_on_everything(statement, SPAR_HOST_WRITES, cause));
        return;
    }
    accesses_of accesses(statement);
    if (gimple_clobber_p(statement) && is_memory(gimple_assign_lhs(statement)))
        accesses.safe_push(access_to(ACCESS_WRITE, gimple_assign_lhs(statement)));
    /* A callee may read the old value before its result is stored.  */
    spar_host_use store = is_gimple_call(statement) ? SPAR_HOST_WRITES : SPAR_HOST_DISCARDS;
    for (const statement_access &made : accesses)
        if (made.reference)
            add_operand(statement, made, made.kind == ACCESS_READ ? SPAR_HOST_READS : store, own_variables_too, guards);
}

static void add_end(gimple *statement, tree address, tree size, vec<guard> *guards,
                    spar_host_use use = SPAR_HOST_WRITES) {
    guards->safe_push(guard_on_range(statement, use, address, size));
    guards->last().ends_lifetime = true;
}

/* An array's memory may already serve another, so its bytes come back rather than being dropped.  */
static void add_stack_restore(gimple *restore, vec<guard> *guards) {
    tree saved = gimple_call_arg(restore, 0);
    basic_block from = TREE_CODE(saved) == SSA_NAME ? gimple_bb(SSA_NAME_DEF_STMT(saved)) : NULL;
    bool is_past = false;
    for (gimple *statement : statements_of(cfun)) {
        is_past |= statement == restore;
        basic_block block = gimple_bb(statement);
        if (!gimple_alloca_call_p(statement) || !gimple_call_lhs(statement) ||
            (is_past && block == gimple_bb(restore)) || (from && !dominated_by_p(CDI_DOMINATORS, block, from)) ||
            (block != gimple_bb(restore) && dominated_by_p(CDI_DOMINATORS, block, gimple_bb(restore))))
            continue;
        if (gimple_call_alloca_for_var_p(as_a<gcall *>(statement)) &&
            dominated_by_p(CDI_DOMINATORS, gimple_bb(restore), block))
            add_end(restore, gimple_call_lhs(statement), gimple_call_arg(statement, 0), guards);
        else
            guards->safe_push(guard_on_everything(restore, SPAR_HOST_WRITES, "the end of a variable-length array"));
    }
}

/* Most variables end in a clobber.  */
static void add_return(gimple *way_out, vec<guard> *guards) {
    hash_set<tree> clobbered;
    for (gimple *statement : statements_of(cfun)) {
        if (gimple_clobber_p(statement))
            clobbered.add(gimple_assign_lhs(statement));
        if (gimple_alloca_call_p(statement) && !gimple_call_alloca_for_var_p(as_a<gcall *>(statement)))
            guards->safe_push(guard_on_everything(way_out, SPAR_HOST_WRITES, "the end of memory from alloca"));
    }
    auto_vec<tree> variables;
    for (tree local : cfun->local_decls)
        variables.safe_push(local);
    for (tree parameter = DECL_ARGUMENTS(current_function_decl); parameter; parameter = DECL_CHAIN(parameter))
        variables.safe_push(parameter);
    variables.safe_push(DECL_RESULT(current_function_decl));
    for (tree variable : variables)
        if (!is_global_var(variable) && may_be_on_device(variable, true) && !clobbered.contains(variable) &&
            !DECL_HAS_VALUE_EXPR_P(variable) && tree_fits_uhwi_p(DECL_SIZE_UNIT(variable)))
            add_end(way_out, build_fold_addr_expr(variable), DECL_SIZE_UNIT(variable), guards);
}

void add_lifetime_guards(gimple *statement, vec<guard> *guards) {
    if (gimple_call_builtin_p(statement, BUILT_IN_STACK_RESTORE))
        add_stack_restore(statement, guards);
    if (asan_mark_p(statement, ASAN_MARK_POISON))
        add_end(statement, gimple_call_arg(statement, 1), gimple_call_arg(statement, 2), guards, SPAR_HOST_DISCARDS);
    if (is_a<greturn *>(statement))
        add_return(statement, guards);
}
