/* What `distribute` asks of a loop.  Another rank runs the pool's copy of the body on copies of the memory, which lie at
   other addresses.  So every load must have a range, and no address may show in a result.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "loop/plan/backends.h"
#include "loop/loop.h"
#include "mpi/constants.h"
#include "mpi/mpi.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "spar/abi-cxx-ranks.h"

static bool check_merge(const clause &given) {
    fact_list facts;
    name_symbol(given.merge, &facts, given.location);
    name_symbol(given.merge, facts_of_group(SPAR_MERGE_FUNCTIONS), given.location);
    usage used;
    add_to_usage(&used, facts);
    for (name_key key : used.named) {
        const symbol *named = find_symbol(key);
        if (named && !named->is_sent)
            continue;
        if (named && is_constructed_constant(named->decl) && DECL_EXTERNAL(named->decl))
            continue; /* libspar judges it */
        if (named && is_constructed_constant(named->decl))
            error_at(given.location,
                     "%<distribute%> runs %qD on every rank, where %qD may have another value; initialize that from "
                     "constants in this file",
                     given.merge, named->decl);
        else if (named)
            error_at(given.location,
                     "%<distribute%> runs %qD on every rank, where %qD has no value; make that %<const%>", given.merge,
                     named->decl);
        else
            error_at(given.location,
                     "%<distribute%> runs %qD on every rank, so this file must show its body and those of its callees",
                     given.merge);
        return false;
    }
    return true;
}

static bool check_clauses(const annotation *mark) {
    for (const clause &given : mark->clauses)
        if (given.merge && !check_merge(given))
            return false;
    return true;
}

static bool have_one_origin(tree first, tree second) {
    if (integer_zerop(first) || integer_zerop(second))
        return true;
    pointer_trace a(first), b(second);
    for (tree root : a.roots)
        if (!b.roots.contains(root))
            return false;
    return a.untraced == b.untraced && a.roots.length() == b.roots.length();
}

static const char *misuse_of_pointers(tree first, tree second) {
    if (!POINTER_TYPE_P(TREE_TYPE(first)) || have_one_origin(first, second))
        return NULL;
    if (FUNC_OR_METHOD_TYPE_P(TREE_TYPE(TREE_TYPE(first))))
        return "call through a pointer; name the function";
    return "compare or subtract pointers from different variables, since each rank has its own addresses; use indices";
}

static bool is_own_memory(tree reference) {
    if (!is_through_pointer(reference))
        return true;
    pointer_trace trace(TREE_OPERAND(get_base_address(reference), 0));
    return !trace.untraced && trace.roots.is_empty();
}

static const char *misuse_in_assignment(const gassign *assignment) {
    tree target = gimple_assign_lhs(assignment), value = gimple_assign_rhs1(assignment);
    tree_code code = gimple_assign_rhs_code(assignment);
    if (gimple_store_p(assignment))
        return is_plain(TREE_TYPE(target)) || is_own_memory(target) || gimple_clobber_p(assignment) ||
                       initializer_zerop(value)
                   ? NULL
                   : "store a pointer, since each rank has its own addresses; store an index";
    if (TREE_CODE_CLASS(code) == tcc_comparison || code == POINTER_DIFF_EXPR)
        return misuse_of_pointers(value, gimple_assign_rhs2(assignment));
    if (code == COND_EXPR && COMPARISON_CLASS_P(value))
        return misuse_of_pointers(TREE_OPERAND(value, 0), TREE_OPERAND(value, 1));
    if (CONVERT_EXPR_CODE_P(code) && POINTER_TYPE_P(TREE_TYPE(value)) && !POINTER_TYPE_P(TREE_TYPE(target)))
        return "turn a pointer into a number, since each rank has its own addresses; use an index";
    return NULL;
}

static const char *misuse_in(gimple *statement) {
    if (is_a<gasm *>(statement))
        return "hold an asm statement";
    if (is_a<gcond *>(statement))
        return misuse_of_pointers(gimple_cond_lhs(statement), gimple_cond_rhs(statement));
    if (gassign *assignment = dyn_cast<gassign *>(statement))
        return misuse_in_assignment(assignment);
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call)
        return NULL;
    if (atomic_size(call))
        return "use atomic operations, since ranks share no memory; use reduce";
    if (touches_only_arguments(call))
        return NULL;
    if (!gimple_call_fndecl(call))
        return "call through a pointer; name the function";
    if (runs_marked_loop(call))
        return "call a function that has a marked loop; remove that mark";
    return ggc_strdup(
        ACONCAT(("call ", name_of(gimple_call_fndecl(call)),
                 ", which may touch any memory: it is recursive, or this file does not show its body", NULL)));
}

static bool check_statements(const loop_plan *loop) {
    for (gimple *statement : statements_of(cfun))
        if (const char *misuse = misuse_in(statement)) {
            auto_diagnostic_group group;
            error_at(loop->location_of(statement), "a loop with %<distribute%> cannot %s", misuse);
            inform(loop->kernel.location, "in this loop");
            return false;
        }
    return true;
}

static bool follows_outer_index(const formula_table &table, formula f, bitmap seen) {
    if (!table.varies(f) || !bitmap_set_bit(seen, f))
        return false;
    const spar_formula &content = table[f];
    const HOST_WIDE_INT operands[] = {content.a, content.b, content.c};
    for (int i = content.operation == SPAR_SELECT; i < spar_operand_count(content.operation); i++)
        if (follows_outer_index(table, operands[i], seen))
            return true;
    return content.operation == SPAR_COUNTER && content.a == 0;
}

static bool has_owner(const formula_table &table, formula address) {
    auto_bitmap seen;
    return address != UNKNOWN_FORMULA && (!table.depends_on_data(address) || follows_outer_index(table, address, seen));
}

static bool has_owner(const loop_plan *loop, const kernel_argument &argument, const memory_access &store) {
    if (argument.source != SPAR_FROM_ROWS)
        return store.size != UNKNOWN_FORMULA && has_owner(loop->formulas, store.address);
    auto_bitmap seen;
    for (const described_access &pointers : loop->accesses)
        if (pointers.argument == loop->index_of(argument) &&
            follows_outer_index(loop->formulas, pointers.address, seen))
            return true;
    return false;
}

static bool check_owners(loop_plan *loop, const vec<memory_access> &accesses) {
    hash_set<tree> reported;
    for (const memory_access &access : accesses) {
        if (!access.root || !access.writes || loop->updates.group_of(access))
            continue;
        const kernel_argument &argument = loop->argument_for(access.root);
        if (is_programs_memory(argument) && !has_owner(loop, argument, access) && !reported.add(access.root))
            error_at(loop->location_of(access.statement),
                     "%<distribute%> cannot work out the owner of this write to %qD, whose place does not follow from "
                     "the indices of the loop; subscript it with them, use %<reduce%>, or drop the clause",
                     access.root);
    }
    return reported.is_empty();
}

void register_loop_distributor() {
    static const loop_distributor table = {
        .check_clauses = check_clauses, .check_statements = check_statements, .check_owners = check_owners};
    distributor = &table;
}
