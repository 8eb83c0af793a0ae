#include "gcc-compat.h"

#include "effects/accesses.h"
#include "effects/origins.h"
#include "effects/region.h"
#include "syntax/shapes.h"
#include "mpi/constants.h"
#include "mpi/handles.h"
#include "mpi/scanner.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "syntax/markers.h"

bool add_origin(vec<origin> *set, origin added) {
    if (!added.passes)
        return false;
    for (origin &known : *set)
        if (known.key == added.key) {
            bool grows = added.passes & ~known.passes;
            known.passes |= added.passes;
            return grows;
        }
    set->safe_push(added);
    return true;
}

static name_key key_in_scope(scanner *scan, tree variable) {
    const name_key *key = scan->scope ? scan->scope->variables.get(variable) : NULL;
    return key ? *key : 0;
}

static bool is_local(scanner *scan, tree operand) {
    return TREE_CODE(operand) == SSA_NAME || (DECL_P(operand) && (auto_var_p(operand) || key_in_scope(scan, operand)));
}

/* Of the place in which a pointer lies; 0 for a local. */
static name_key slot_key(scanner *scan, tree reference) {
    if (is_local(scan, reference))
        return 0;
    if (DECL_P(reference))
        return symbol_key(reference);
    return TREE_CODE(reference) == COMPONENT_REF ? member_key(TREE_OPERAND(reference, 1))
                                                 : element_key(TREE_TYPE(reference));
}

static void add_value(scanner *scan, tree value, unsigned passes, vec<origin> *result);

static void add_place(scanner *scan, tree reference, unsigned passes, vec<origin> *result) {
    tree base = get_base_address(reference);
    if (tree pointer = base_pointer(reference))
        add_value(scan, pointer, passes, result);
    else if (name_key key = DECL_P(base) ? key_in_scope(scan, base) : 0)
        add_origin(result, {.key = key, .passes = passes});
    else if (VAR_P(base) && is_global_var(base) && !is_written_only_at_first(base))
        add_origin(result, {.key = symbol_key(base), .passes = passes & DEEP_USES});
}

static void add_value(scanner *scan, tree value, unsigned passes, vec<origin> *result) {
    if (TREE_CODE(value) == ADDR_EXPR)
        return add_place(scan, TREE_OPERAND(value, 0), passes & PART_USES, result);
    if (!POINTER_TYPE_P(TREE_TYPE(value)) || CONSTANT_CLASS_P(value))
        return;
    if (is_local(scan, value)) {
        if (name_key key = key_in_scope(scan, value))
            add_origin(result, {.key = key, .passes = passes});
        if (vec<origin> *known = scan->locals.get(value))
            for (origin each : *known)
                add_origin(result, {.key = each.key, .passes = each.passes & passes});
        return;
    }
    add_origin(result, {.key = slot_key(scan, value), .passes = passes});
    add_place(scan, value, passes & DEEP_USES, result);
}

static void record_use(scanner *scan, tree pointer, unsigned uses) {
    origins from;
    add_value(scan, pointer, POINTER_USES, &from);
    record_flow(scan, from, {.key = 0, .uses = uses, .library = 0, .source = 0, .inherited = 0});
}

/* Of a pointer to a struct that is taken for part of a larger `type`. */
static unsigned widening_uses(tree type) {
    return SPAR_USE_OUTSIDE | SPAR_USE_UNBOUNDED | (is_plain(type) ? 0 : SPAR_USE_RETYPED);
}

/* For a pointer to numbers that is taken to point to a larger `type`.  One to void has come from somewhere else. */
static void record_retyping(scanner *scan, tree pointer, tree type) {
    tree own = TREE_TYPE(TREE_TYPE(pointer));
    if (RECORD_OR_UNION_TYPE_P(own) || !is_plain(own))
        return;
    if (!is_plain(type))
        record_use(scan, pointer, SPAR_USE_RETYPED);
    else if (!VOID_TYPE_P(own) && passes_first(TREE_TYPE(pointer), int_size_in_bytes(type)))
        record_use(scan, pointer, SPAR_USE_UNBOUNDED);
}

