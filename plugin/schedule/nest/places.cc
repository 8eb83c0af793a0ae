/* A nest's accesses, and which of them are to memory that no other worker sees.  */
#include "gcc-compat.h"

#include "schedule/nest/nest.h"

static bool is_local(tree atom) {
    return VAR_P(atom) && !is_global_var(atom);
}

static local_array *local_for(loop_tree *nest, tree decl) {
    for (local_array *local : nest->locals)
        if (local->decl == decl)
            return local;
    nest->locals.safe_push(new local_array{decl, nest->innermost_marked});
    return nest->locals.last();
}

static tree base_atom(const polynomial &address) {
    tree base = NULL_TREE;
    for (const monomial &term : address) {
        tree atom = term.factors[0];
        if (atom && !term.factors[1] && term.coefficient == 1 &&
            (TREE_CODE(atom) != SSA_NAME || (!base && POINTER_TYPE_P(TREE_TYPE(atom)))))
            base = atom;
    }
    return base;
}

bool has_one_pointer(const memory_use *access) {
    auto is_other_pointer = [&](tree atom) {
        return atom != access->base && (TREE_CODE(atom) != SSA_NAME || POINTER_TYPE_P(TREE_TYPE(atom)));
    };
    return access->base && !access->address.is_too_large && access->address.slope(access->base).equals(1) &&
           !access->address.has_atom(is_other_pointer);
}

static void note_local_access(loop_tree *nest, memory_use *access) {
    local_array *local = access->local = local_for(nest, access->base);
    bool fills = access->is_aggregate() && access->writes &&
                 TREE_CODE(gimple_assign_rhs1(access->statement)) == CONSTRUCTOR &&
                 access->size == int_size_in_bytes(TREE_TYPE(local->decl));
    if (!access->loop && !nest->is_fatal(access->statement))
        local->scope = NULL;
    if (fills)
        return;
    bool is_even = !access->is_aggregate() && (!local->element_size || local->element_size == access->size);
    for (const monomial &term : access->address)
        is_even &= term.factors[0] == access->base || term.coefficient % access->size == 0;
    local->element_size = is_even ? access->size : -1;
}

static memory_use *add_place(loop_tree *nest, gimple *statement, tree reference, bool writes) {
    memory_use *access = new memory_use{.statement = statement,
                                        .reference = reference,
                                        .writes = writes,
                                        .size = int_size_in_bytes(TREE_TYPE(reference)),
                                        .address = address_polynomial(nest, reference),
                                        .base = NULL_TREE,
                                        .loop = nest->loop_of(gimple_bb(statement)),
                                        .local = NULL,
                                        .is_in_copy = false};
    access->base = base_atom(access->address);
    if (access->base && is_local(access->base))
        note_local_access(nest, access);
    nest->places.safe_push(access);
    return access;
}

/* Calls `visit` for each statement that uses the pointer or one that is derived from it, other than to derive one.  */
template <typename visitor> static void follow_pointer(tree name, hash_set<tree> *derived, visitor visit) {
    if (derived->add(name))
        return;
    imm_use_iterator iterator;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, iterator, name) {
        gimple *user = USE_STMT(use);
        tree result = is_a<gphi *>(user)       ? gimple_phi_result(user)
                      : is_gimple_assign(user) ? gimple_assign_lhs(user)
                                               : NULL_TREE;
        if (result && TREE_CODE(result) == SSA_NAME && !gimple_assign_load_p(user))
            follow_pointer(result, derived, visit);
        else if (!is_gimple_debug(user))
            visit(user, name);
    }
}

static bool hands_on(gimple *user, tree pointer) {
    return is_gimple_call(user) || (gimple_store_p(user) && gimple_assign_rhs1(user) == pointer);
}

