#include "gcc-compat.h"

#include "effects/calls.h"
#include "mpi/handles.h"
#include "mpi/scanner.h"
#include "mpi/symbols.h"
#include "mpi/types.h"
#include "syntax/codecs.h"
#include "syntax/markers.h"

/* The origin of a handle that these statements make. */
static const name_key MADE_HERE = 2;

static const unsigned DESCRIPTOR_USES = SPAR_USE_DESCRIPTOR | SPAR_USE_NEW_DESCRIPTOR;

bool may_be_handle(const_tree type) {
    return TREE_CODE(type) == INTEGER_TYPE && TYPE_PRECISION(type) >= INT_TYPE_SIZE;
}

static unsigned uses_that_fit(const_tree type) {
    return !may_be_handle(type) ? 0 : TYPE_PRECISION(type) < POINTER_SIZE ? DESCRIPTOR_USES : HANDLE_USES;
}

/* Of every number of this size that is reached through a pointer. */
static name_key indirect_key(const_tree type) {
    return key_with(type_key(type), "number");
}

/* Of the place where a number, or an array of them, lies; 0 for a register. */
static name_key place_key(scanner *scan, tree reference) {
    tree type = strip_array_types(TREE_TYPE(reference));
    while (TREE_CODE(reference) == ARRAY_REF)
        reference = TREE_OPERAND(reference, 0);
    if (TREE_CODE(reference) == SSA_NAME)
        return 0;
    if (TREE_CODE(reference) == COMPONENT_REF)
        return member_key(TREE_OPERAND(reference, 1));
    if (!DECL_P(reference))
        return indirect_key(type);
    if (const name_key *key = scan->scope ? scan->scope->variables.get(reference) : NULL)
        return *key;
    if (VAR_P(reference) && is_global_var(reference))
        return symbol_key(reference);
    return TREE_ADDRESSABLE(reference) ? indirect_key(type) : 0;
}

static tree register_of(tree reference) {
    return TREE_CODE(reference) == SSA_NAME ? reference : get_base_address(reference);
}

static void find_sources(scanner *scan, tree value, unsigned passes, vec<origin> *result) {
    passes &= uses_that_fit(TREE_TYPE(value));
    if (!passes || CONSTANT_CLASS_P(value))
        return;
    if (name_key key = place_key(scan, value))
        add_origin(result, {.key = key, .passes = passes});
    if (vec<origin> *known = scan->locals.get(register_of(value)))
        for (origin each : *known)
            add_origin(result, {.key = each.key, .passes = each.passes & passes});
}

static void record_use(scanner *scan, tree value, spar_use use) {
    origins from;
    find_sources(scan, value, HANDLE_USES, &from);
    for (const origin &each : from)
        if (each.key == MADE_HERE && use == SPAR_USE_ADDRESS)
            return; /* the others are distances */
    for (const origin &each : from)
        if (scan->records && each.key != MADE_HERE)
            add_uses(scan->result, each.key, use & each.passes, scan->location);
}

/* `library` is the function that gets the number, if that may be a library's. */
static void record_copy(scanner *scan, const vec<origin> &from, name_key target, name_key library = 0) {
    for (const origin &each : from) {
        if (!scan->records || !(each.passes & SPAR_USE_NEW_ANY))
            continue;
        if (each.key == MADE_HERE)
            add_uses(scan->result, target, each.passes & SPAR_USE_NEW_ANY, scan->location);
        else
            add_fact(scan->result,
                     {.key = each.key,
                      .uses = library ? unsigned(SPAR_USE_HANDED) : 0,
                      .library = library,
                      .source = target,
                      .inherited = each.passes},
                     scan->location);
    }
}

static void assign(scanner *scan, tree target, const vec<origin> &from) {
    unsigned fitting = target ? uses_that_fit(TREE_TYPE(target)) : 0;
    if (!fitting)
        return;
    if (name_key key = place_key(scan, target))
        return record_copy(scan, from, key);
    vec<origin> &known = scan->locals.get_or_insert(register_of(target));
    for (const origin &each : from)
        scan->changed |= add_origin(&known, {.key = each.key, .passes = each.passes & fitting});
}

/* Through `&job->fd`, the number is read and written like any other behind a pointer. */
static void scan_address(scanner *scan, tree operand) {
    tree place = operand && TREE_CODE(operand) == ADDR_EXPR ? TREE_OPERAND(operand, 0) : NULL_TREE;
    tree type = place ? strip_array_types(TREE_TYPE(place)) : NULL_TREE;
    if (!place || !may_be_handle(type) || !place_key(scan, place))
        return;
    for (bool is_stored : {false, true}) {
        origins from;
        add_origin(&from, {.key = is_stored ? indirect_key(type) : place_key(scan, place), .passes = HANDLE_USES});
        record_copy(scan, from, is_stored ? place_key(scan, place) : indirect_key(type));
    }
}

/* As in `if (fd < 0) return fd;`. */
static bool is_known_negative(tree value, const gimple *statement) {
    basic_block block = gimple_bb(statement);
    if (!block || !single_pred_p(block))
        return false;
    gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(single_pred(block))));
    if (!test || gimple_cond_lhs(test) != value || !(single_pred_edge(block)->flags & EDGE_TRUE_VALUE))
        return false;
    return gimple_cond_code(test) == LT_EXPR
               ? integer_zerop(gimple_cond_rhs(test))
               : gimple_cond_code(test) == EQ_EXPR && integer_minus_onep(gimple_cond_rhs(test));
}