/* Code that walks over the bytes of a struct is not indexing an array of them, and a pointer to its first member may be
   turned back. */
void find_origins(scanner *scan, tree value, tree type, vec<origin> *result) {
    tree from = POINTER_TYPE_P(TREE_TYPE(value)) && POINTER_TYPE_P(type) ? TREE_TYPE(TREE_TYPE(value)) : NULL_TREE;
    if (from && scan->records)
        record_retyping(scan, value, TREE_TYPE(type));
    if (!from || !RECORD_OR_UNION_TYPE_P(from))
        return add_value(scan, value, POINTER_USES, result);
    tree to = strip_array_types(TREE_TYPE(type));
    HOST_WIDE_INT growth = COMPLETE_TYPE_P(from) ? int_size_in_bytes(to) - int_size_in_bytes(from) : 0;
    unsigned lost = !RECORD_OR_UNION_TYPE_P(to) ? SPAR_USE_INDEXED
                    : growth < 0                ? SPAR_USE_INDEXED | SPAR_USE_OUTSIDE | SPAR_USE_UNBOUNDED
                                                : 0;
    origins found;
    add_value(scan, value, POINTER_USES & ~lost, &found);
    if (RECORD_OR_UNION_TYPE_P(to) && growth > 0)
        record_flow(scan, found, {.key = 0, .uses = widening_uses(to), .library = 0, .source = 0, .inherited = 0});
    for (const origin &each : found)
        add_origin(result, each);
}

void record_flow(scanner *scan, const vec<origin> &from, spar_fact pattern) {
    if (!scan->records)
        return;
    for (const origin &each : from) {
        unsigned passes = each.passes & (scan->renewed.contains(each.key) ? ~(SPAR_USE_GROWN | SPAR_USE_HANDED) : ~0u);
        uint64_t uses = pattern.uses & passes;
        add_fact(scan->result,
                 {.key = each.key,
                  .uses = uses,
                  .library = uses ? pattern.library : 0,
                  .source = pattern.source,
                  .inherited = pattern.source ? passes : 0},
                 scan->location);
    }
}

bool passes_first(const_tree pointer_type, HOST_WIDE_INT bytes) {
    return bytes > MAX(int_size_in_bytes(TREE_TYPE(pointer_type)), 1);
}

static bool is_character(const_tree type) {
    return INTEGRAL_TYPE_P(type) && int_size_in_bytes(type) == 1;
}

/* As in `struct { int n; char text[1]; }`, from before flexible arrays. */
static bool is_stretched_array(tree node) {
    tree field = TREE_CODE(node) == COMPONENT_REF ? TREE_OPERAND(node, 1) : NULL_TREE;
    return field && is_last_of_one(field) && !member_length(field) && base_pointer(node);
}

static bool is_larger_struct(const_tree reference) {
    tree own = TREE_TYPE(TREE_TYPE(TREE_OPERAND(reference, 0)));
    return RECORD_OR_UNION_TYPE_P(own) && COMPLETE_TYPE_P(own) &&
           int_size_in_bytes(TREE_TYPE(reference)) > int_size_in_bytes(own);
}

static void record_step(scanner *scan, tree pointer, tree offset, const gassign *sum = NULL) {
    bool is_constant = TREE_CODE(offset) == INTEGER_CST;
    HOST_WIDE_INT bytes = is_constant ? int_cst_value(offset) : 0;
    if (!scan->records || (is_constant && bytes >= 0 && !passes_first(TREE_TYPE(pointer), bytes + 1)))
        return;
    bool is_proven = sum && is_character(TREE_TYPE(TREE_TYPE(pointer))) && scan->walks->stays_in_string(sum);
    record_use(scan, pointer, (bytes < 0 ? SPAR_USE_OUTSIDE : SPAR_USE_INDEXED) | (is_proven ? 0 : SPAR_USE_UNBOUNDED));
}