static void follow_address(loop_tree *nest, gimple *statement, tree operand) {
    tree base = operand && TREE_CODE(operand) == ADDR_EXPR ? get_base_address(TREE_OPERAND(operand, 0)) : NULL_TREE;
    if (!base || !is_local(base))
        return;
    local_array *local = local_for(nest, base);
    tree result = is_a<gphi *>(statement) ? gimple_phi_result(statement) : gimple_get_lhs(statement);
    hash_set<tree> derived;
    if (is_gimple_call(statement) || (result && TREE_CODE(result) != SSA_NAME))
        local->escapes = true;
    else if (result)
        follow_pointer(result, &derived, [&](gimple *user, tree pointer) {
            local->escapes |= hands_on(user, pointer);
            for (memory_use *access : {nest->load_of(user), nest->store_of(user)})
                local->escapes |= access && access->local != local;
        });
}

static void find_escapes(loop_tree *nest) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
            for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++)
                follow_address(nest, at.phi(), gimple_phi_arg_def(at.phi(), i));
    for (gimple *statement : statements_of(cfun))
        for (unsigned i = 0; i < gimple_num_ops(statement) && !is_gimple_debug(statement); i++)
            follow_address(nest, statement, gimple_op(statement, i));
}

/* A clobber marks the end of a variable's block.  */
static void find_scope(loop_tree *nest, local_array *local) {
    nest_loop *scope = NULL;
    bool is_first = true;
    for (gimple *statement : statements_of(cfun)) {
        if (!gimple_clobber_p(statement) || gimple_assign_lhs(statement) != local->decl || nest->is_fatal(statement))
            continue;
        nest_loop *loop = nest->loop_of(gimple_bb(statement));
        for (scope = is_first ? loop : scope; scope && !scope->encloses(loop);)
            scope = scope->outer;
        is_first = false;
    }
    for (const memory_use *access : nest->places)
        while (access->local == local && scope && !scope->encloses(access->loop))
            scope = scope->outer;
    if (local->scope && local->scope->encloses(scope))
        local->scope = scope;
}

/* Returns whether a pointer to a copy is handed on.  */
static bool find_copy_accesses(loop_tree *nest, const vec<HOST_WIDE_INT> &copy_offsets) {
    polynomial context =
        polynomial::of_atom(get_or_create_ssa_default_def(cfun, DECL_ARGUMENTS(current_function_decl)));
    bool escapes = false;
    hash_set<tree> derived;
    auto_vec<tree> copies;
    copies.safe_splice(nest->copy_pointers);
    for (const memory_use *load : nest->places) {
        polynomial offset = load->address - context;
        if (!load->writes && offset.is_constant() && copy_offsets.contains(offset.constant_part()))
            copies.safe_push(gimple_assign_lhs(load->statement));
    }
    for (tree copy : copies) {
        follow_pointer(copy, &derived, [&](gimple *user, tree pointer) {
            escapes |= hands_on(user, pointer);
            for (memory_use *access : {nest->load_of(user), nest->store_of(user)})
                if (access && !access->local)
                    access->is_in_copy |= !access->base || derived.contains(access->base);
        });
    }
    return escapes;
}

void find_places(loop_tree *nest, const vec<HOST_WIDE_INT> &copy_offsets) {
    for (gimple *statement : statements_of(cfun)) {
        if (!gimple_assign_single_p(statement) || gimple_clobber_p(statement))
            continue;
        tree target = gimple_assign_lhs(statement), source = gimple_assign_rhs1(statement);
        if (TREE_CODE(target) == SSA_NAME)
            is_on_demand(nest, target); /* which lists it among the hoisted loads */
        if (gimple_assign_load_p(statement) || TREE_CODE(get_base_address(source)) == STRING_CST)
            nest->loads.put(statement, add_place(nest, statement, source, false));
        if (TREE_CODE(target) != SSA_NAME)
            nest->stores.put(statement, add_place(nest, statement, target, true));
    }
    find_escapes(nest);
    bool escapes = find_copy_accesses(nest, copy_offsets);
    for (local_array *local : nest->locals) {
        find_scope(nest, local);
        escapes |= local->escapes;
    }
    /* Any pointer that the loop comes by may then lead to memory that its iterations take in turn.  */
    for (memory_use *access : nest->places) {
        const local_array *local = access->local;
        bool is_known = access->base && is_invariant(nest, access->base);
        access->is_in_copy |= local ? local->escapes || !local->scope || local->element_size < 0 : escapes && !is_known;
    }
}
