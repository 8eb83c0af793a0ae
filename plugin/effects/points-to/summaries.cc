/* Sums up what a function does that its callers can see. */
#include "gcc-compat.h"

#include "effects/points-to/budget.h"
#include "effects/points-to/pointers.h"
#include "effects/calls/std.h"

/* A message shows at most this many places for one kind of access to the same bytes. */
static const unsigned MOST_PLACES = 4;

static bool outlives_call(object *thing) {
    object *root = root_of(thing);
    if (root->kind != OBJECT_VARIABLE || !auto_var_p(root->decl))
        return true;
    return thing != root && is_passed_in(root->decl);
}

static void summarize_access(summary *result, hash_map<object *, vec<unsigned>> *by_object, const effect &made) {
    /* What a call does to memory that it has just created, nobody else can see. */
    if (!outlives_call(made.base) || is_created(root_of(made.base)))
        return;
    vec<unsigned> &indices = by_object->get_or_insert(made.base);
    unsigned alike = 0;
    work_done += indices.length();
    for (unsigned index : indices) {
        const effect &known = result->visible.accesses[index];
        if (known.kind != made.kind || known.is_indexed != made.is_indexed || known.print != made.print ||
            known.is_closures_element != made.is_closures_element)
            continue;
        if ((known.fatal.statement && known.fatal.statement != made.fatal.statement) ||
            known.bytes.low > made.bytes.low || known.bytes.high < made.bytes.high)
            continue;
        if (known.location == made.location || ++alike == MOST_PLACES)
            return;
    }
    indices.safe_push(result->visible.accesses.length());
    result->visible.accesses.safe_push(made);
}

static void summarize_statement(summary *result, function_analysis *analysis, gimple *statement,
                                hash_map<object *, vec<unsigned>> *by_object, bool is_fatal) {
    const effects &made = effects_of(analysis, statement);
    result->visible.flags |= made.flags;
    for (effect each : made.accesses) {
        if (is_fatal && !each.print)
            each.fatal = {statement, analysis->function};
        summarize_access(result, by_object, each);
    }
    for (tree trusted : made.trusted)
        if (!result->visible.trusted.contains(trusted))
            result->visible.trusted.safe_push(trusted);
    greturn *exit = dyn_cast<greturn *>(statement);
    if (!exit || !gimple_return_retval(exit) || DECL_BY_REFERENCE(DECL_RESULT(analysis->function)))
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
                if (outlives_call(store.value.base) && (!store.lifetime || result->visible.flags & EFFECT_UNWINDS))
                    result->stores.safe_push({store.holder, store.bytes, store.value, NULL});
        }
    }
}

/* Those from which the function may be left in some other way than by the end of the process. */
static void find_returning_blocks(function_analysis *analysis, bitmap returning) {
    auto_vec<basic_block> pending;
    pending.safe_push(EXIT_BLOCK_PTR_FOR_FN(cfun));
    for (gimple *statement : statements_of(cfun)) {
        basic_block block = gimple_bb(statement);
        unsigned flags = is_gimple_call(statement) && !is_over_budget() ? effects_of(analysis, statement).flags : 0;
        bool is_unknown_end =
            !EDGE_COUNT(block->succs) && statement == gsi_stmt(gsi_last_bb(block)) && !(flags & EFFECT_SEEN_TO_LEAVE);
        if ((flags & EFFECT_UNWINDS || is_unknown_end) && bitmap_set_bit(returning, block->index))
            pending.safe_push(block);
    }
    while (!pending.is_empty())
        for (edge step : predecessors(pending.pop()))
            if (!only_abandons(step) && bitmap_set_bit(returning, step->src->index))
                pending.safe_push(step->src);
}

static void summarize(tree function, summary *result, tree counter = NULL_TREE) {
    push_cfun(DECL_STRUCT_FUNCTION(function));
    bool had_dominators = dom_info_available_p(CDI_DOMINATORS); /* a recursive caller's analysis still needs them */
    function_analysis *analysis = analyze_callee(counter);
    result->visible.accesses.truncate(0);
    result->stores.truncate(0);
    hash_map<object *, vec<unsigned>> by_object;
    auto_bitmap returning;
    find_returning_blocks(analysis, returning);
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at) && !is_over_budget(); gsi_next(&at))
            summarize_statement(result, analysis, gsi_stmt(at), &by_object, !bitmap_bit_p(returning, block->index));
    }
    if (!is_over_budget())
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
    cgraph_node *node = find_std_function(function) ? NULL : cgraph_node::get(function);
    if (node)
        node = node->ultimate_alias_target();
    return node && node->has_gimple_body_p() && DECL_STRUCT_FUNCTION(node->decl)->cfg ? node : NULL;
}

/* The order of the work, and its budget */

/* Each round follows recursion one call deeper; paths and allocations are cut off at about this depth anyway. */
static const unsigned RECURSION_ROUNDS = 3;

/* A larger cycle of calls would only spend its budget and fail. */
static const unsigned LARGEST_COMPONENT = 16;

/* Callers take each of a summary's entries at each call. */
static const unsigned LARGEST_SUMMARY = 4096;