static bool is_pointer_member(const_tree node) {
    return TREE_CODE(node) == COMPONENT_REF && POINTER_TYPE_P(TREE_TYPE(node));
}

static tree record_operand(tree *slot, int *walk_subtrees, void *data) {
    scanner *scan = static_cast<scanner *>(data);
    tree node = *slot;
    if (TYPE_P(node)) {
        *walk_subtrees = false;
    } else if (VAR_OR_FUNCTION_DECL_P(node) && !is_local(scan, node)) {
        name_symbol(node, scan->result, scan->location);
    } else if (is_pointer_member(node)) {
        add_uses(scan->result, slot_key(scan, node), SPAR_USE_NAMED, scan->location);
    } else if (TREE_CODE(node) == MEM_REF) {
        record_step(scan, TREE_OPERAND(node, 0), TREE_OPERAND(node, 1));
        record_retyping(scan, TREE_OPERAND(node, 0), TREE_TYPE(node));
        if (is_larger_struct(node))
            record_use(scan, TREE_OPERAND(node, 0), widening_uses(TREE_TYPE(node)));
    } else if (TREE_CODE(node) == ARRAY_REF && integer_zerop(TREE_OPERAND(node, 1)) &&
               is_stretched_array(TREE_OPERAND(node, 0))) {
        *walk_subtrees = false;
        walk_tree(&TREE_OPERAND(TREE_OPERAND(node, 0), 0), record_operand, scan, NULL);
    } else if (is_stretched_array(node)) {
        record_use(scan, base_pointer(node), widening_uses(TREE_TYPE(node)));
    } else if (TREE_CODE(node) == ADDR_EXPR && is_pointer_member(TREE_OPERAND(node, 0))) {
        tree member = TREE_OPERAND(node, 0);
        name_key own = slot_key(scan, member), element = element_key(TREE_TYPE(member));
        add_fact(scan->result,
                 {.key = own, .uses = 0, .library = 0, .source = element, .inherited = POINTER_USES & ~DEEP_USES},
                 scan->location);
        add_fact(scan->result,
                 {.key = element, .uses = 0, .library = 0, .source = own, .inherited = SPAR_USE_KEPT | SPAR_USE_SENT},
                 scan->location);
    }
    return NULL_TREE;
}

bool is_snapshot(const part_scope *scope, const gimple *reader, const_tree operand) {
    for (unsigned i = 0; scope && operand && i < scope->snapshots.length(); i++)
        if (scope->snapshots[i].first == reader && operand_equal_p(scope->snapshots[i].second, operand, 0))
            return true;
    return false;
}

static void record_write(scanner *scan, const statement_access &made) {
    if (!made.reference)
        return record_use(scan, made.pointer, SPAR_USE_WRITTEN);
    if (is_local(scan, made.reference))
        return;
    tree pointer = base_pointer(made.reference);
    if (pointer && is_character(TREE_TYPE(made.reference)))
        record_use(scan, pointer, SPAR_USE_STORED);
    origins written;
    add_place(scan, made.reference, DEEP_USES, &written);
    record_flow(scan, written, {.key = 0, .uses = SPAR_USE_WRITTEN, .library = 0, .source = 0, .inherited = 0});
}

static void record_operands(scanner *scan, gimple *statement) {
    tree target = gimple_get_lhs(statement);
    bool is_cleared = gimple_assign_single_p(statement) && integer_zerop(gimple_assign_rhs1(statement));
    if (target && is_pointer_member(target) && !is_cleared)
        add_uses(scan->result, slot_key(scan, target), SPAR_USE_SET, scan->location);
    for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
        tree *operand = gimple_op_ptr(statement, i);
        if (!*operand || is_snapshot(scan->scope, statement, *operand))
            continue;
        walk_tree(*operand == target && is_pointer_member(target) ? &TREE_OPERAND(target, 0) : operand, record_operand,
                  scan, NULL);
    }
    for (const statement_access &made : accesses_of(statement))
        if (made.kind == ACCESS_WRITE)
            record_write(scan, made);
}

