/* OpenCL has no function pointers, and a pointer that has been through memory has no address space.  Where such a pointer
   is one of a known few, the choice is spelled out.  */
#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "effects/ranges/notes.h"
#include "emit/ssa.h"
#include "loop/plan/plan.h"

enum { LONGEST_TABLE = 64 };

/* Tables of pointers  */

static bool is_fixed_table(tree base) {
    if (!base || !VAR_P(base) || !is_global_var(base))
        return false;
    tree value = ctor_for_folding(base);
    return value && value != error_mark_node;
}

/* The one subscript that varies in a reference to a pointer in a small local or constant table, or null.  */
static tree varying_subscript(tree reference) {
    tree base = get_base_address(reference), found = NULL_TREE;
    if (!POINTER_TYPE_P(TREE_TYPE(reference)) || !(auto_var_p(base) || is_fixed_table(base)))
        return NULL_TREE;
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0)) {
        if (TREE_CODE(reference) != ARRAY_REF || TREE_CODE(TREE_OPERAND(reference, 1)) == INTEGER_CST)
            continue;
        tree last = array_ref_up_bound(reference);
        if (found || !last || !tree_fits_uhwi_p(last) || tree_to_uhwi(last) >= LONGEST_TABLE)
            return NULL_TREE;
        found = reference;
    }
    return found;
}

/* With constant subscripts alone, GCC folds a constant table and breaks a local one up.  */
static void spread(gimple *statement, tree reference, tree subscript) {
    tree index = TREE_OPERAND(subscript, 1), type = TREE_TYPE(reference), chosen = NULL_TREE;
    for (unsigned i = 0; i <= tree_to_uhwi(array_ref_up_bound(subscript)); i++) {
        TREE_OPERAND(subscript, 1) = build_int_cst(TREE_TYPE(index), i);
        tree element = unshare_expr(reference), value = value_before(statement, element);
        tree is_it = value_before(statement, build2(EQ_EXPR, boolean_type_node, index, TREE_OPERAND(subscript, 1)));
        TREE_OPERAND(subscript, 1) = index;
        if (gimple_store_p(statement))
            insert_before(
                statement,
                gimple_build_assign(element, value_before(statement, build3(COND_EXPR, type, is_it,
                                                                            gimple_assign_rhs1(statement), value))));
        else
            chosen = chosen ? value_before(statement, build3(COND_EXPR, type, is_it, value, chosen)) : value;
    }
    if (chosen)
        insert_before(statement, gimple_build_assign(gimple_assign_lhs(statement), chosen));
    remove_statement(statement);
}

bool spread_pointer_tables() {
    bool any = false;
    for (gimple *statement : statements_of(cfun)) {
        if (!gimple_assign_single_p(statement) || gimple_clobber_p(statement))
            continue;
        tree reference = gimple_store_p(statement) ? gimple_assign_lhs(statement) : gimple_assign_rhs1(statement);
        tree subscript = handled_component_p(reference) ? varying_subscript(reference) : NULL_TREE;
        if (subscript)
            spread(statement, reference, subscript);
        any |= subscript != NULL_TREE;
    }
    if (any)
        repair_ssa();
    return any;
}

/* Function pointers  */

namespace {

/* Follows a pointer back, out of the iteration and through the callers of the function that holds the loop.  */
struct target_search {
    loop_plan *loop;
    auto_vec<tree> targets;
    bool is_open = false; /* there may be others */
    hash_set<tree> seen;

    void follow(tree pointer);
    void follow_step(const origin_step &step);
    void follow_parameter(tree parameter);
    void follow_context(tree field);
};

tree follow_address(tree *slot, int *, void *search) {
    if (TREE_CODE(*slot) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(*slot, 0)) == FUNCTION_DECL)
        static_cast<target_search *>(search)->follow(*slot);
    return NULL_TREE;
}

