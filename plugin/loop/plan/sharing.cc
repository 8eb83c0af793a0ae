/* Which of an iteration's accesses go to memory that other iterations can reach, and which of those may meet.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "loop/plan/plan.h"

/* The member in which a reference ends, array subscripts aside; or null.  */
static tree last_field(tree reference) {
    while (reference && handled_component_p(reference) && TREE_CODE(reference) != COMPONENT_REF)
        reference = TREE_OPERAND(reference, 0);
    return reference && TREE_CODE(reference) == COMPONENT_REF ? accessed_field(reference) : NULL_TREE;
}

namespace {

/* Follows a pointer back, through memory too, to a parameter that leads to the program's memory.  */
struct root_finder {
    loop_plan *loop;
    auto_vec<gassign *> stores; /* that may put a pointer in memory */
    hash_set<tree> seen;
    bool has_copies = false; /* such as memcpy makes, which may take a pointer anywhere */

    explicit root_finder(loop_plan *loop);
    tree root_of(tree pointer);
    tree root_of_loaded(tree reference, gimple *load);
    tree root_of_result(gcall *call);
    tree root_of_stored(gassign *store);
};

root_finder::root_finder(loop_plan *loop) : loop(loop) {
    renumber_gimple_stmt_uids(cfun);
    for (gimple *statement : statements_of(cfun)) {
        tree type = gimple_assign_single_p(statement) && gimple_store_p(statement) && !gimple_clobber_p(statement)
                        ? TREE_TYPE(gimple_assign_lhs(statement))
                        : NULL_TREE;
        if (type && (POINTER_TYPE_P(type) || AGGREGATE_TYPE_P(type)))
            stores.safe_push(as_a<gassign *>(statement));
        has_copies |= type && is_folded_copy(gimple_assign_lhs(statement));
        has_copies |=
            gimple_call_builtin_p(statement, BUILT_IN_MEMCPY) || gimple_call_builtin_p(statement, BUILT_IN_MEMMOVE);
    }
}

tree root_finder::root_of_stored(gassign *store) {
    tree value = gimple_assign_rhs1(store);
    if (!is_memory(value))
        return root_of(value);
    return seen.add(value) ? NULL_TREE : root_of_loaded(value, store);
}

tree root_finder::root_of_loaded(tree reference, gimple *load) {
    /* As in `rows[i] = calloc(...); rows[i][k] += x`.  */
    bool is_replaced = false;
    for (gassign *store : stores) {
        bool is_before = gimple_bb(store) == gimple_bb(load)
                             ? gimple_uid(store) < gimple_uid(load)
                             : dominated_by_p(CDI_DOMINATORS, gimple_bb(load), gimple_bb(store));
        is_replaced |= is_before && are_computed_alike(gimple_assign_lhs(store), reference);
    }
    if (tree root = !is_replaced && base_pointer(reference) ? root_of(base_pointer(reference)) : NULL_TREE)
        return root;
    for (gassign *store : stores) {
        tree target = gimple_assign_lhs(store);
        bool may_be_it = AGGREGATE_TYPE_P(TREE_TYPE(target)) || last_field(target) == last_field(reference);
        if (tree root = may_be_it && (has_copies || refs_may_alias_p(target, reference, false)) ? root_of_stored(store)
                                                                                                : NULL_TREE)
            return root;
    }
    return NULL_TREE;
}

/* What another file's function returns is for the link to judge.  */
tree root_finder::root_of_result(gcall *call) {
    call_description description(call);
    uint64_t sources = description.result.same_as | description.result.inside | description.result.loaded_through;
    for (unsigned i = 0; description.kind == CALL_KNOWN && i < gimple_call_num_args(call); i++)
        if (tree root = sources & argument_bit(i) ? root_of(gimple_call_arg(call, i)) : NULL_TREE)
            return root;
    return NULL_TREE;
}

tree root_finder::root_of(tree pointer) {
    if (TREE_CODE(pointer) == ADDR_EXPR)
        return base_pointer(TREE_OPERAND(pointer, 0)) ? root_of(base_pointer(TREE_OPERAND(pointer, 0))) : NULL_TREE;
    if (TREE_CODE(pointer) != SSA_NAME || seen.add(pointer))
        return NULL_TREE;
    if (SSA_NAME_IS_DEFAULT_DEF(pointer)) {
        tree parameter = SSA_NAME_VAR(pointer);
        bool is_root = TREE_CODE(parameter) == PARM_DECL && POINTER_TYPE_P(TREE_TYPE(parameter));
        return is_root && is_programs_memory(loop->argument_for(parameter)) ? parameter : NULL_TREE;
    }
    gimple *definition = SSA_NAME_DEF_STMT(pointer);
    for (const origin_step &step : origins_of(definition)) {
        tree root = NULL_TREE;
        if (step.kind == ORIGIN_CALL)
            root = root_of_result(as_a<gcall *>(definition));
        else if (step.kind == ORIGIN_LOADED)
            root = POINTER_TYPE_P(TREE_TYPE(step.operand)) ? root_of_loaded(step.operand, definition) : NULL_TREE;
        else if (step.kind != ORIGIN_UNKNOWN)
            root = root_of(step.operand);
        if (root)
            return root;
    }
    return NULL_TREE;
}

/* Locks, files and the heap have an order of their own, and the link judges other files' functions.  */
bool only_computes(gimple *statement) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call)
        return false;
    call_description description(call);
    for (const argument_use &use : description.arguments)
        if (use.file)
            return false;
    return description.kind == CALL_KNOWN && !(description.flags & ~CALL_SETS_ERRNO);
}

} // namespace