static void assign(scanner *scan, tree target, const vec<origin> &from, bool is_new) {
    if (!target || !POINTER_TYPE_P(TREE_TYPE(target)))
        return;
    if (name_key key = slot_key(scan, target)) {
        scan->renewed.add(key);
        return record_flow(scan, from, {.key = 0, .uses = 0, .library = 0, .source = key, .inherited = 0});
    }
    vec<origin> &known = scan->locals.get_or_insert(target);
    if (is_new && TREE_CODE(target) == PARM_DECL && !known.is_empty())
        scan->renewed.add(known[0].key);
    for (const origin &each : from)
        scan->changed |= add_origin(&known, each);
}

static void add_integer(scanner *scan, tree value, unsigned passes, vec<origin> *result) {
    if (TREE_CODE(value) == MEM_REF && is_character(TREE_TYPE(value)))
        add_value(scan, TREE_OPERAND(value, 0), passes & SPAR_USE_SCANNED, result);
    else if (vec<origin> *known = INTEGRAL_TYPE_P(TREE_TYPE(value)) ? scan->locals.get(value) : NULL)
        for (const origin &each : *known)
            add_origin(result, {.key = each.key, .passes = each.passes & passes});
}

/* An integer's origins are the strings that it may be a character of, and the pointers that it may hold.  Arithmetic
   on it says nothing of lengths, since it may only set a tag. */
static void follow_integer(scanner *scan, gassign *assignment) {
    tree target = gimple_assign_lhs(assignment);
    if (!is_local(scan, target))
        return;
    origins from;
    if (gimple_assign_single_p(assignment) || gimple_assign_cast_p(assignment))
        add_integer(scan, gimple_assign_rhs1(assignment), SPAR_USE_SCANNED, &from);
    if (may_hold_pointer(TREE_TYPE(target)))
        for (const origin_step &step : origins_of(assignment)) {
            unsigned passes = DEEP_USES | (step.kind == ORIGIN_SAME ? PLACE_USES : 0);
            add_value(scan, step.operand, passes, &from);
            add_integer(scan, step.operand, passes, &from);
        }
    for (const origin &each : from)
        scan->changed |= add_origin(&scan->locals.get_or_insert(target), each);
}

static void find_places(scanner *scan, tree value, vec<origin> *result) {
    origins found;
    add_value(scan, value, PLACE_USES, &found);
    add_integer(scan, value, PLACE_USES, &found);
    result->safe_splice(found);
}

/* Two pointers that come from just one, as `end` and `start` in `end = start + n`, lie in one copy anyway. */
static void record_comparison(scanner *scan, tree_code code, tree first, tree second) {
    bool is_difference = code == POINTER_DIFF_EXPR || code == MINUS_EXPR;
    if (!scan->records || (!is_difference && TREE_CODE_CLASS(code) != tcc_comparison) || CONSTANT_CLASS_P(second))
        return;
    origins from;
    find_places(scan, first, &from);
    find_places(scan, second, &from);
    bool have_one_origin = from.length() == 2 && from[0].key == from[1].key && scan->parameters.contains(from[0].key);
    unsigned use = code == EQ_EXPR || code == NE_EXPR ? SPAR_USE_COMPARED : SPAR_USE_MEASURED;
    if (!have_one_origin)
        record_flow(scan, from, {.key = 0, .uses = use, .library = 0, .source = 0, .inherited = 0});
}

