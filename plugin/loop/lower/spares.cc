#include "gcc-compat.h"

#include "emit/code.h"
#include "emit/ssa.h"
#include "loop/lower/spares.h"
#include "summaries/format.h"

/* A call that the plugin has made itself is in one copy and not in another.  */
static access_key key_at(const gimple *statement, tree reference, bool writes) {
    access_key key = mix_key(LOCATION_LOCUS(gimple_location(statement)), writes);
    key = mix_key(key, reference ? 1 + POINTER_TYPE_P(TREE_TYPE(reference)) : 0);
    /* A call that is another's argument has that one's location.  */
    if (is_gimple_call(statement) && gimple_call_fndecl(statement))
        key = mix_key(key, DECL_UID(gimple_call_fndecl(statement)));
    for (tree scope = gimple_block(statement); scope && TREE_CODE(scope) == BLOCK; scope = BLOCK_SUPERCONTEXT(scope)) {
        tree origin = inlined_function_outer_scope_p(scope) ? BLOCK_ABSTRACT_ORIGIN(scope) : NULL_TREE;
        if (origin && DECL_P(origin) && !DECL_ARTIFICIAL(origin))
            key = mix_key(key, LOCATION_LOCUS(BLOCK_SOURCE_LOCATION(scope)));
    }
    return key | 2;
}

access_key key_of(const memory_access &access) {
    return key_at(access.statement, access.reference, access.writes);
}

access_key key_of(const gimple *statement, const statement_access &access) {
    return key_at(statement, access.reference, access.kind != ACCESS_READ);
}

bool find_update_stores(const loop_plan *loop, bool with_ordered, vec<update_store> *stores) {
    hash_map<access_key_hash, update_kind> wanted;
    for (const update_group *group : loop->updates.groups)
        for (const memory_access &access : group->accesses)
            if (access.writes && (with_ordered || group->kind != UPDATE_ORDERED))
                wanted.put(key_of(access), group->kind);
    hash_set<access_key, false, access_key_hash> found;
    for (gimple *statement : statements_of(cfun)) {
        if (!gimple_assign_single_p(statement) || !gimple_store_p(statement) || gimple_clobber_p(statement))
            continue;
        access_key key = key_of(statement, access_to(ACCESS_WRITE, gimple_assign_lhs(statement)));
        if (const update_kind *kind = wanted.get(key)) {
            found.add(key);
            stores->safe_push({.statement = as_a<gassign *>(statement), .kind = *kind});
        }
    }
    return found.elements() == wanted.elements();
}

/* A change of function brings that one's flags, in place of those that the iteration is worked on with.  */
open_spare::open_spare(tree spare, bool keeps_handlers)
    : tracked_before(flag_var_tracking_assignments), inlined_atomics(flag_inline_atomics) {
    push_cfun(DECL_STRUCT_FUNCTION(spare));
    tracks = flag_var_tracking_assignments;
    flag_var_tracking_assignments = false;
    is_flat = inline_calls_for_host(keeps_handlers);
}

open_spare::~open_spare() {
    free_dominance_info(CDI_POST_DOMINATORS);
    repair_function();
    repair_ssa();
    if (flag_checking)
        verify_ssa(true, true);
    if (dump_file)
        dump_function_to_file(current_function_decl, dump_file, dump_flags);
    free_dominance_info(CDI_DOMINATORS);
    flag_var_tracking_assignments = tracks;
    pop_cfun();
    flag_var_tracking_assignments = tracked_before;
    flag_inline_atomics = inlined_atomics;
}

tree open_spare::record() const {
    const int record_parameter = 3;
    return get_or_create_ssa_default_def(cfun, chain_index(record_parameter, DECL_ARGUMENTS(current_function_decl)));
}

void open_spare::wrap_record() {
    tree own = make_ssa_name(ptr_type_node);
    imm_use_iterator uses;
    use_operand_p use;
    gimple *user;
    FOR_EACH_IMM_USE_STMT (user, uses, record()) {
        FOR_EACH_IMM_USE_ON_STMT (use, uses)
            SET_USE(use, own);
        update_stmt(user);
    }
    gimple_stmt_iterator at = gsi_after_labels(single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    gsi_insert_before(&at, gimple_build_assign(own, object_at(record(), ptr_type_node)), GSI_SAME_STMT);
}

void discard_spare(tree spare) {
    if (spare)
        cgraph_node::get(spare)->remove();
}

described_accesses::described_accesses(gimple *statement) {
    if (gcall *call = dyn_cast<gcall *>(statement)) {
        callee.reset(new call_description(call));
        if (callee->kind == CALL_BODY)
            callee->use_prototype(call);
    }
    for (const statement_access &access : accesses_of(statement, callee.get()))
        if (access.kind != ACCESS_ESCAPE && (access.reference || POINTER_TYPE_P(TREE_TYPE(access.pointer))))
            all.safe_push(access);
}

tree address_before(gimple *statement, tree reference) {
    if (TREE_CODE(reference) == COMPONENT_REF && DECL_BIT_FIELD_TYPE(TREE_OPERAND(reference, 1)))
        reference = member_of(TREE_OPERAND(reference, 0), accessed_field(reference));
    poly_int64 size, position;
    tree offset;
    machine_mode mode;
    int is_unsigned, is_reversed, is_volatile = false;
    tree base =
        get_inner_reference(reference, &size, &position, &offset, &mode, &is_unsigned, &is_reversed, &is_volatile);
    tree distance = size_int(bits_to_bytes_round_down(position));
    if (TREE_CODE(base) == MEM_REF)
        distance = size_binop(PLUS_EXPR, distance, fold_convert(sizetype, TREE_OPERAND(base, 1)));
    if (offset)
        distance = size_binop(PLUS_EXPR, fold_convert(sizetype, offset), distance);
    tree start = TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : address_of(base);
    return value_before(statement, fold_build_pointer_plus(fold_convert(ptr_type_node, start), distance));
}
