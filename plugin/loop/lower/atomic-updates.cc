/* In a kernel, an update that commutes is an atomic operation.  Only the kernel's own work-items share the place, so the runtime
   need not know.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "emit/code.h"
#include "emit/ssa.h"
#include "loop/lower/lower.h"
#include "loop/lower/spares.h"
#include "loop/plan/work-groups.h"

/* FIRST is the built-in for one byte.  */
static gcall *build_atomic(built_in_function first, tree type, std::initializer_list<tree> operands) {
    auto_vec<tree> arguments;
    for (tree operand : operands)
        arguments.safe_push(operand);
    return gimple_build_call_vec(builtin_decl_explicit(built_in_function(first + exact_log2(int_size_in_bytes(type)))),
                                 arguments);
}

static tree relaxed() {
    return build_int_cst(integer_type_node, MEMMODEL_RELAXED);
}

/* seen = *place;
   do
       old = seen;
   while ((value = old op operand) != old && (seen = compare_and_swap(place, old, value)) != old);  */
static void swap_until_done(gimple *before, tree address, tree_code operation, tree operand) {
    tree type = TREE_TYPE(operand), bits = unsigned_type_for(type), seen = create_tmp_reg(bits, "seen");
    gcall *load = build_atomic(BUILT_IN_ATOMIC_LOAD_1, type, {address, relaxed()});
    gimple_call_set_lhs(load, seen);
    insert_before(before, load);
    basic_block top = split_block(gimple_bb(load), load)->dest;
    tree old = make_ssa_name(bits);
    insert_before(before, gimple_build_assign(old, seen));
    tree value = value_before(before, fold_convert(bits, build2(operation, type, fold_convert(type, old), operand)));
    basic_block changes = insert_if(before, NE_EXPR, value, old);
    gcall *swap = build_atomic(BUILT_IN_SYNC_VAL_COMPARE_AND_SWAP_1, type, {address, old, value});
    gimple_call_set_lhs(swap, seen);
    gimple *end = gimple_build_nop();
    append_statement(changes, swap, before);
    append_statement(changes, end, before);
    redirect_edge_succ(single_succ_edge(insert_if(end, NE_EXPR, seen, old)), top);
    remove_statement(end);
    loops_state_set(LOOPS_NEED_FIXUP);
}

static void make_atomic(const commuting_update &update) {
    gassign *store = update.store;
    tree type = type_for_update(update), address = address_before(store, gimple_assign_lhs(store));
    tree operand = value_before(store, fold_convert(type, isolate_operand(update)));
    built_in_function native = update.operation == PLUS_EXPR      ? BUILT_IN_ATOMIC_FETCH_ADD_1
                               : update.operation == BIT_AND_EXPR ? BUILT_IN_ATOMIC_FETCH_AND_1
                               : update.operation == BIT_IOR_EXPR ? BUILT_IN_ATOMIC_FETCH_OR_1
                               : update.operation == BIT_XOR_EXPR ? BUILT_IN_ATOMIC_FETCH_XOR_1
                                                                  : END_BUILTINS;
    if (native == END_BUILTINS)
        swap_until_done(store, address, update.operation, operand);
    else
        insert_before(store, build_atomic(native, type, {address, operand, relaxed()}));
    remove_statement(store);
}

/* The memory that a reference lies in, if a work-group's items have it in common and the program does not: an array that is
   declared between the marks, or a clause's copy.  Otherwise null.  */
static tree group_memory_of(loop_plan *loop, tree reference, const vec<gcall *> &kept) {
    auto_vec<tree> objects;
    is_own_place(reference, true, &objects);
    for (gcall *note : kept)
        if (objects.contains(get_base_address(TREE_OPERAND(note_operand(note, 0), 0))))
            return objects[0];
    if (!base_pointer(reference))
        return NULL_TREE;
    pointer_trace trace(base_pointer(reference));
    for (tree root : trace.roots)
        if (loop->argument_for(root).source == SPAR_FROM_STORAGE)
            return root;
    return NULL_TREE;
}

/* Whether, within the inner loop that START begins, a value comes from data or from a division or its kin.  */
static bool is_irregular(tree value, basic_block start, hash_set<tree> *seen) {
    if (!value || seen->add(value))
        return false;
    for (int i = 0; EXPR_P(value) && i < TREE_OPERAND_LENGTH(value); i++)
        if (is_irregular(TREE_OPERAND(value, i), start, seen))
            return true;
    gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : NULL;
    if (!definition || !gimple_bb(definition) || !dominated_by_p(CDI_DOMINATORS, gimple_bb(definition), start))
        return false;
    if (gimple_vuse(definition) || is_gimple_call(definition))
        return true;
    for (tree_code code : {TRUNC_DIV_EXPR, TRUNC_MOD_EXPR, RSHIFT_EXPR, BIT_AND_EXPR, FIX_TRUNC_EXPR})
        if (is_gimple_assign(definition) && gimple_assign_rhs_code(definition) == code)
            return true;
    use_operand_p use;
    ssa_op_iter operands;
    FOR_EACH_PHI_OR_STMT_USE(use, definition, operands, SSA_OP_USE)
    if (is_irregular(USE_FROM_PTR(use), start, seen))
        return true;
    return false;
}