namespace {

struct budget {
    uint64_t component; /* for the functions of one cycle of calls, or for one that is in none */
    uint64_t left;      /* for the file */
};

/* Tarjan's search for the strongly connected components of the call graph. */
struct call_graph_node {
    cgraph_node *node;
    unsigned index, lowest_reached;
    vec<call_graph_node *> *component; /* null while it is on the stack */
    bool calls_itself;
    summary *result;
};

} // namespace

uint64_t work_done, work_limit = UINT64_MAX;

/* What a loop calls decides whether it may run in parallel.  What is only called around it seldom does. */
static budget for_loops = {16 << 20, 64 << 20}, for_the_rest = {1 << 20, 4 << 20};
static budget *current_budget = &for_the_rest;

static call_graph_node *find_components(cgraph_node *node) {
    static hash_map<cgraph_node *, call_graph_node *> nodes;
    static vec<call_graph_node *> stack;
    if (call_graph_node **known = nodes.get(node))
        return *known;
    call_graph_node *caller = new call_graph_node();
    caller->node = node;
    caller->index = caller->lowest_reached = nodes.elements();
    nodes.put(node, caller);
    stack.safe_push(caller);
    for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
        cgraph_node *body = node_with_body(call->callee->decl);
        call_graph_node *callee = body ? find_components(body) : NULL;
        caller->calls_itself |= callee == caller;
        if (callee && !callee->component)
            caller->lowest_reached = MIN(caller->lowest_reached, callee->lowest_reached);
    }
    if (caller->lowest_reached != caller->index)
        return caller;
    vec<call_graph_node *> *component = new vec<call_graph_node *>();
    while (!caller->component) {
        component->safe_push(stack.pop());
        component->last()->component = component;
    }
    return caller;
}

/* Runs `work` within what the budget allows one component.  Once it is spent, only what is next to free is allowed. */
template <typename action> static bool fits_budget(action work) {
    uint64_t outer_limit = work_limit, start = work_done;
    work_limit = start + MAX(MIN(current_budget->component, current_budget->left), current_budget->component / 256);
    work();
    bool fits = !is_over_budget();
    current_budget->left -= MIN(work_done - start, current_budget->left);
    work_limit = outer_limit;
    work_done = start; /* a caller that is being analysed does not pay for it */
    return fits;
}

static bool is_too_large(const summary *result) {
    return result->stores.length() + result->visible.accesses.length() > LARGEST_SUMMARY;
}

static void summarize_component(const vec<call_graph_node *> &members) {
    for (call_graph_node *member : members)
        member->result = new summary;
    bool fits = members.length() <= LARGEST_COMPONENT;
    for (call_graph_node *member : members)
        for (cgraph_edge *call = member->node->callees; call && fits; call = call->next_callee)
            summary_of(call->callee->decl);
    unsigned rounds = members.length() > 1 || members[0]->calls_itself ? RECURSION_ROUNDS : 1;
    fits = fits && fits_budget([&] {
               for (unsigned step = 0; step < rounds * members.length() && !is_over_budget(); step++) {
                   call_graph_node *member = members[step % members.length()];
                   summarize(member->node->decl, member->result);
                   if (is_too_large(member->result))
                       work_done = MAX(work_done, work_limit + 1);
               }
           });
    for (call_graph_node *member : members)
        member->result->is_past_budget = !fits;
}

const summary *summary_of(tree function) {
    cgraph_node *node = node_with_body(function);
    if (!node)
        return NULL;
    call_graph_node *found = find_components(node);
    if (!found->result)
        summarize_component(*found->component);
    gcc_assert(found->result);
    if (found->result->is_past_budget && !found->result->is_coarse)
        summarize_coarsely(node->decl, found->result, false);
    return found->result;
}

bool flatten_summary(tree function) {
    cgraph_node *node = node_with_body(function);
    summary *result = find_components(node)->result;
    if (result->is_flat)
        return false;
    summarize_coarsely(node->decl, result, true);
    return true;
}

void summarize_callees_in(const region *loop) {
    current_budget = &for_loops;
    for (basic_block block : loop->blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (is_gimple_call(gsi_stmt(at)) && gimple_call_fndecl(gsi_stmt(at)))
                summary_of(gimple_call_fndecl(gsi_stmt(at)));
    current_budget = &for_the_rest;
}

const summary *summary_by_item(tree function, unsigned counter) {
    static hash_map<tree, summary *> by_parameter;
    cgraph_node *node = node_with_body(function);
    tree parameter = node ? chain_index(counter, DECL_ARGUMENTS(node->decl)) : NULL_TREE;
    if (!parameter || !INTEGRAL_TYPE_P(TREE_TYPE(parameter)) || !is_gimple_reg(parameter) ||
        summary_of(function)->is_coarse)
        return NULL;
    if (!by_parameter.get(parameter)) {
        by_parameter.put(parameter, NULL); /* for a recursive call */
        summary *result = new summary;
        budget *outer = current_budget;
        current_budget = &for_loops;
        if (fits_budget([&] { summarize(node->decl, result, parameter); }))
            by_parameter.put(parameter, result);
        current_budget = outer;
    }
    return *by_parameter.get(parameter);
}
