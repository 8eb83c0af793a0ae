#include "gcc-compat.h"

#include "emit/interposers.h"

static auto_vec<runtime_call> markers;

void need_interposer(runtime_call marker) {
    if (!markers.contains(marker))
        markers.safe_push(marker);
}

void emit_interposer_needs() {
    tree body = NULL_TREE;
    for (runtime_call marker : markers)
        append_to_statement_list(build_call_expr(runtime_function(marker), 0), &body);
    if (body)
        cgraph_build_static_cdtor('I', body, DEFAULT_INIT_PRIORITY);
}