/* Appends the updates of such memory in one inner loop.  Returns false if some do not commute.  */
static bool find_group_updates(loop_plan *loop, const inner_loop &inner, vec<commuting_update> *updates) {
    basic_block start = gimple_bb(inner.levels[0]);
    auto_vec<gcall *> kept;
    find_notes(NOTE_KEEP, &kept);
    auto_vec<std::pair<gimple *, tree>> loads, stores;
    for (gimple *statement : statements_of(cfun)) {
        if (!gimple_assign_single_p(statement) || !dominated_by_p(CDI_DOMINATORS, gimple_bb(statement), start))
            continue;
        for (const statement_access &access : accesses_of(statement))
            if (tree memory = access.reference ? group_memory_of(loop, access.reference, kept) : NULL_TREE)
                (access.kind == ACCESS_READ ? loads : stores).safe_push({statement, memory});
    }
    hash_map<tree, tree_code> operations; /* by the memory that is scattered to */
    for (const auto &store : stores) {
        hash_set<tree> seen;
        if (is_irregular(gimple_assign_lhs(store.first), start, &seen))
            operations.put(store.second, read_commuting_update(store.first).operation);
    }
    hash_set<gimple *> old_values;
    for (const auto &store : stores) {
        commuting_update update = read_commuting_update(store.first);
        tree_code *operation = operations.get(store.second);
        if (operation && update.operation != ERROR_MARK && update.operation == *operation) {
            old_values.add(update.load);
            updates->safe_push(update);
        }
    }
    for (const auto &load : loads)
        if (operations.get(load.second) && !old_values.contains(load.first))
            return false;
    return true;
}

/* Without their notes, the inner loops all run in order within one work-item.  */
static void add_group_updates(loop_plan *loop, vec<commuting_update> *updates) {
    auto_vec<inner_loop> inner_loops;
    find_inner_loops(&inner_loops);
    auto_vec<commuting_update> found;
    for (const inner_loop &inner : inner_loops)
        if (!find_group_updates(loop, inner, &found)) {
            inform(loop->location_of(inner.levels[0]),
                   "one work-item runs the inner loops here, since two iterations of this one may update one place");
            return remove_notes(NOTE_SHARE);
        }
    updates->safe_splice(found);
}

/* The iteration's number, counted down from the largest integer.  The iterations past 2^32 share the last.  */
static tree earliness(loop_plan *loop, gimple *before) {
    tree number = size_zero_node, most = fold_convert(sizetype, TYPE_MAX_VALUE(uint32_type_node));
    for (unsigned d = 0; d < loop->kernel.dimensions; d++) {
        if (d)
            number = size_binop(MULT_EXPR, number, loop->value_of_argument(loop->count_arguments[d]));
        number = size_binop(PLUS_EXPR, number,
                            fold_convert(sizetype, get_or_create_ssa_default_def(cfun, loop->kernel.counters[d])));
    }
    number = size_binop(MIN_EXPR, number, size_binop(MINUS_EXPR, most, size_one_node));
    return value_before(before, fold_convert(uint32_type_node, size_binop(MINUS_EXPR, most, number)));
}

/* Of several assertions, the one that fails in the earliest iteration counts.  */
static bool rank_failures(loop_plan *loop) {
    if (loop->assertions.length() < 2)
        return false;
    for (gimple *statement : statements_of(cfun)) {
        tree pointer = gimple_store_p(statement) && gimple_assign_single_p(statement)
                           ? base_pointer(gimple_assign_lhs(statement))
                           : NULL_TREE;
        if (!pointer)
            continue;
        pointer_trace trace(pointer);
        if (trace.roots.length() != 1 || loop->argument_for(trace.roots[0]).source != SPAR_FROM_FAILURES)
            continue;
        tree address = address_before(statement, gimple_assign_lhs(statement));
        swap_until_done(statement, address, MAX_EXPR, earliness(loop, statement));
        remove_statement(statement);
    }
    return true;
}

void make_updates_atomic(loop_plan *loop) {
    auto_vec<commuting_update> updates;
    hash_set<gimple *> seen;
    for (const update_group *group : loop->updates.groups)
        for (const memory_access &access : group->accesses)
            if (group->kind == UPDATE_COMMUTES && access.writes && !seen.add(access.statement))
                updates.safe_push(read_commuting_update(access.statement));
    add_group_updates(loop, &updates);
    free_dominance_info(CDI_DOMINATORS);
    if (!rank_failures(loop) && updates.is_empty())
        return;
    for (const commuting_update &update : updates)
        make_atomic(update);
    repair_ssa();
}