void target_search::follow_context(tree field) {
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        for (gimple *statement : statements_of(node->get_fun())) {
            tree target = gimple_assign_single_p(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
            if (target && TREE_CODE(target) == COMPONENT_REF && TREE_OPERAND(target, 1) == field)
                follow(gimple_assign_rhs1(statement));
        }
}

void target_search::follow_parameter(tree parameter) {
    if (DECL_CONTEXT(parameter) == current_function_decl)
        return follow_context(loop->argument_for(parameter).field);
    cgraph_node *node = cgraph_node::get(DECL_CONTEXT(parameter));
    unsigned position = list_length(DECL_ARGUMENTS(node->decl)) - list_length(parameter);
    is_open |= TREE_PUBLIC(node->decl) || node->address_taken || node->has_aliases_p();
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        if (position < gimple_call_num_args(call->call_stmt))
            follow(gimple_call_arg(call->call_stmt, position));
}

void target_search::follow_step(const origin_step &step) {
    if (step.kind == ORIGIN_SAME)
        follow(step.operand);
    else if (step.kind == ORIGIN_LOADED && is_fixed_table(get_base_address(step.operand)))
        walk_tree_without_duplicates(&DECL_INITIAL(get_base_address(step.operand)), follow_address, this);
    else
        is_open = true;
}

void target_search::follow(tree pointer) {
    if (seen.add(pointer) || integer_zerop(pointer))
        return;
    if (TREE_CODE(pointer) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(pointer, 0)) == FUNCTION_DECL) {
        if (!targets.contains(TREE_OPERAND(pointer, 0)))
            targets.safe_push(TREE_OPERAND(pointer, 0));
    } else if (TREE_CODE(pointer) != SSA_NAME) {
        follow_step(
            {.kind = is_memory(pointer) ? ORIGIN_LOADED : ORIGIN_UNKNOWN, .operand = pointer, .offset = NULL_TREE});
    } else if (!SSA_NAME_IS_DEFAULT_DEF(pointer)) {
        for (const origin_step &step : origins_of(SSA_NAME_DEF_STMT(pointer)))
            follow_step(step);
    } else if (TREE_CODE(SSA_NAME_VAR(pointer)) == PARM_DECL) {
        follow_parameter(SSA_NAME_VAR(pointer));
    }
}

gcall *direct_call(gcall *call, tree target, tree result) {
    gcall *direct = as_a<gcall *>(gimple_copy(call));
    gimple_call_set_fndecl(direct, target);
    gimple_call_set_lhs(direct, unshare_expr(result));
    gimple_set_vdef(direct, NULL_TREE);
    gimple_set_vuse(direct, NULL_TREE);
    return direct;
}

/* A chain of `if (pointer == f) f(...); else ...`.  */
void call_each(gcall *call, target_search &search) {
    tree given = gimple_call_lhs(call), pointer = gimple_call_fn(call);
    tree result = given && TREE_CODE(given) == SSA_NAME ? create_tmp_reg(TREE_TYPE(given)) : given;
    basic_block join = split_block(gimple_bb(call), call)->dest;
    for (tree target : search.targets) {
        if (target == search.targets.last() && !search.is_open) {
            insert_before(call, direct_call(call, target, result));
            break;
        }
        basic_block taken = insert_if(call, EQ_EXPR, pointer, build_fold_addr_expr(target));
        append_statement(taken, direct_call(call, target, result), call);
        redirect_edge_succ(single_succ_edge(taken), join);
    }
    if (search.is_open) {
        insert_before(call, build_note_statement(NOTE_UNSEEN, {}));
        if (result != given)
            insert_before(call, gimple_build_assign(result, build_zero_cst(TREE_TYPE(result))));
    }
    if (result != given) {
        gimple_stmt_iterator at = gsi_start_bb(join);
        gsi_insert_before(&at, gimple_build_assign(given, result), GSI_SAME_STMT);
    }
    remove_statement(call);
}

} // namespace

bool call_known_targets(loop_plan *loop) {
    for (gimple *statement : statements_of(cfun)) {
        gcall *call = dyn_cast<gcall *>(statement);
        if (!call || gimple_call_internal_p(call) || gimple_call_fndecl(call) || stmt_ends_bb_p(call))
            continue;
        target_search search;
        search.loop = loop;
        search.follow(gimple_call_fn(call));
        for (unsigned i = search.targets.length(); i--;)
            if (!useless_type_conversion_p(gimple_call_fntype(call), TREE_TYPE(search.targets[i]))) {
                search.targets.ordered_remove(i);
                search.is_open = true;
            }
        if (search.targets.is_empty())
            continue;
        call_each(call, search);
        repair_ssa();
        return true;
    }
    return false;
}
