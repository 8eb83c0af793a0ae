/* The effects of a call: from the callee's summary, or else from the call's description. */
#include "gcc-compat.h"

#include "effects/points-to/calls.h"
#include "syntax/markers.h"
#include "effects/calls/std.h"

static bool is_function(const address &value) {
    return value.base->kind == OBJECT_VARIABLE && TREE_CODE(value.base->decl) == FUNCTION_DECL;
}

/* Every caller of pthread_once waits for the one call, so what that call writes races with nothing. */
static void apply_callback(function_analysis *analysis, gcall *call, const call_description &description, tree callback,
                           const vec<address> &data) {
    unsigned before = analysis->recorded ? analysis->recorded->accesses.length() : 0;
    apply_body(analysis, call, callback, 0, &data);
    if (analysis->recorded && (description.flags & CALL_RUNS_ONCE))
        analysis->recorded->accesses.truncate(before);
}

/* A function that is handed to the callee may be called, with any of the other arguments. */
static void apply_callbacks(function_analysis *analysis, gcall *call, const call_description &description) {
    addresses data;
    auto_vec<tree> callbacks;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        addresses values;
        if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
            value_of(analysis, gimple_call_arg(call, i), &values);
        for (const address &value : values) {
            if (!is_function(value) && description.kind != CALL_BODY)
                add_address(&data, value);
            if (is_function(value) && (description.kind != CALL_KNOWN || description.arguments[i].is_called))
                callbacks.safe_push(value.base->decl);
        }
    }
    for (tree callback : callbacks)
        apply_callback(analysis, call, description, callback, data);
}

/* exit would do the same, after the earlier items' output. */
static bool flushes_before_exit(gcall *call, const call_description &description) {
    return (description.flags & CALL_FLUSHES) &&
           (!EDGE_COUNT(gimple_bb(call)->succs) || !EDGE_COUNT(EXIT_BLOCK_PTR_FOR_FN(cfun)->preds));
}

/* In a callee, the list leads to an object for which each call puts in its extra arguments.  A function with a stream
   has no call in view, so each of its own is taken to be different. */
static bool apply_argument_list(function_analysis *analysis, gcall *call) {
    bool starts = gimple_call_builtin_p(call, BUILT_IN_VA_START);
    if ((!starts && !gimple_call_internal_p(call, IFN_VA_ARG)) || holds_markers(cgraph_node::get(analysis->function)))
        return false;
    addresses lists, values;
    value_of(analysis, gimple_call_arg(call, 0), &lists);
    record_access(analysis, ACCESS_WRITE, lists, -1, gimple_call_fndecl(call));
    if (starts)
        add_address(&values, start_of(extra_arguments_object()));
    for (const address &list : lists) {
        if (starts)
            store_pointer(analysis, list.base, bytes_at(list, -1), values);
        else
            load_pointer(analysis, somewhere_in(list), ptr_type_node, false, &values);
    }
    if (!starts && gimple_call_lhs(call) && !INTEGRAL_TYPE_P(TREE_TYPE(gimple_call_lhs(call))))
        set_result(analysis, {0, UNBOUNDED}, values);
    return true;
}

static void apply_callee(function_analysis *analysis, gcall *call, tree target) {
    call_description description(call, target);
    if (description.loop_body) {
        apply_body(analysis, call, description.loop_body, 1);
        return;
    }
    if (description.model)
        return apply_std_call(analysis, call, description);
    if ((flushes_before_exit(call, description) && !current_stream(analysis)) || apply_argument_list(analysis, call))
        return;
    if (description.kind == CALL_BODY && !apply_body(analysis, call, description.callee, 0))
        description.forget_body(call);
    if (description.kind == CALL_KNOWN)
        apply_description(analysis, call, description);
    else if (description.kind != CALL_BODY)
        apply_prototype(analysis, call, &description);
    apply_callbacks(analysis, call, description);
}

void analyze_call(function_analysis *analysis, gcall *call) {
    if (is_marker(call))
        return;
    if (gimple_call_fndecl(call) || gimple_call_internal_p(call))
        return apply_callee(analysis, call, NULL_TREE);
    addresses targets;
    auto_vec<tree> overriders;
    find_overriders(call, &overriders);
    for (tree overrider : overriders)
        add_address(&targets, start_of(variable_object(overrider)));
    if (tree method = virtual_method(call)) {
        if (find_std_function(method))
            add_address(&targets, start_of(variable_object(method)));
    } else {
        value_of(analysis, gimple_call_fn(call), &targets);
    }
    bool is_unknown = true;
    for (const address &target : targets)
        if (is_function(target)) {
            apply_callee(analysis, call, target.base->decl);
            is_unknown = false;
        }
    if (is_unknown)
        apply_callee(analysis, call, NULL_TREE);
}
