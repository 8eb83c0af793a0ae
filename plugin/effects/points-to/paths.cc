#include "gcc-compat.h"

#include "effects/points-to/paths.h"
#include "effects/points-to/pointers.h"

/* The same access as the callee's summary has it, or null. */
static const effect *find_in_callee(const effect &made, function **body) {
    tree callee = is_gimple_call(made.statement) && !made.reference ? gimple_call_fndecl(made.statement) : NULL_TREE;
    const summary *seen = callee && callee != made.callee ? summary_of(callee) : NULL;
    if (!seen)
        return NULL;
    *body = DECL_STRUCT_FUNCTION(cgraph_node::get(callee)->ultimate_alias_target()->decl);
    for (const effect &inner : seen->visible.accesses)
        if (inner.location == made.location && inner.kind == made.kind && inner.statement && gimple_bb(inner.statement))
            return &inner;
    return NULL;
}

access_path::access_path(const effect &made) : made(made) {
    function *body = cfun;
    for (const effect *step = &made; step && !statements.contains(step->statement);
         step = find_in_callee(*step, &body)) {
        statements.safe_push(step->statement);
        bodies.safe_push(body);
        reference = step->reference;
    }
}

tree access_path::bit_field() const {
    tree field = reference && TREE_CODE(reference) == COMPONENT_REF ? TREE_OPERAND(reference, 1) : NULL_TREE;
    return field && DECL_BIT_FIELD_TYPE(field) ? field : NULL_TREE;
}

/* Those of `paths` that go on from `statement` into its callee. */
static void select_below(unsigned depth, const gimple *statement, const vec<const access_path *> &paths,
                         vec<const access_path *> *below) {
    for (const access_path *path : paths)
        if (path->statements[depth] == statement && depth + 1 < path->statements.length())
            below->safe_push(path);
}

/* The statements at this depth that are sure to make one of the writes.  A reader that may return without having
   written is counted too, if it has a result by which to say so. */
static void find_sure_writes(unsigned depth, const vec<const access_path *> &writes, vec<gimple *> *sure) {
    hash_set<gimple *> tried;
    for (const access_path *write : writes) {
        gimple *statement = write->statements[depth];
        if (tried.add(statement))
            continue;
        if (depth + 1 < write->statements.length() && !gimple_get_lhs(statement)) {
            auto_vec<const access_path *> below;
            auto_vec<gimple *> inner;
            select_below(depth, statement, writes, &below);
            find_sure_writes(depth + 1, below, &inner);
            if (is_exposed(flow_range(write->bodies[depth + 1]), NULL, inner))
                continue;
        }
        sure->safe_push(statement);
    }
}

static bool is_exposed_from(unsigned depth, const flow_range &range, const access_path &read,
                            const vec<const access_path *> &writes) {
    auto_vec<gimple *> sure;
    find_sure_writes(depth, writes, &sure);
    if (!is_exposed(range, read.statements[depth], sure))
        return false;
    auto_vec<const access_path *> below;
    select_below(depth, read.statements[depth], writes, &below);
    return depth + 1 == read.statements.length() ||
           is_exposed_from(depth + 1, flow_range(read.bodies[depth + 1]), read, below);
}

bool is_exposed(const flow_range &range, const access_path &read, const vec<const access_path *> &writes) {
    return is_exposed_from(0, range, read, writes);
}

bool is_conditional(const access_path &path) {
    for (unsigned depth = 1; depth < path.statements.length(); depth++) {
        auto_vec<gimple *> step;
        step.safe_push(path.statements[depth]);
        if (is_exposed(flow_range(path.bodies[depth]), NULL, step))
            return true;
    }
    return false;
}