void find_owners(loop_plan *loop, const vec<memory_access> &accesses, vec<tree> *roots) {
    root_finder finder(loop);
    hash_map<tree, tree> known;
    for (const memory_access &access : accesses) {
        tree root = NULL_TREE;
        if (access.atomic || loop->vouched->covers(gimple_location(access.statement)) ||
            (!access.reference && !only_computes(access.statement))) {
            root = NULL_TREE;
        } else if (access.root) {
            root = is_programs_memory(loop->argument_for(access.root)) ? access.root : NULL_TREE;
        } else {
            if (!known.get(access.untraced)) {
                finder.seen.empty();
                known.put(access.untraced, finder.root_of(access.untraced));
            }
            root = *known.get(access.untraced);
        }
        roots->safe_push(root);
    }
}

int find_handed_pointer(loop_plan *loop, const memory_access &access, tree *root) {
    gcall *call = access.pointer ? dyn_cast<gcall *>(access.statement) : NULL;
    tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
    if (!callee || !TREE_PUBLIC(callee) || call_description(call).kind != CALL_PROTOTYPE || loop_run_by(call) ||
        is_shared_function(loop->nest->mark, callee) || !(*root = root_finder(loop).root_of(access.pointer)))
        return -1;
    int argument = 0;
    while (gimple_call_arg(call, argument) != access.pointer)
        argument++;
    return argument;
}

static bool are_different_members(tree a, tree b) {
    for (tree x = a; handled_component_p(x); x = TREE_OPERAND(x, 0))
        for (tree y = b; TREE_CODE(x) == COMPONENT_REF && handled_component_p(y); y = TREE_OPERAND(y, 0)) {
            tree one = accessed_field(x), other = TREE_CODE(y) == COMPONENT_REF ? accessed_field(y) : one;
            if (one != other && DECL_CONTEXT(one) == DECL_CONTEXT(other) && TREE_CODE(DECL_CONTEXT(one)) == RECORD_TYPE)
                return true;
        }
    return false;
}

/* The reference from which an access's pointer was loaded, or null.  */
static tree source_of_pointer(const memory_access &access) {
    gimple *definition =
        access.untraced && TREE_CODE(access.untraced) == SSA_NAME ? SSA_NAME_DEF_STMT(access.untraced) : NULL;
    return definition && gimple_assign_load_p(definition) ? gimple_assign_rhs1(definition) : NULL_TREE;
}

bool may_meet(const memory_access &a, tree root_of_a, const memory_access &b, tree root_of_b) {
    if (!root_of_a || !root_of_b)
        return false;
    if (a.statement == b.statement && a.reference == b.reference && a.writes == b.writes)
        return true; /* one pointer with several roots */
    if (a.reference && b.reference && are_different_members(a.reference, b.reference))
        return false;
    if (a.root && b.root)
        return a.root == b.root;
    /* `node[i].parent->total += node[i].total`  */
    if (last_field(a.reference) && last_field(a.reference) == last_field(b.reference))
        return true;
    if (a.root || b.root || root_of_a != root_of_b)
        return false;
    tree first = source_of_pointer(a), second = source_of_pointer(b);
    if (!first || !second)
        return true;
    return last_field(first) == last_field(second) && types_compatible_p(TREE_TYPE(first), TREE_TYPE(second)) &&
           (!a.reference || !b.reference ||
            POINTER_TYPE_P(TREE_TYPE(a.reference)) == POINTER_TYPE_P(TREE_TYPE(b.reference)));
}
