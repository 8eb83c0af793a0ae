#include "gcc-compat.h"

#include "emit/interposers.h"
#include "effects/calls.h"
#include "options.h"
#include "roots.h"

static auto_vec<runtime_call> markers;
static auto_vec<tree> first_calls;

void need_interposer(runtime_call marker) {
    if (!markers.contains(marker))
        markers.safe_push(marker);
}

void run_at_start(tree call) {
    first_calls.safe_push(keep(call));
}

void watch_heap() {
    need_interposer(RUNTIME_NEEDS_HEAP);
    need_interposer(RUNTIME_WATCH_HEAP);
}

void emit_interposer_needs() {
    /* The constructors of C++'s globals allocate too.  */
    if (lang_GNU_CXX() && options.gpu && markers.contains(RUNTIME_WATCH_HEAP))
        cgraph_build_static_cdtor('I', build_call_expr(runtime_function(RUNTIME_WATCH_HEAP), 0),
                                  MAX_RESERVED_INIT_PRIORITY + 1);
    tree body = NULL_TREE;
    for (runtime_call marker : markers)
        append_to_statement_list(build_call_expr(runtime_function(marker), 0), &body);
    for (tree call : first_calls)
        append_to_statement_list(call, &body);
    markers.truncate(0);
    first_calls.truncate(0);
    if (body)
        cgraph_build_static_cdtor('I', body, DEFAULT_INIT_PRIORITY);
}

void keep_stdio_calls(gimple *statement, bool keeps_input, hash_set<tree> *visited) {
    if (!is_gimple_call(statement))
        return;
    call_description description(as_a<gcall *>(statement));
    file_use direction = inline_file_use(description);
    if (direction == FILE_OUTPUT || (direction == FILE_INPUT && keeps_input))
        DECL_UNINLINABLE(description.callee) = true;
    if (description.kind != CALL_BODY || visited->add(description.callee))
        return;
    for (gimple *inner : statements_of(cgraph_node::get(description.callee)->ultimate_alias_target()->get_fun()))
        keep_stdio_calls(inner, keeps_input, visited);
}
