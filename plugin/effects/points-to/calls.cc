/* The effects of a call: from the library table, from the callee's summary, or from its prototype. */
#include "gcc-compat.h"

#include "effects/points-to/calls.h"
#include "syntax/stages.h"

static const unsigned DEEPEST_UNSEEN_READ = 3;

/* What lies behind the pointers inside an argument is read; only the prototype says what is written. */
static void read_pointees(function_analysis *analysis, const vec<address> &places, tree type, tree callee,
                          unsigned depth) {
    auto_vec<pointer_member> members;
    collect_pointer_members(type, &members);
    if (VOID_TYPE_P(type))
        members.safe_push({UNKNOWN_OFFSET, {0, UNBOUNDED / 2}, ptr_type_node});
    for (const pointer_member &member : members) {
        addresses targets;
        for (const address &place : places)
            load_pointer(analysis, member_address(place, member), member.type, true, &targets);
        record_access(analysis, ACCESS_READ, targets, -1, callee);
        if (depth < DEEPEST_UNSEEN_READ && !targets.is_empty())
            read_pointees(analysis, targets, TREE_TYPE(member.type), callee, depth + 1);
    }
}

static void use_unseen_argument(function_analysis *analysis, tree argument, tree type, tree callee) {
    addresses places;
    if (AGGREGATE_TYPE_P(TREE_TYPE(argument))) {
        place_of(analysis, argument, &places);
        if (analysis->recorded)
            read_pointees(analysis, places, TREE_TYPE(argument), callee, 1);
    }
    if (!POINTER_TYPE_P(type))
        return;
    tree target = TREE_TYPE(type);
    value_of(analysis, argument, &places);
    bool is_const = TYPE_READONLY(strip_array_types(target));
    if (TYPE_ATOMIC(target) || TREE_CODE(target) == FUNCTION_TYPE)
        return;
    record_access(analysis, is_const ? ACCESS_READ : ACCESS_WRITE, places, -1, callee);
    if (analysis->recorded)
        read_pointees(analysis, places, target, callee, 1);
    if (is_const || !POINTER_TYPE_P(target))
        return;
    addresses handed_back;
    add_created(analysis, OBJECT_RESULT, &handed_back);
    store_pointer(analysis, places, handed_back);
}

static bool is_from_library(tree callee) {
    return callee && (fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee));
}

static void apply_prototype(function_analysis *analysis, gcall *call, tree callee) {
    int flags = gimple_call_flags(call);
    tree types = gimple_call_fntype(call) ? TYPE_ARG_TYPES(gimple_call_fntype(call)) : NULL_TREE;
    for (unsigned i = 0; i < gimple_call_num_args(call) && !(flags & ECF_CONST); i++) {
        tree argument = gimple_call_arg(call, i), type = types ? TREE_VALUE(types) : TREE_TYPE(argument);
        /* Extra arguments have no prototype, and are mostly there to be printed. */
        if (POINTER_TYPE_P(type) && ((flags & ECF_PURE) || (!types && i && !gimple_call_internal_p(call))))
            type = build_pointer_type(build_qualified_type(strip_array_types(TREE_TYPE(type)), TYPE_QUAL_CONST));
        use_unseen_argument(analysis, argument, type, callee);
        if (types)
            types = TREE_CHAIN(types);
    }
    addresses result;
    add_created(analysis, OBJECT_RESULT, &result);
    set_result(analysis, {0, UNBOUNDED}, result);
    if (gimple_call_internal_p(call) || (callee && fndecl_built_in_p(callee)))
        return;
    add_trusted(analysis, callee);
    if (!(flags & (ECF_CONST | ECF_PURE)))
        add_flags(analysis, EFFECT_EXTERNAL | EFFECT_EXITS | (is_from_library(callee) ? 0 : EFFECT_UNSEEN));
    if (callee && options_of_stage(callee).serial) {
        addresses state;
        add_address(&state, start_of(library_object(name_of(callee))));
        record_access(analysis, ACCESS_WRITE, state, -1, callee);
    }
}

/* A function that is handed to the callee may be called, with any of the other arguments. */
static void apply_callbacks(function_analysis *analysis, gcall *call, bool passes_arguments) {
    addresses data;
    auto_vec<tree> callbacks;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        addresses values;
        if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
            value_of(analysis, gimple_call_arg(call, i), &values);
        for (const address &value : values) {
            if (value.base->kind == OBJECT_VARIABLE && TREE_CODE(value.base->decl) == FUNCTION_DECL)
                callbacks.safe_push(value.base->decl);
            else if (passes_arguments)
                add_address(&data, value);
        }
    }
    for (tree callback : callbacks)
        apply_body(analysis, call, callback, 0, &data);
}

/* A lowered marked loop calls its body with its second argument. */
static tree body_of_marked_loop(gcall *call) {
    tree first = gimple_call_num_args(call) > 1 ? gimple_call_arg(call, 0) : NULL_TREE;
    if (!first || TREE_CODE(first) != ADDR_EXPR || !VAR_P(TREE_OPERAND(first, 0)))
        return NULL_TREE;
    tree attribute = lookup_attribute("spar body", DECL_ATTRIBUTES(TREE_OPERAND(first, 0)));
    return attribute ? TREE_VALUE(TREE_VALUE(attribute)) : NULL_TREE;
}

static bool is_atomic_operation(gcall *call) {
    const char *name = gimple_call_fndecl(call) ? name_of(gimple_call_fndecl(call)) : "";
    return !strncmp(name, "__atomic_", strlen("__atomic_")) || !strncmp(name, "__sync_", strlen("__sync_"));
}

/* exit would do the same, after the earlier items' output. */
static bool flushes_before_exit(gcall *call, tree callee) {
    return callee && id_equal(DECL_NAME(callee), "fflush") &&
           (!EDGE_COUNT(gimple_bb(call)->succs) || !EDGE_COUNT(EXIT_BLOCK_PTR_FOR_FN(cfun)->preds));
}

static void apply_callee(function_analysis *analysis, gcall *call, tree callee) {
    if (flushes_before_exit(call, callee) && !current_stream(analysis))
        return;
    const libc_function *entry = callee ? find_libc_function(callee) : NULL;
    bool is_seen = !entry && callee && apply_body(analysis, call, callee, 0);
    if (entry)
        apply_library(analysis, call, entry);
    else if (!is_seen)
        apply_prototype(analysis, call, callee);
    if (!is_seen && !(gimple_call_flags(call) & (ECF_CONST | ECF_PURE)))
        add_flags(analysis, EFFECT_SETS_ERRNO);
    apply_callbacks(analysis, call, !is_seen);
}

void analyze_call(function_analysis *analysis, gcall *call) {
    if (is_marker(call) || (gimple_call_internal_p(call) && !gimple_call_internal_p(call, IFN_VA_ARG)))
        return;
    if (is_atomic_operation(call))
        return add_flags(analysis, EFFECT_EXTERNAL);
    if (tree body = body_of_marked_loop(call)) {
        apply_body(analysis, call, body, 1);
        return;
    }
    if (gimple_call_fndecl(call) || gimple_call_internal_p(call))
        return apply_callee(analysis, call, gimple_call_fndecl(call));
    addresses targets;
    value_of(analysis, gimple_call_fn(call), &targets);
    bool is_unknown = true;
    for (const address &target : targets)
        if (target.base->kind == OBJECT_VARIABLE && TREE_CODE(target.base->decl) == FUNCTION_DECL) {
            apply_callee(analysis, call, target.base->decl);
            is_unknown = false;
        }
    if (is_unknown)
        apply_callee(analysis, call, NULL_TREE);
}
