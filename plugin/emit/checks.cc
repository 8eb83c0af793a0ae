#include "gcc-compat.h"

#include "effects/points-to/shared-calls.h"
#include "emit/checks.h"
#include "emit/records.h"
#include "emit/ssa.h"
#include "roots.h"

namespace {

struct iteration_start {
    tree function;
    basic_block block;
};

vec<checked_loop> all_loops;
vec<iteration_start> starts;
tree start_marker;
location_set *worker_statements;

} // namespace

tree add_checked_loop(const annotation *mark, const vec<tree> &functions) {
    tree slot = keep(define_null_pointer("spar_twins"));
    for (tree function : functions)
        keep(function);
    all_loops.safe_push({.slot = slot, .functions = functions.copy(), .mark = mark, .open = OPEN_ALL});
    return pointer_to_variable(slot);
}

const vec<checked_loop> &checked_loops() {
    return all_loops;
}

void note_open_clashes(const annotation *mark, open_clashes open) {
    for (checked_loop &loop : all_loops)
        if (loop.mark == mark)
            loop.open = open;
}

void note_iteration_start(basic_block block) {
    starts.safe_push({.function = keep(current_function_decl), .block = block});
}

void note_copy_of_runner(tree function) {
    starts.safe_push({.function = keep(function), .block = NULL});
}

void mark_iteration_starts() {
    if (starts.is_empty())
        return;
    start_marker = keep(build_fn_decl("__spar_iteration", build_function_type_list(void_type_node, NULL_TREE)));
    set_call_expr_flags(start_marker, ECF_CONST | ECF_LEAF | ECF_NOTHROW);
    DECL_LOOPING_CONST_OR_PURE_P(start_marker) = true; /* so that it stays */
    for (const iteration_start &start : starts) {
        push_cfun(DECL_STRUCT_FUNCTION(start.function));
        gimple_stmt_iterator at = gsi_after_labels(start.block);
        gsi_insert_before(&at, gimple_build_call(start_marker, 0), GSI_SAME_STMT);
        cgraph_edge::rebuild_edges();
        pop_cfun();
    }
}

void remove_iteration_starts() {
    for (const iteration_start &start : starts) {
        cgraph_node *node = cgraph_node::get(start.function);
        if (!node || !node->has_gimple_body_p())
            continue;
        push_cfun(DECL_STRUCT_FUNCTION(start.function));
        for (gimple *statement : statements_of(cfun))
            if (is_iteration_start(statement))
                remove_statement(statement);
        cgraph_edge::rebuild_edges();
        pop_cfun();
    }
    starts.release();
}

bool is_iteration_start(const gimple *statement) {
    return start_marker && is_gimple_call(statement) && gimple_call_fndecl(statement) == start_marker;
}

static bool is_worker_memory(const annotation *mark, object *thing) {
    const object *root = root_of(thing);
    if (root->kind == OBJECT_COPY)
        return true;
    if (root->kind != OBJECT_VARIABLE || !root->decl)
        return false;
    const clause *given = clause_naming(mark, root->decl);
    return (VAR_P(root->decl) && DECL_THREAD_LOCAL_P(root->decl)) ||
           (given && (given->kind == CLAUSE_SCRATCH || given->kind == CLAUSE_REDUCE));
}

/* The runtime knows where the copies and the thread-locals themselves lie. */
static bool is_behind_pointer(const object *thing) {
    while (thing->kind == OBJECT_ELEMENT)
        thing = thing->parent;
    return thing->kind == OBJECT_POINTEE;
}

void note_worker_memory(function_analysis *analysis, const annotation *mark, const region &blocks) {
    if (!worker_statements)
        worker_statements = new location_set;
    for (basic_block block : blocks.blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            for (const effect &made : effects_of(analysis, gsi_stmt(at)).accesses) {
                location_t position = LOCATION_LOCUS(made.location);
                if (!RESERVED_LOCATION_P(position) && is_behind_pointer(made.base) && is_worker_memory(mark, made.base))
                    worker_statements->add(position);
            }
}

void note_worker_statement(const gimple *statement) {
    location_t position = LOCATION_LOCUS(gimple_location(statement));
    if (!RESERVED_LOCATION_P(position))
        worker_statements->add(position);
}

bool touches_worker_memory(const gimple *statement) {
    location_t position = LOCATION_LOCUS(gimple_location(statement));
    return worker_statements && !RESERVED_LOCATION_P(position) && worker_statements->contains(position);
}
