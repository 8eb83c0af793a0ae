/* Puts calls of libspar-cxx around the operations on iostreams; see spar/abi-cxx.h. */
#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "emit/code.h"
#include "emit/cxx.h"
#include "emit/landing-pads.h"
#include "options.h"
#include "spar/abi-cxx.h"
#include "emit/normalize.h"

static void insert_after(gcall *call, tree statement) {
    gimple_stmt_iterator at = gsi_for_stmt(call);
    if (!stmt_ends_bb_p(call))
        gsi_insert_seq_after(&at, lower_statement_at(statement, call), GSI_SAME_STMT);
    else if (edge next = normal_edge(gimple_bb(call)))
        gsi_insert_seq_on_edge_immediate(next, lower_statement_at(statement, call));
}

static tree value_before(gcall *call, tree value) {
    tree variable = new_variable(TREE_TYPE(value), NULL);
    emit_before(call, build2(MODIFY_EXPR, TREE_TYPE(variable), variable, value));
    return variable;
}

/* The same for a call of libspar's that may unwind the item, as `call` itself could. */
static tree waiting_value_before(gcall *call, tree value) {
    tree variable = value_before(call, value);
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_prev(&at);
    gcall *added = last_call_before(at);
    gimple_call_set_nothrow(added, !stmt_could_throw_p(cfun, call));
    share_landing_pad(added, lookup_stmt_eh_lp(call));
    return variable;
}

/* The program never sees the stream that stands in for its own. */
static void redirect_output(gcall *call, tree stream) {
    gimple_call_set_arg(call, 0, value_before(call, build_call_to(runtime_function(RUNTIME_OSTREAM_FOR), {stream})));
    if (tree result = gimple_call_lhs(call)) {
        gimple_call_set_lhs(call, NULL_TREE);
        insert_after(call, build2(MODIFY_EXPR, TREE_TYPE(result), result, fold_convert(TREE_TYPE(result), stream)));
    }
}

static void watch_operation(gcall *call) {
    stream_operation operation = stream_operation_of(call);
    tree callee = gimple_call_fndecl(call);
    if (operation == STREAM_NONE || DECL_CXX_CONSTRUCTOR_P(callee))
        return;
    tree type = TREE_TYPE(TREE_VALUE(TYPE_ARG_TYPES(TREE_TYPE(callee)))), character = template_argument(type, 0);
    if (strstr(class_name(type), "buf"))
        return;
    tree stream = value_before(call, gimple_call_arg(call, 0));
    tree is_base = build_int_cst(integer_type_node, is_one_of(class_name(type), "ios_base basic_ios"));
    bool returns_stream = POINTER_TYPE_P(gimple_call_return_type(call));
    if (!strcmp(class_name(type), "basic_ostream") && operation < STREAM_EXTRACTS && returns_stream &&
        TYPE_MAIN_VARIANT(character) == char_type_node) {
        redirect_output(call, stream);
    } else if (operation == STREAM_EXTRACTS) {
        tree tied =
            waiting_value_before(call, build_call_to(runtime_function(RUNTIME_ISTREAM_BEGIN), {stream, is_base}));
        insert_after(call, build_call_to(runtime_function(RUNTIME_ISTREAM_END), {stream, is_base, tied}));
    } else {
        bool is_ostream = is_one_of(class_name(type), "ios_base basic_ios basic_ostream");
        int flags = (operation == STREAM_FORMATS ? SPAR_FORMATS : 0) | (is_ostream ? SPAR_TAKES_STAND_IN : 0) |
                    (DECL_CXX_DESTRUCTOR_P(callee) ? SPAR_DESTROYS : 0) |
                    (stmt_could_throw_p(cfun, call) ? SPAR_MAY_THROW : 0);
        tree used =
            waiting_value_before(call, build_call_to(runtime_function(RUNTIME_IOSTREAM_USE),
                                                     {stream, is_base, build_int_cst(integer_type_node, flags)}));
        gimple_call_set_arg(call, 0, used);
    }
}

/* No other item can reach a function's own stream: the parts of a loop find their host's through pointers. */
static bool is_on_own_stream(const gcall *call) {
    tree first = gimple_call_num_args(call) ? gimple_call_arg(call, 0) : NULL_TREE;
    return first && TREE_CODE(first) == ADDR_EXPR && auto_var_p(get_base_address(TREE_OPERAND(first, 0)));
}

void watch_iostreams() {
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (!orders_streams(node->decl) || options.serial)
            continue;
        push_cfun(node->get_fun());
        replace_ssa_names();
        for (gimple *statement : statements_of(cfun))
            if (is_gimple_call(statement) && !is_on_own_stream(as_a<gcall *>(statement)))
                watch_operation(as_a<gcall *>(statement));
        repair_function();
        pop_cfun();
    }
}