static void scan_assignment(scanner *scan, gassign *assignment) {
    tree target = gimple_assign_lhs(assignment), value = gimple_assign_rhs1(assignment);
    tree_code code = gimple_assign_rhs_code(assignment);
    bool is_copy = gimple_assign_single_p(assignment) || gimple_assign_cast_p(assignment);
    origins from;
    if (is_copy && POINTER_TYPE_P(TREE_TYPE(target))) {
        record_use(scan, value, SPAR_USE_ADDRESS);
    } else if (is_copy && POINTER_TYPE_P(TREE_TYPE(value))) {
        add_origin(&from, {.key = MADE_HERE, .passes = SPAR_USE_ADDRESS | SPAR_USE_NEW_ADDRESS});
    } else if (is_copy && !is_known_negative(value, assignment)) {
        find_sources(scan, value, HANDLE_USES, &from);
    } else if (code == PLUS_EXPR || code == MINUS_EXPR || code == BIT_AND_EXPR || code == BIT_IOR_EXPR ||
               code == BIT_XOR_EXPR) {
        find_sources(scan, value, SPAR_USE_ADDRESS, &from);
        find_sources(scan, gimple_assign_rhs2(assignment), SPAR_USE_ADDRESS, &from);
    }
    assign(scan, target, from);
}

static void scan_library_call(scanner *scan, gcall *call, vec<origin> *result) {
    call_description description(call);
    origins opened;
    if (description.flags & CALL_OPENS)
        add_origin(&opened, {.key = MADE_HERE, .passes = DESCRIPTOR_USES});
    result->safe_splice(opened);
    for (unsigned i = 0; i < description.arguments.length(); i++) {
        if (description.arguments[i].is_descriptor)
            record_use(scan, gimple_call_arg(call, i), SPAR_USE_DESCRIPTOR);
        if (description.arguments[i].stored.is_fresh)
            record_copy(scan, opened, indirect_key(integer_type_node));
    }
}

static void scan_call(scanner *scan, gcall *call) {
    tree callee = gimple_call_fndecl(call);
    origins result;
    if (callee && is_library_function(callee)) {
        scan_library_call(scan, call, &result);
    } else {
        name_key key = callee ? symbol_key(callee) : signature_key(gimple_call_fntype(call));
        add_origin(&result, {.key = result_key(key), .passes = HANDLE_USES});
        for (unsigned i = 0; scan->records && i < gimple_call_num_args(call); i++) {
            origins from;
            find_sources(scan, gimple_call_arg(call, i), HANDLE_USES, &from);
            record_copy(scan, from, parameter_key(key, i), callee && gimple_has_body_p(callee) ? 0 : key);
        }
    }
    assign(scan, gimple_call_lhs(call), result);
}

static void scan_statement(scanner *scan, gimple *statement) {
    if (is_gimple_debug(statement) || gimple_clobber_p(statement) || is_marker(statement))
        return;
    for (unsigned i = 0; scan->records && i < gimple_num_ops(statement); i++)
        scan_address(scan, gimple_op(statement, i));
    if (gassign *assignment = dyn_cast<gassign *>(statement)) {
        scan_assignment(scan, assignment);
    } else if (is_gimple_call(statement) && !gimple_call_internal_p(statement)) {
        scan_call(scan, as_a<gcall *>(statement));
    } else if (greturn *exit = dyn_cast<greturn *>(statement)) {
        origins from;
        if (gimple_return_retval(exit) && scan->function)
            find_sources(scan, gimple_return_retval(exit), HANDLE_USES, &from);
        record_copy(scan, from, result_key(scan->function));
    }
}

void scan_handles(const vec<gimple *> &statements, tree function, part_scope *scope, fact_list *result) {
    scanner scan;
    scan.result = result;
    scan.scope = scope;
    scan.function = function ? symbol_key(function) : 0;
    unsigned index = 0;
    for (tree each = function ? DECL_ARGUMENTS(function) : NULL_TREE; each; each = DECL_CHAIN(each), index++) {
        origins given;
        add_origin(&given, {.key = parameter_key(scan.function, index), .passes = HANDLE_USES});
        scan.records = true;
        assign(&scan, each, given);
    }
    scan.records = false;
    scan_until_settled(&scan, statements, scan_statement);
}

/* A struct's members are listed once, under a symbol of their own. */
static void carry_members(tree record, fact_list *facts) {
    name_key key = key_with(type_key(record), "numbers");
    add_uses(facts, key, SPAR_USE_NAMED, UNKNOWN_LOCATION);
    if (find_symbol(key))
        return;
    fact_list *members = facts_of_group(key);
    for_each_field(record, [&](tree field) { carry_numbers(TREE_TYPE(field), member_key(field), members); });
}

void carry_numbers(tree type, name_key key, fact_list *facts) {
    for (type = strip_array_types(type); POINTER_TYPE_P(type); type = strip_array_types(TREE_TYPE(type)))
        key = 0;
    if (may_be_handle(type))
        add_uses(facts, key ? key : indirect_key(type), SPAR_USE_CARRIED, UNKNOWN_LOCATION);
    else if (RECORD_OR_UNION_TYPE_P(type) && COMPLETE_TYPE_P(type) && !is_file_type(type) &&
             !codec_function(type, CODEC_PACK))
        carry_members(type, facts);
}
