/* Sums up what a function does that its callers can see. */
#include "gcc-compat.h"

#include "effects/points-to/pointers.h"

/* A message shows at most this many places for one kind of access to the same bytes. */
static const unsigned MOST_PLACES = 4;

static hash_map<tree, summary *> summaries;

static bool outlives_call(object *thing) {
    object *root = root_of(thing);
    if (root->kind != OBJECT_VARIABLE || !auto_var_p(root->decl))
        return true;
    return thing != root && TREE_CODE(root->decl) == PARM_DECL;
}

static void summarize_access(summary *result, hash_map<object *, vec<unsigned>> *by_object, const effect &made) {
    /* What a call does to memory that it has just created, nobody else can see. */
    if (!outlives_call(made.base) || is_created(root_of(made.base)))
        return;
    vec<unsigned> &indices = by_object->get_or_insert(made.base);
    unsigned alike = 0;
    for (unsigned index : indices) {
        const effect &known = result->visible.accesses[index];
        if (known.kind != made.kind || known.is_indexed != made.is_indexed)
            continue;
        if (known.bytes.low > made.bytes.low || known.bytes.high < made.bytes.high)
            continue;
        if (known.location == made.location || ++alike == MOST_PLACES)
            return;
    }
    indices.safe_push(result->visible.accesses.length());
    result->visible.accesses.safe_push(made);
}

static void summarize_statement(summary *result, function_analysis *analysis, gimple *statement,
                                hash_map<object *, vec<unsigned>> *by_object) {
    const effects &made = effects_of(analysis, statement);
    result->visible.flags |= made.flags;
    for (const effect &each : made.accesses)
        summarize_access(result, by_object, each);
    for (tree trusted : made.trusted)
        if (!result->visible.trusted.contains(trusted))
            result->visible.trusted.safe_push(trusted);
    greturn *exit = dyn_cast<greturn *>(statement);
    if (!exit || !gimple_return_retval(exit))
        return;
    analysis->statement = statement;
    for_each_pointer_in(analysis, gimple_return_retval(exit), [&](byte_range bytes, const vec<address> &values) {
        for (const address &value : values)
            if (outlives_call(value.base))
                result->stores.safe_push({NULL, bytes, value, NULL});
    });
}

/* Stores into created memory matter only if the caller can reach that memory. */
static void summarize_stores(summary *result, function_analysis *analysis) {
    hash_set<object *> reachable, done;
    for (unsigned known = 0, before = UINT_MAX; before != done.elements();) {
        before = done.elements();
        for (; known < result->stores.length(); known++)
            reachable.add(root_of(result->stores[known].value.base));
        for (object *holder : analysis->holders) {
            object *root = root_of(holder);
            if (!outlives_call(holder) || (is_created(root) && !reachable.contains(root)) || done.add(holder))
                continue;
            for (const stored_pointer &store : *analysis->stores.get(holder))
                if (outlives_call(store.value.base))
                    result->stores.safe_push(store);
        }
    }
}

static void summarize(tree function, summary *result, tree counter = NULL_TREE) {
    push_cfun(DECL_STRUCT_FUNCTION(function));
    bool had_dominators = dom_info_available_p(CDI_DOMINATORS); /* a recursive caller's analysis still needs them */
    function_analysis *analysis = analyze_callee(counter);
    result->visible.accesses.truncate(0);
    result->stores.truncate(0);
    hash_map<object *, vec<unsigned>> by_object;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            summarize_statement(result, analysis, gsi_stmt(at), &by_object);
    }
    summarize_stores(result, analysis);
    if (cfun->calls_setjmp)
        result->visible.flags &= ~EFFECT_UNWINDS;
    for (auto entry : by_object)
        entry.second.release();
    free_analysis(analysis);
    if (!had_dominators)
        free_dominance_info(CDI_DOMINATORS);
    pop_cfun();
}

static cgraph_node *node_with_body(tree function) {
    cgraph_node *node = cgraph_node::get(function);
    if (node)
        node = node->ultimate_alias_target();
    return node && node->has_gimple_body_p() && DECL_STRUCT_FUNCTION(node->decl)->cfg ? node : NULL;
}

static void collect_callees_first(cgraph_node *node, vec<tree> *order, bool *is_recursive) {
    if (!node)
        return;
    if (summary **known = summaries.get(node->decl)) {
        *is_recursive |= (*known)->is_in_progress;
        return;
    }
    summary *result = new summary;
    summaries.put(node->decl, result);
    result->is_in_progress = true;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        collect_callees_first(node_with_body(call->callee->decl), order, is_recursive);
    result->is_in_progress = false;
    order->safe_push(node->decl);
}

/* Each round follows recursion one call deeper; paths and allocations are cut off at about this depth anyway. */
static const unsigned RECURSION_ROUNDS = 3;

const summary *summary_of(tree function) {
    cgraph_node *node = node_with_body(function);
    if (!node)
        return NULL;
    auto_vec<tree> order;
    bool is_recursive = false;
    collect_callees_first(node, &order, &is_recursive);
    for (unsigned round = 0; round < (is_recursive ? RECURSION_ROUNDS : 1); round++)
        for (tree callee : order)
            summarize(callee, *summaries.get(callee));
    return *summaries.get(node->decl);
}

const summary *summary_by_item(tree function, unsigned counter) {
    static hash_map<tree, summary *> by_parameter;
    cgraph_node *node = node_with_body(function);
    tree parameter = node ? chain_index(counter, DECL_ARGUMENTS(node->decl)) : NULL_TREE;
    if (!parameter || !INTEGRAL_TYPE_P(TREE_TYPE(parameter)) || !is_gimple_reg(parameter))
        return NULL;
    if (summary **known = by_parameter.get(parameter))
        return (*known)->is_in_progress ? NULL : *known;
    summary *result = new summary;
    by_parameter.put(parameter, result);
    result->is_in_progress = true;
    summarize(node->decl, result, parameter);
    result->is_in_progress = false;
    return result;
}
