#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/region.h"
#include "emit/code.h"
#include "stream/shape/standard-input.h"
#include "roots.h"

namespace {

/* Some statements of one function. */
struct file_flow {
    auto_vec<gimple *> statements;

    void add_copies(hash_set<tree> *variables) const;
    bool keeps(gimple *load) const;
    bool is_beside_opening(gimple *load) const;
};

} // namespace

static tree stdin_variable; /* once a load of it has been replaced */

static bool is_copy(const gimple *statement) {
    return (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement)) &&
           is_gimple_reg(gimple_assign_lhs(statement));
}

static bool loads_stdin(const gimple *statement) {
    const char *stream = is_copy(statement) && VAR_P(gimple_assign_rhs1(statement))
                             ? standard_stream(gimple_assign_rhs1(statement))
                             : NULL;
    return stream && !strcmp(stream, "stdin");
}

/* As fopen and its wrappers do, by a name. */
static bool may_open_file(const gimple *statement) {
    for (unsigned i = 0; is_gimple_call(statement) && gimple_call_lhs(statement) && i < gimple_call_num_args(statement);
         i++) {
        tree type = TREE_TYPE(gimple_call_arg(statement, i));
        if (POINTER_TYPE_P(type) && TYPE_MAIN_VARIANT(TREE_TYPE(type)) == char_type_node)
            return true;
    }
    return false;
}

void file_flow::add_copies(hash_set<tree> *variables) const {
    for (bool changed = true; changed;) {
        changed = false;
        for (gimple *statement : statements)
            changed |= is_copy(statement) && variables->contains(gimple_assign_rhs1(statement)) &&
                       !variables->add(gimple_assign_lhs(statement));
    }
}

/* Whether the loaded value is stored in memory, or returned. */
bool file_flow::keeps(gimple *load) const {
    hash_set<tree> holders;
    holders.add(gimple_assign_lhs(load));
    add_copies(&holders);
    for (gimple *statement : statements) {
        greturn *ending = dyn_cast<greturn *>(statement);
        if (ending && gimple_return_retval(ending) && holders.contains(gimple_return_retval(ending)))
            return true;
        if (gimple_assign_single_p(statement) && gimple_store_p(statement) &&
            holders.contains(gimple_assign_rhs1(statement)))
            return true;
    }
    return false;
}

/* Whether the loaded value comes to a variable that may instead get a new file. */
bool file_flow::is_beside_opening(gimple *load) const {
    hash_set<tree> from_stdin, from_calls;
    from_stdin.add(gimple_assign_lhs(load));
    add_copies(&from_stdin);
    for (gimple *statement : statements)
        if (may_open_file(statement))
            from_calls.add(gimple_call_lhs(statement));
    add_copies(&from_calls);
    for (tree variable : from_stdin)
        if (from_calls.contains(variable))
            return true;
    return false;
}

static void replace_load(gimple *load) {
    stdin_variable = keep(gimple_assign_rhs1(load));
    gcall *call = gimple_build_call(runtime_function(RUNTIME_ITEM_STDIN), 0);
    gimple_call_set_lhs(call, gimple_assign_lhs(load));
    gimple_stmt_iterator at = gsi_for_stmt(load);
    gsi_replace(&at, call, false);
    cgraph_edge::rebuild_edges();
}

static void change_statements(const file_flow &flow, hash_set<tree> *visited) {
    auto_bitmap branches;
    for (gimple *statement : flow.statements) {
        if (loads_stdin(statement) && flow.is_beside_opening(statement))
            bitmap_set_bit(branches, gimple_bb(statement)->index);
        tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
        function *body = callee && !DECL_IN_SYSTEM_HEADER(callee) ? body_of(callee) : NULL;
        if (!body || visited->add(body->decl) || holds_markers(cgraph_node::get(body->decl)))
            continue;
        push_cfun(body);
        file_flow inner;
        for (gimple *each : statements_of(body))
            inner.statements.safe_push(each);
        change_statements(inner, visited);
        pop_cfun();
    }
    /* Such a branch may also set the mode of stdin, or test it. */
    for (gimple *statement : flow.statements)
        if (loads_stdin(statement) && bitmap_bit_p(branches, gimple_bb(statement)->index) && !flow.keeps(statement))
            replace_load(statement);
}

/* Those of the stream that begins after `begin`, in its block.  Markers need not have blocks of their own yet. */
static void collect_stream(gimple *begin, file_flow *flow) {
    const annotation *mark = marker_annotation(begin, MARKER_BEGIN);
    auto_vec<gimple_stmt_iterator> pending;
    auto_bitmap seen;
    pending.safe_push(gsi_for_stmt(begin));
    while (!pending.is_empty()) {
        gimple_stmt_iterator at = pending.pop();
        for (; !gsi_end_p(at) && marker_annotation(gsi_stmt(at), MARKER_END) != mark; gsi_next(&at))
            flow->statements.safe_push(gsi_stmt(at));
        for (edge step : successors(gsi_bb(at)))
            if (gsi_end_p(at) && step->dest->index != EXIT_BLOCK && bitmap_set_bit(seen, step->dest->index))
                pending.safe_push(gsi_start_bb(step->dest));
    }
}

void take_stdin_in_turn() {
    hash_set<tree> visited;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (!holds_markers(node))
            continue;
        push_cfun(node->get_fun());
        auto_vec<gimple *> beginnings;
        for (gimple *statement : statements_of(cfun))
            if (marker_annotation(statement, MARKER_BEGIN) &&
                marker_annotation(statement, MARKER_BEGIN)->kind == ANNOTATION_STREAM)
                beginnings.safe_push(statement);
        for (gimple *begin : beginnings) {
            file_flow flow;
            collect_stream(begin, &flow);
            change_statements(flow, &visited);
        }
        pop_cfun();
    }
}

void restore_stdin() {
    if (!stdin_variable)
        return;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        push_cfun(node->get_fun());
        for (gimple *statement : statements_of(cfun))
            if (is_gimple_call(statement) && gimple_call_fndecl(statement) == runtime_function(RUNTIME_ITEM_STDIN)) {
                gimple_stmt_iterator at = gsi_for_stmt(statement);
                gsi_replace(&at, gimple_build_assign(gimple_call_lhs(statement), stdin_variable), false);
                cgraph_edge::rebuild_edges();
            }
        pop_cfun();
    }
}