static void scan_test(scanner *scan, gcond *test) {
    record_comparison(scan, gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
    bool ends_loop = false;
    for (edge step : successors(gimple_bb(test)))
        ends_loop |= bb_loop_depth(step->dest) < bb_loop_depth(step->src);
    if (!ends_loop || !integer_zerop(gimple_cond_rhs(test)))
        return;
    origins from;
    add_integer(scan, gimple_cond_lhs(test), SPAR_USE_SCANNED, &from);
    record_flow(scan, from, {.key = 0, .uses = SPAR_USE_SCANNED, .library = 0, .source = 0, .inherited = 0});
}

static void scan_assignment(scanner *scan, gassign *assignment) {
    tree target = gimple_assign_lhs(assignment);
    if (gimple_assign_rhs_class(assignment) == GIMPLE_BINARY_RHS)
        record_comparison(scan, gimple_assign_rhs_code(assignment), gimple_assign_rhs1(assignment),
                          gimple_assign_rhs2(assignment));
    if (!POINTER_TYPE_P(TREE_TYPE(target)))
        return follow_integer(scan, assignment);
    origins from;
    for (const origin_step &step : origins_of(assignment)) {
        if (step.kind == ORIGIN_MOVED)
            record_step(scan, step.operand, step.offset, assignment);
        find_origins(scan, step.operand, TREE_TYPE(target), &from);
        add_integer(scan, step.operand, DEEP_USES, &from);
    }
    assign(scan, target, from, from.is_empty());
}

static void scan_statement(scanner *scan, gimple *statement) {
    if (is_gimple_debug(statement) || gimple_clobber_p(statement) || is_a<glabel *>(statement))
        return;
    if (gimple_has_location(statement))
        scan->location = LOCATION_LOCUS(gimple_location(statement));
    if (scan->records && !(is_marker(statement) && scan->scope))
        record_operands(scan, statement);
    origins from;
    if (gassign *assignment = dyn_cast<gassign *>(statement)) {
        scan_assignment(scan, assignment);
    } else if (is_gimple_call(statement) && !is_marker(statement)) {
        scan_call(scan, as_a<gcall *>(statement), &from);
        assign(scan, gimple_call_lhs(statement), from, true);
    } else if (gcond *test = dyn_cast<gcond *>(statement)) {
        scan_test(scan, test);
    } else if (greturn *exit = dyn_cast<greturn *>(statement)) {
        tree value = gimple_return_retval(exit);
        if (value && scan->function)
            find_origins(scan, value, TREE_TYPE(value), &from);
        record_flow(scan, from,
                    {.key = 0, .uses = 0, .library = 0, .source = result_key(scan->function), .inherited = 0});
    }
}

void scan_until_settled(scanner *scan, const vec<gimple *> &statements,
                        void (*visit)(scanner *scan, gimple *statement)) {
    do {
        scan->changed = false;
        for (gimple *statement : statements)
            visit(scan, statement);
    } while (scan->changed);
    scan->records = true;
    for (gimple *statement : statements)
        visit(scan, statement);
    for (auto entry : scan->locals)
        entry.second.release();
}

static void scan_all(scanner *scan, const vec<gimple *> &statements, tree function) {
    string_walks walks(statements);
    scan->walks = &walks;
    scan_until_settled(scan, statements, scan_statement);
    scan->walks = NULL;
    scan_handles(statements, function, scan->scope, scan->result);
}

void scan_function(tree function, fact_list *result) {
    scanner scan;
    scan.result = result;
    scan.function = symbol_key(function);
    scan.location = DECL_SOURCE_LOCATION(function);
    unsigned index = 0;
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter), index++) {
        name_key key = parameter_key(scan.function, index);
        scan.parameters.add(key);
        unsigned passes = POINTER_TYPE_P(TREE_TYPE(parameter)) ? POINTER_USES : POINTER_USES & ~PLACE_USES;
        scan.locals.get_or_insert(parameter).safe_push({.key = key, .passes = passes});
    }
    scan_all(&scan, statements_of(DECL_STRUCT_FUNCTION(function)), function);
}

void scan_statements(const vec<gimple *> &statements, part_scope *scope, fact_list *result) {
    scanner scan;
    scan.result = result;
    scan.scope = scope;
    scan_all(&scan, statements, NULL_TREE);
}
